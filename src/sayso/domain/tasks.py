"""Tasks: their states, their repeats, and what their time means."""

import heapq
import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta, tzinfo
from itertools import takewhile
from typing import Annotated, ClassVar, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, model_validator

from sayso import when
from sayso.domain.errors import WrongState
from sayso.domain.moments import END_OF_TIME, Window, day_of, in_zone, instant
from sayso.domain.record import Kind, Record
from sayso.domain.reminders import Reminders
from sayso.domain.values import Metadata, Moment, Name, Tags, Text, Value, ZoneName, new_id

Status = Literal["pending", "in_progress", "done", "cancelled"]
Priority = Literal["low", "medium", "high", "critical"]
DueKind = Literal["scheduled", "reminder", "deadline"]
RepeatFrom = Literal["due", "completion"]
Minutes = Annotated[int, Field(gt=0, le=366 * 24 * 60)]

OPEN: tuple[Status, ...] = ("pending", "in_progress")
PRIORITIES: tuple[Priority, ...] = ("critical", "high", "medium", "low")
DEFAULT_MINUTES = 30
MAX_DEPTH = 5
"""How many levels of subtasks a task can have under it."""

# In the order in which they are tried, so that "not urgent" is not read as "urgent".
URGENCY_WORDS: dict[Priority, str] = {
    "low": r"(?:not|isn['’]?t|non)[ -](?:very |that |so )?(?:urgent|important|critical|a priority)"
    r"|no (?:rush|hurry)|low(?:er|est)?[ -]prio(?:rity)?|unimportant|whenever|someday|eventually|p4",
    "critical": r"asap|a\.s\.a\.p|as soon as (?:possible|you can|i can)|immediately|right (?:away|now)"
    r"|(?:very|super|really|extremely) urgent(?:ly)?|(?:top|highest|critical)[ -]prio(?:rity)?|critical|p[01]",
    "high": r"urgent(?:ly)?|important|high(?:er)?[ -]prio(?:rity)?|p2",
    "medium": r"(?:medium|normal)[ -]prio(?:rity)?|p3",
}
PRIORITY_NAMES: dict[str, Priority] = {
    **{name: name for name in PRIORITIES},
    "top": "critical",
    "highest": "critical",
    "emergency": "critical",
    "higher": "high",
    "normal": "medium",
    "lower": "low",
    "lowest": "low",
}


def priority_in(text: str) -> Priority | None:
    """The priority that the text's urgency words ask for."""
    for priority, words in URGENCY_WORDS.items():
        if re.search(rf"\b(?:{words})\b", text, re.IGNORECASE):
            return priority
    return None


def priority_named(words: str) -> Priority | None:
    """As `priority_in`, for words that are known to be about priority, where a bare "low" counts."""
    names = (PRIORITY_NAMES.get(word) for word in re.findall(r"\w+", words.lower()))
    return priority_in(words) or next(filter(None, names), None)


class Evidence(Value):
    """Why a task counts as done."""

    source: Literal["user", "receipt"]
    text: Text
    receipt_id: str | None = None
    at: datetime


class Task(Record):
    kind: ClassVar[Kind] = "task"

    task_id: str = Field(default_factory=new_id)
    description: Text = ""
    status: Status = "pending"
    priority: Priority = "medium"
    due_date: Moment | None = None
    due_kind: DueKind = Field(default="deadline", description="Only a scheduled task occupies its time")
    duration_minutes: Minutes | None = None
    timezone: ZoneName = "UTC"
    recurrence: str | None = None
    series_start: Moment | None = Field(default=None, description="Where the repeat rule counts from")
    occurrence: Moment | None = Field(default=None, description="The repeat that due_date stands for")
    repeat_from: RepeatFrom = Field(default="due", description="What the next repeat is counted from")
    reminders: Reminders = None
    parent_id: str | None = Field(default=None, description="The task that this is a step of")
    list_name: Name | None = None
    tags: Tags = Field(default_factory=list)
    metadata: Metadata = Field(default_factory=dict)
    evidence: Evidence | None = None
    snoozed_until: Moment | None = None
    uid: str | None = Field(default=None, description="Its id in the calendar or file that it came from")
    source: str | None = Field(default=None, description="Set when an import or a sync wrote its text")

    @model_validator(mode="after")
    def _check_series(self) -> Self:
        if self.recurrence and not (self.due_date and self.series_start and self.occurrence):
            raise ValueError("a repeating task needs a due_date")
        return self

    @property
    def searchable(self) -> str:
        return " ".join([self.title, self.list_name or "", *self.tags])

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def length(self) -> timedelta:
        return timedelta(minutes=self.duration_minutes or DEFAULT_MINUTES)

    @property
    def occupies_time(self) -> bool:
        return self.is_open and self.due_kind == "scheduled" and isinstance(self.due_date, datetime)

    @property
    def remaining_rule(self) -> str | None:
        """Its rule as counted from the present repeat, which is how other programs count."""
        if not (self.recurrence and self.series_start and self.occurrence):
            return None
        return when.rest_of_rule(
            self.recurrence, self._local(self.series_start), self._local(self.occurrence)
        )

    def extent(self) -> Window | None:
        """From its first due time to the end of its last. Whole days count in UTC."""
        if self.due_date is None:
            return None
        times = [instant(self.due_date)]
        if self.recurrence and self.series_start and self.occurrence:
            last = when.last_occurrence(self.recurrence, self._local(self.series_start))
            times += [instant(self.occurrence), instant(last) if last else END_OF_TIME]
        return Window(min(times), max(times) + self.length)

    def is_overdue(self, clock: when.Clock) -> bool:
        if not self.is_open or self.due_date is None:
            return False
        if isinstance(self.due_date, datetime):
            return instant(self.due_date) < instant(clock.now)
        return self.due_date < clock.today

    def is_due_in(self, window: Window, zone: ZoneInfo) -> bool:
        """Whether its present due date, rather than a later repeat, is in the window."""
        if isinstance(self.due_date, datetime):
            return window.holds(self.due_date)
        return self.due_date is not None and window.overlaps(Window.of(self.due_date, self.due_date, zone))

    def due_in(self, window: Window, zone: ZoneInfo) -> Iterator[when.Moment]:
        """Each time that it is due in the window, lazily and in order."""
        present = [self.due_date] if self.due_date and self.is_due_in(window, zone) else []
        repeats = self._repeats(since=window.start, zone=zone) if self.is_open else iter(())
        inside = takewhile(lambda due: instant(due, zone) < window.end, repeats)
        others = (due for due in inside if due != self.due_date)
        return heapq.merge(present, others, key=lambda due: instant(due, zone))

    def started(self) -> "Task":
        if not self.is_open:
            raise WrongState(f"“{self.title}” is {self.status}, so it cannot be started again.")
        return self.changed(status="in_progress")

    def completed(self, evidence: Evidence, clock: when.Clock) -> "Task":
        """Done; or, for a repeating task, due again at its first repeat that is still to come."""
        if not self.is_open:
            raise WrongState(f"“{self.title}” is already {self.status}.")
        return (self.advanced(clock) or self.changed(status="done")).changed(
            evidence=evidence, snoozed_until=None
        )

    def ended_before(self, day: date, zone: tzinfo) -> "Task | None":
        """The task with no repeat from that day on, or None if it is not due before."""
        if (
            not (self.recurrence and self.series_start and self.due_date)
            or day_of(self.due_date, zone) >= day
        ):
            return None
        rule = when.end_rule(self.recurrence, in_zone(self.series_start, ZoneInfo(self.timezone)), day)
        return (
            self.changed(recurrence=rule)
            if rule
            else self.changed(recurrence=None, series_start=None, occurrence=None)
        )

    def advanced(self, clock: when.Clock) -> "Task | None":
        """Due at its first repeat that is still to come, if it has one."""
        repeats = self._repeats(since=clock.now, zone=clock.zone)
        upcoming = next((due for due in repeats if instant(due, clock.zone) > instant(clock.now)), None)
        return self.changed(status="pending", due_date=upcoming, occurrence=upcoming) if upcoming else None

    def _repeats(self, since: datetime, zone: ZoneInfo) -> Iterator[when.Moment]:
        """The repeats after the present one, from `since` on."""
        if not (self.recurrence and self.series_start and self.occurrence):
            return
        start = self._local(self.series_start)
        first = since if isinstance(start, datetime) else day_of(since, zone)
        for due in when.occurrences(self.recurrence, start, first):
            if instant(due) > instant(self.occurrence):
                yield due

    def _local(self, moment: when.Moment) -> when.Moment:
        return in_zone(moment, ZoneInfo(self.timezone))
