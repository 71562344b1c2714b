"""Sayso: say it once, and it is in your tasks, calendar and notes.

The names in `__all__` are the public Python API. Every submodule is private, and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sayso.assistant import Assistant
    from sayso.domain.errors import SaysoError
    from sayso.domain.history import Reply
    from sayso.domain.receipts import Receipt
    from sayso.settings import Settings

__all__ = ["Assistant", "Receipt", "Reply", "SaysoError", "Settings"]
__version__ = "0.1.0"

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "Assistant": "assistant",
    "Receipt": "domain.receipts",
    "Reply": "domain.history",
    "SaysoError": "domain.errors",
    "Settings": "settings",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sayso' has no attribute {name!r}")
    return getattr(import_module(f"sayso.{_HOMES[name]}"), name)
