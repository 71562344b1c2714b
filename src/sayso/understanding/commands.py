"""The command language: what the local model makes of a message, in the user's own words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from sayso.actions.action import Action
from sayso.references.scope import Scope
from sayso.understanding.state import State

ActionVerb = Literal[
    "task", "event", "note", "change", "cancel", "done", "start", "snooze",
    "agenda", "tasks", "free", "ask", "lookup", "routine", "mail", "send",
]  # fmt: skip
DecisionVerb = Literal["answer", "revise", "no", "undo"]
TalkVerb = Literal["greeting", "thanks", "help", "question", "unsupported", "unclear", "part", "none"]
Verb = ActionVerb | DecisionVerb | TalkVerb

# The actions that a verb can come to. Among those of `change` and `cancel`, the stored records choose.
ACTIONS: dict[Verb, tuple[str, ...]] = {
    "task": ("create_task",),
    "event": ("schedule_event",),
    "note": ("create_note",),
    "change": ("update_task", "update_event", "update_note"),
    "cancel": ("delete_task", "delete_event", "delete_note"),
    "done": ("complete_task",),
    "start": ("start_task",),
    "snooze": ("snooze",),
    "agenda": ("list_events", "daily_plan"),
    "tasks": ("list_tasks",),
    "free": ("find_free_time", "check_conflicts"),
    "ask": ("search_notes", "get_history"),
    "lookup": ("research", "calculate", "current_time", "weather", "translate", "read_file"),
    "routine": ("create_routine", "list_routines", "delete_routine", "watch_price"),
    "mail": ("send_email",),
    "send": ("add_todo_task", "create_calendar_event", "create_notion_page", "append_sheet_row"),
}
SLOT_ARGUMENTS = {
    "end": "end_time",
    "length": "duration_minutes",
    "list": "list_name",
    "person": "to",
    "place": "location",
}


@dataclass(frozen=True)
class Command:
    """One request of a message."""

    verb: Verb
    slots: Mapping[str, Any] = field(default_factory=dict)
    text: str = ""
    """The part of the message that it covers."""
    confidence: float = 1
    """That its verb and its slots are right."""
    action: str | None = None
    """Which of the verb's actions seems to be meant."""
    receipt_id: str | None = None
    """The question or draft that it answers or revises. Its slots are then that step's arguments."""
    has_condition: bool = False
    has_exception: bool = False
    follows: bool = False
    """Whether it builds on the request before it: "…and keep that as a note"."""

    @property
    def asks_for_action(self) -> bool:
        return self.verb in ACTIONS


@dataclass(frozen=True)
class Reading:
    """One way to take a whole message."""

    commands: tuple[Command, ...]
    probability: float
    """That its verbs are right. Zero where the message is beyond the model, as another language is."""


class LocalModel(Protocol):
    def read(self, scope: Scope, state: State) -> tuple[Reading, ...]:
        """Up to three readings of the request's message, the best first."""


def slot_arguments(action: Action[Any]) -> dict[str, str]:
    """The argument that each slot fills. Any other slot has its argument's own name."""
    declared = {"target": action.target_argument, "when": action.time_argument, "text": action.text_argument}
    return {
        slot: name
        for slot, name in (SLOT_ARGUMENTS | declared).items()
        if name and name in action.arguments.model_fields
    }
