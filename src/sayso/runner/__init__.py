"""From a plan to receipts. Every door ends here."""

from sayso.runner.runner import Results, Runner

__all__ = ["Results", "Runner"]
