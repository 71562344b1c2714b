"""Which actions each toolset holds."""

from collections.abc import Callable
from typing import Any

from sayso.actions.action import Action

TOOLSETS: dict[str, Callable[[Action[Any]], bool]] = {
    "task": lambda action: action.area == "tasks",
    "calendar": lambda action: action.area == "calendar",
    "knowledge": lambda action: action.area == "knowledge",
    # Remembering and recalling, with no way to change or lose what is kept.
    "memory": lambda action: action.name in ("create_note", "search_notes", "get_history"),
    # Other servers' tools are not passed on: two servers that named each other would never end.
    "full": lambda action: action.server is None,
}
