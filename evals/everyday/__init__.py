"""Everyday conversations for `adk eval`, which imports this folder as the package `agent`."""

from . import agent

__all__ = ["agent"]
