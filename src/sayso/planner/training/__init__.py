"""Builds the heads from the phrasings: `python -m sayso.planner.training`. Needs the dev extra."""
