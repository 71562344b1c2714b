"""Take a part out of a record: a guest, a tag, a field, or some words of a note."""

from typing import Any

from sayso.domain.events import Event
from sayso.domain.record import Kind
from sayso.domain.tasks import Task
from sayso.domain.words import folded, stems, words_of
from sayso.understanding.grounding.finding import Target
from sayso.understanding.grounding.situation import mentions, unquote

# The fields that can be taken off a record, each by the words for it.
CLEARED: dict[Kind, dict[str, dict[str, Any]]] = {
    "event": {
        "location place venue address room": {"location": None},
        "repeat recurrence recurring repetition": {"recurrence": "none"},
        "description notes": {"description": None},
        "link": {"join_url": None},
        "guests attendees everyone everybody": {"attendees": []},
    },
    "task": {
        "repeat recurrence recurring repetition": {"recurrence": "none"},
        "due date deadline time": {"due_date": "none"},
        "priority urgent": {"priority": "medium"},
        "description notes": {"description": None},
        "list": {"list_name": None},
    },
}


def take_out(target: Target, parts: tuple[str, ...]) -> dict[str, Any] | None:
    """The arguments that leave these parts out of the record. None if one of them is not there."""
    if target.kind == "note":
        return {"remove": unquote(parts[0])}
    record, args = target.record, dict[str, Any]()
    for part in parts:
        if (
            isinstance(record, Event)
            and len(gone := [g for g in record.attendees if _is_guest(part, g)]) == 1
        ):
            args["attendees"] = [
                guest for guest in args.get("attendees", record.attendees) if guest not in gone
            ]
        elif isinstance(record, Task) and (tags := _drop_tag(record.tags, part)) != record.tags:
            args["tags"] = tags
        elif cleared := next(
            (fields for words, fields in CLEARED[target.kind].items() if mentions(part, words)), None
        ):
            args |= cleared
        else:
            return None
    return args


def _is_guest(part: str, guest: str) -> bool:
    return (
        folded(part) == folded(guest)
        if "@" in part
        else {*words_of(part)} <= {*words_of(guest.partition("@")[0])}
    )


def _drop_tag(tags: list[str], part: str) -> list[str]:
    named = stems(part) - {"tag"}
    is_all = not named and (len(tags) == 1 or "tags" in words_of(part))
    return [tag for tag in tags if not (is_all or stems(tag) == named)]
