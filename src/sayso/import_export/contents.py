"""What a calendar, a sheet or a note holds, before it is compared with what is stored."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from sayso.domain.events import Event
from sayso.domain.notes import Note
from sayso.domain.tasks import Task
from sayso.import_export.problems import Problem


@dataclass(frozen=True)
class Entry:
    record: Event | Task | Note
    uid: str
    line: int | None = None


@dataclass
class Contents:
    gist: Callable[[Any], object]
    """As much of a record as this format can say, by which two versions are the same or differ."""
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
