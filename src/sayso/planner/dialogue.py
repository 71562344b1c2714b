"""What the planner's patterns may look at, and the names that they know."""

from dataclasses import dataclass
from typing import Any

from sayso.domain.record import Kind
from sayso.domain.words import stems
from sayso.references.scope import Scope
from sayso.understanding.state import State

UPDATES: dict[Kind, str] = {"task": "update_task", "event": "update_event", "note": "update_note"}
DELETES: dict[Kind, str] = {"task": "delete_task", "event": "delete_event", "note": "delete_note"}
TARGETS: dict[Kind, str] = {
    "task": "task_id",
    "event": "event_id",
    "note": "note_id",
    "routine": "routine_id",
}
FINISHING = ("start_task", "complete_task")
CHANGING = (*FINISHING, *UPDATES.values())
DELETING = (*DELETES.values(), "delete_routine")
ENDING = (*DELETING, "complete_task")
ABOUT_PREVIOUS, KEEP_AS_NOTE = "about_previous", "save_note"
TIME_ARGUMENT = {
    "create_task": "due_date",
    "update_task": "due_date",
    "schedule_event": "start_time",
    "update_event": "start_time",
}


@dataclass(frozen=True)
class Dialogue(Scope):
    state: State


def target_of(args: dict[str, Any]) -> Any:
    return next((args[name] for name in TARGETS.values() if name in args), "")


def target_argument(intent: str) -> str:
    return next((TARGETS[kind] for kind, update in UPDATES.items() if update == intent), TARGETS["task"])


def is_about_last_reply(intent: str, args: dict[str, Any]) -> bool:
    """Whether it is a change that names no record, or only says "it"."""
    return intent in CHANGING and not stems(str(target_of(args)))
