"""Which column holds which field."""

import re
import unicodedata
from collections.abc import Sequence

from sayso.domain.errors import InvalidInput

# For each field its headers, the likeliest first. Case, spaces and punctuation do not count.
HEADERS = {
    "title": "title, task, task name, task title, content, subject, summary, name, to do, item, action item, "
    "action, what, tasks, titel, aufgabe, titre, tâche, título, tarea",
    "description": "description, task description, notes, note, details, comments, comment, body, "
    "beschreibung, notizen, descripción, notas",
    "due": "due date, due, due on, due by, due at, date due, due date time, date, deadline, when, end date, "
    "fällig, fällig am, datum, échéance, fecha",
    "time": "due time, time",
    "priority": "priority, prio, importance, urgency, priorität, priorité, prioridad",
    "status": "status, state, statut, estado",
    "done": "done, completed, complete, is completed, finished, checked, completed at, completed on, "
    "date completed, completed date, erledigt",
    "tags": "tags, labels, tag, label, categories, category",
    "list": "list, list name, project, project name, projects, section, folder, liste, projekt",
    "recurrence": "recurrence, repeat, repeats, recurring, rrule",
    "timezone": "timezone",
    "due_kind": "due kind",
    "minutes": "duration minutes, minutes",
    "uid": "sayso id",
    "parent": "sayso parent id",
    "reminders": "reminders",
    "repeat_from": "repeat from",
}


def plain(header: str) -> str:
    """Without a hint in brackets, as in "Due (dd/mm/yyyy)"."""
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", unicodedata.normalize("NFKC", header).casefold())


NAMES = {field: [plain(name) for name in names.split(", ")] for field, names in HEADERS.items()}


def columns_in(cells: Sequence[str]) -> dict[str, int]:
    """Empty unless the cells can be the header of a list of tasks."""
    given = [plain(cell) for cell in cells]
    found = {
        field: given.index(name)
        for field, names in NAMES.items()
        for name in reversed(names)
        if name in given
    }
    if "title" not in found and "description" in found and len(found) > 1:
        found["title"] = found.pop("description")
    return found if "title" in found else {}


def check_distinct(cells: Sequence[str], columns: dict[str, int], line: int) -> None:
    given = [plain(cell) for cell in cells]
    for place in columns.values():
        if given.count(given[place]) > 1:
            raise InvalidInput(f"Line {line}: two columns are headed “{cells[place]}”. Rename or remove one.")
