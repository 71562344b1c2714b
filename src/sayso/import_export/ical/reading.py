"""A calendar file as events and tasks."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from zoneinfo import ZoneInfo

from sayso.domain.events import Event
from sayso.domain.tasks import Task
from sayso.import_export.field_limits import UNTITLED, quoted
from sayso.import_export.ical import series, todos
from sayso.import_export.ical.components import Component, parse
from sayso.import_export.ical.times import Times
from sayso.import_export.ical.zones import Zones
from sayso.import_export.identity import digest, record_id
from sayso.import_export.problems import Problem, reason

KINDS = {"VEVENT": "event", "VTODO": "task"}


@dataclass
class Reading:
    records: list[Event | Task] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)
    """Where each record begins, by its id."""


@dataclass(frozen=True)
class Item:
    """Everything in a file that has one UID."""

    kind: str
    uid: str
    components: list[Component]
    zones: Zones

    def read(self, user_id: str, now: datetime | None = None) -> tuple[Event | Task | None, list[Problem]]:
        """With `now`, a long series on set dates keeps its coming ones too.

        Text that Sayso writes back is read without, as it must read the same on every day.
        """
        remarks: list[str] = []
        times = Times(self.zones, remarks.append, now)
        identity = {
            f"{self.kind}_id": record_id(user_id, self.kind, self.uid),
            "uid": self.uid,
            "source": "import",
        }
        reader = series.read_event if self.kind == "event" else todos.read_task
        try:
            record = reader(self.components, times, identity)
        except (ValueError, OverflowError) as error:
            return None, [self._problem(reason(error), left_out=True)]
        if record is None:
            return None, [self._problem("it is cancelled, so there is nothing to add.", left_out=False)]
        return record, [self._problem(remark, left_out=False) for remark in dict.fromkeys(remarks)]

    def _problem(self, message: str, *, left_out: bool) -> Problem:
        lead = series.master_of(self.components) or self.components[0]
        return Problem(lead.line, f"{quoted(lead.text('SUMMARY') or UNTITLED)}: {message}", left_out)


def read(data: bytes, *, user_id: str, zone: ZoneInfo, now: datetime | None = None) -> Reading:
    """One record for each UID. Times with no zone are in the calendar's X-WR-TIMEZONE, or else in `zone`."""
    calendars, problems = parse(data)
    reading = Reading(problems=problems)
    for calendar in calendars:
        for journal in (child for child in calendar.children if child.name == "VJOURNAL"):
            problems.append(Problem(journal.line, "A journal entry is neither an event nor a task."))
    for item in items_of(calendars, zone):
        record, found = item.read(user_id, now)
        if record:
            reading.records.append(record)
            reading.lines[record.id] = item.components[0].line
        problems += found
    problems.sort(key=lambda problem: problem.line or 0)
    return reading


def items_of(calendars: list[Component], zone: ZoneInfo) -> Iterator[Item]:
    items: dict[tuple[str, str], Item] = {}
    for calendar in calendars:
        zones = Zones(calendar, zone)
        for component in calendar.children:
            if kind := KINDS.get(component.name):
                uid = component.text("UID").strip() or _uid_from_content(component)
                items.setdefault((kind, uid), Item(kind, uid, [], zones)).components.append(component)
    return iter(items.values())


def _uid_from_content(component: Component) -> str:
    return digest(*sorted(found.source for found in component.properties if found.name != "DTSTAMP"))
