"""What a sheet's words for a status, a priority or tags mean."""

import csv
import re

from sayso.domain.tasks import Priority, RepeatFrom, Status, priority_named
from sayso.import_export.sheets.headers import plain

STATUS_WORDS: dict[Status, str] = {
    "pending": "pending, open, to do, new, not started, needs action, backlog, waiting, blocked, on hold, "
    "deferred, incomplete, not done, active, offen",
    "in_progress": "in progress, in process, started, doing, ongoing, wip, in review",
    "done": "done, complete, completed, finished, closed, resolved, erledigt",
    "cancelled": "cancelled, canceled, dropped, abandoned, won't do",
}
STATUSES = {plain(word): status for status, words in STATUS_WORDS.items() for word in words.split(", ")}
TICKED = {
    "x",
    "[x]",
    "y",
    "yes",
    "true",
    "1",
    "1.0",
    "100%",
    "✓",
    "✔",
    "✅",
    "ja",
    "wahr",
    "oui",
    "vrai",
    "sí",
}
UNTICKED = {"", "-", "[ ]", "n", "no", "false", "0", "0.0", "0%", "nein", "falsch", "non", "faux"}
NO_DAY = re.compile(r"none|null|0+[/.-]0+[/.-]0+[ 0:]*", re.IGNORECASE)
DATED = re.compile(r"[0-9]{4}|[0-9][/.-][0-9]{1,2}[/.-][0-9]")
RANKS: dict[int, Priority] = {1: "critical", 2: "high", 3: "medium", 4: "low", 5: "low"}
OTHER_PRIORITIES: dict[str, Priority] = {
    **dict.fromkeys(("", "none", "na", "med", "mid", "mittel"), "medium"),
    "hoch": "high",
    "niedrig": "low",
}
REPEAT_FROM: dict[str, RepeatFrom] = {"due": "due", "completion": "completion"}


def whole_number_in(cell: str) -> int | None:
    """Some programs save 45 as 45.0."""
    return int(found[1]) if (found := re.fullmatch(r"(\d{1,6})(?:[.,]0{1,2})?", cell)) else None


def status_in(cell: str) -> Status | None:
    word = cell.casefold()
    return "pending" if word in UNTICKED else "done" if word in TICKED else STATUSES.get(plain(word))


def status_in_done_column(cell: str) -> Status | None:
    """It may hold the day on which the task was done."""
    if NO_DAY.fullmatch(cell):
        return "pending"
    return status_in(cell) or ("done" if DATED.search(cell) else None)


def priority_in(cell: str) -> Priority | None:
    return (
        RANKS.get(whole_number_in(cell) or 0)
        or priority_named(cell[:100])
        or OTHER_PRIORITIES.get(plain(cell))
    )


def repeat_from_in(cell: str) -> RepeatFrom | None:
    return REPEAT_FROM.get(plain(cell).removesuffix("date"))


def tags_in(cell: str) -> list[str]:
    line = " ".join(cell.split())
    delimiter = next((mark for mark in ",;|" if mark in line), " " if line.startswith("#") else ",")
    return [
        tag
        for tags in csv.reader([line], delimiter=delimiter, skipinitialspace=True)
        for tag in tags
        if tag.strip()
    ]
