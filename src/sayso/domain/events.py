"""Events, and the occurrences of those that repeat."""

import heapq
from collections.abc import Iterator
from datetime import date, datetime, timedelta, tzinfo
from typing import Any, ClassVar, Self
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator, model_validator

from sayso import when
from sayso.domain.moments import DAWN_OF_TIME, END_OF_TIME, Window, between, day_of, in_zone, instant, later
from sayso.domain.record import Kind, Record
from sayso.domain.reminders import Reminders, parse_reminders
from sayso.domain.values import Line, Lines, Moment, Text, Value, WebAddress, ZoneName, new_id
from sayso.when.repeats.rule import ON_SET_DATES

DEFAULT_LENGTH = timedelta(hours=1)


def check_span(start: when.Moment, end: when.Moment) -> None:
    if isinstance(start, datetime) != isinstance(end, datetime):
        raise ValueError("start_time and end_time must both be times, or both be whole days")
    if Window.of(start, end).length <= timedelta():
        raise ValueError("end_time must be after start_time")


def rule_falls_on(rule: str, start: when.Moment, moment: when.Moment) -> bool:
    found = next(when.occurrences(rule, start, moment), None)
    return found is not None and instant(found) == instant(moment)


class Override(Value):
    """How one occurrence differs from its series."""

    original_start: Moment
    cancelled: bool = False
    start_time: Moment
    end_time: Moment
    details: dict[str, Any] = Field(default_factory=dict, description="Other fields with values of their own")

    @field_validator("details")
    @classmethod
    def _parse_reminders(cls, details: dict[str, Any]) -> dict[str, Any]:
        return details | {name: parse_reminders(details[name]) for name in details.keys() & {"reminders"}}

    @model_validator(mode="after")
    def _check_times(self) -> Self:
        check_span(self.start_time, self.end_time)
        return self


class Placement(Value):
    """Where planning put a block. It has no times if the user chose them."""

    start_time: Moment | None = None
    end_time: Moment | None = None
    repeat: Moment | None = Field(default=None, description="The repeat of the task that it is for")


class Event(Record):
    kind: ClassVar[Kind] = "event"

    event_id: str = Field(default_factory=new_id)
    start_time: Moment
    end_time: Moment = Field(description="For an all-day event, its last day")
    timezone: ZoneName = Field(default="UTC", description="Repeats keep their wall-clock time in this zone")
    description: Text = ""
    location: Line | None = None
    join_url: WebAddress | None = Field(default=None, description="The link by which to join it")
    attendees: Lines = Field(default_factory=list)
    reminders: Reminders = None
    recurrence: str | None = None
    overrides: list[Override] = Field(default_factory=list)
    original_start: Moment | None = Field(default=None, description="Set on one occurrence of a series")
    linked_task_id: str | None = None
    placement: Placement | None = Field(default=None, description="Set on a block that planning made")
    snoozed_until: Moment | None = None
    busy: bool = Field(default=True, description="A free event blocks no other")
    uid: str | None = Field(default=None, description="Its id in the calendar or file that it came from")
    source: str | None = Field(default=None, description="Set when an import or a sync wrote its text")

    @model_validator(mode="after")
    def _check_times(self) -> Self:
        check_span(self.start_time, self.end_time)
        return self

    @property
    def searchable(self) -> str:
        own_titles = [override.details.get("title", "") for override in self.overrides]
        return " ".join([self.title, self.location or "", *self.attendees, *own_titles])

    @property
    def all_day(self) -> bool:
        return not isinstance(self.start_time, datetime)

    @property
    def occupies_time(self) -> bool:
        return self.busy and not self.all_day

    @property
    def is_block(self) -> bool:
        """Whether planning may move or drop it. One that was made into a meeting or a series is the user's."""
        return self.placement is not None and not (self.recurrence or self.all_day or self.attendees)

    @property
    def is_moved_by_user(self) -> bool:
        placed = self.placement
        if not (placed and placed.start_time and placed.end_time):
            return True
        return Window.of(placed.start_time, placed.end_time) != Window.of(self.start_time, self.end_time)

    @property
    def length(self) -> timedelta:
        return between(self.start_time, self.end_time)

    @property
    def local_start(self) -> when.Moment:
        return in_zone(self.start_time, ZoneInfo(self.timezone))

    def window(self, zone: tzinfo) -> Window:
        return Window.of(self.start_time, self.end_time, zone)

    def extent(self) -> Window:
        """From its first start to its last end. Whole days count in UTC."""
        windows = [Window.of(override.start_time, override.end_time) for override in self.overrides]
        windows.append(Window.of(self.start_time, self.end_time))
        if self.recurrence:
            last = when.last_occurrence(self.recurrence, self.local_start)
            windows.append(Window.of(last, later(last, self.length)) if last else Window.onward(END_OF_TIME))
        return Window(min(window.start for window in windows), max(window.end for window in windows))

    def occurrences(self, window: Window, zone: tzinfo) -> Iterator["Event"]:
        """Its occurrences that touch the window, lazily and in order. Whole days count in `zone`."""

        def start_of(event: Event) -> datetime:
            return instant(event.start_time, zone)

        changed = [self.overridden(override) for override in self.overrides if not override.cancelled]
        for event in heapq.merge(
            self._expand_rule(window, zone), sorted(changed, key=start_of), key=start_of
        ):
            if start_of(event) >= window.end:
                return
            if event.window(zone).overlaps(window):
                yield event

    def next_occurrence(self, clock: when.Clock) -> "Event | None":
        return next(self.occurrences(Window.onward(clock.now), clock.zone), None)

    def occurrence_at(self, original_start: when.Moment) -> "Event | None":
        """The occurrence that the rule puts at this time, wherever it has been moved since."""
        wanted = instant(original_start)
        for override in self.overrides:
            if instant(override.original_start) == wanted:
                return None if override.cancelled else self.overridden(override)
        nearby = self.occurrences(Window(wanted, wanted + timedelta(seconds=1)), ZoneInfo("UTC"))
        return next((e for e in nearby if e.original_start and instant(e.original_start) == wanted), None)

    def with_occurrence(self, occurrence: "Event", *, cancelled: bool = False) -> "Event":
        """The series with that one occurrence as given."""
        assert occurrence.original_start is not None
        own = ("title", "description", "location", "join_url", "attendees", "busy", "reminders")
        override = Override(
            original_start=occurrence.original_start,
            cancelled=cancelled,
            start_time=occurrence.start_time,
            end_time=occurrence.end_time,
            details={
                name: value for name in own if (value := getattr(occurrence, name)) != getattr(self, name)
            },
        )
        others = [o for o in self.overrides if instant(o.original_start) != instant(override.original_start)]
        return self.changed(overrides=[*others, override])

    def first_from(self, day: date, zone: tzinfo) -> "Event | None":
        """Its first occurrence that starts on that day or later."""
        coming = self.occurrences(Window.onward(instant(day, zone)), zone)
        return next((event for event in coming if day_of(event.start_time, zone) >= day), None)

    def ended_before(self, day: date, zone: tzinfo) -> "Event | None":
        """The series with nothing from that day on, or None if nothing is left."""
        first = next(self.occurrences(Window(DAWN_OF_TIME, END_OF_TIME), zone), None)
        if not (self.recurrence and first and day_of(first.start_time, zone) < day):
            return None
        # The rule counts days in its own zone, where this one may be a day ahead or behind.
        own_day = day + (day_of(self.start_time, ZoneInfo(self.timezone)) - day_of(self.start_time, zone))
        kept = [
            o for o in self.overrides if min(day_of(o.original_start, zone), day_of(o.start_time, zone)) < day
        ]
        rule = when.end_rule(self.recurrence, self.local_start, own_day)
        series = self.changed(recurrence=rule or ON_SET_DATES, overrides=kept)
        while moved_past := series.first_from(day, zone):
            series = series.with_occurrence(moved_past, cancelled=True)
        return series

    def with_overrides_of(self, earlier: "Event", now: datetime) -> "Event":
        """Carry over the cancelled and changed occurrences of this series from before it was moved."""
        zone = ZoneInfo(self.timezone)
        replaced = earlier.start_time
        if earlier.recurrence and instant(self.start_time, zone) >= instant(now):  # it starts anew
            replaced = next(when.occurrences(earlier.recurrence, earlier.local_start, now), replaced)
        moved_by = day_of(self.start_time, zone) - day_of(replaced, zone)
        shift = instant(self.start_time, zone) - instant(replaced, zone) - moved_by
        carried: dict[datetime, Override] = {}
        for override in earlier.overrides:
            day = day_of(override.original_start, zone)
            if earlier.falls_on(override.original_start):
                near = instant(override.original_start, zone) + shift
                successor = self._find_occurrence_on(day, near) or self._find_occurrence_on(
                    day + moved_by, near + moved_by
                )
            else:
                successor = self._move_added_date(earlier, override)
            if successor:
                fields: dict[str, Any] = {"original_start": successor.start_time}
                if instant(override.start_time) == instant(override.original_start):  # it had not been moved
                    fields |= {"start_time": successor.start_time, "end_time": successor.end_time}
                carried[instant(successor.start_time)] = override.model_copy(update=fields)
        return self.changed(overrides=list(carried.values()))

    def falls_on(self, moment: when.Moment) -> bool:
        """Whether its rule puts an occurrence there. An override anywhere else adds a date to the series."""
        return bool(self.recurrence and rule_falls_on(self.recurrence, self.local_start, moment))

    def _move_added_date(self, earlier: "Event", added: Override) -> "Event | None":
        """An added date moves as its series did, unless a rule has now replaced a list of dates."""
        if added.cancelled or earlier.recurrence == ON_SET_DATES != self.recurrence:
            return None
        zone = ZoneInfo(earlier.timezone)
        original, first = in_zone(added.original_start, zone), earlier.local_start
        if isinstance(original, datetime) and isinstance(first, datetime) and not self.all_day:
            start = self.local_start + (original - first)  # by the wall clock
        else:
            start = self.local_start + (day_of(original, zone) - day_of(first, zone))
        return self._occurrence(start, start_time=start, end_time=later(start, self.length))

    def _find_occurrence_on(self, day: date, near: datetime) -> "Event | None":
        zone = ZoneInfo(self.timezone)
        touching = self.occurrences(Window.of(day, day, zone), zone)
        starting = (event for event in touching if day_of(event.start_time, zone) == day)
        return min(starting, key=lambda event: abs(instant(event.start_time, zone) - near), default=None)

    def _expand_rule(self, window: Window, zone: tzinfo) -> Iterator["Event"]:
        if not self.recurrence:
            yield self
            return
        overridden = {instant(override.original_start) for override in self.overrides}
        earliest = max(window.start, instant(self.start_time, zone) + self.length) - self.length
        since = day_of(earliest, zone) if self.all_day else earliest
        for start in when.occurrences(self.recurrence, self.local_start, since):
            if instant(start) not in overridden:
                yield self._occurrence(start, start_time=start, end_time=later(start, self.length))

    def overridden(self, override: Override) -> "Event":
        times = {"start_time": override.start_time, "end_time": override.end_time}
        return self._occurrence(override.original_start, **times, **override.details)

    def _occurrence(self, original_start: when.Moment, **fields: Any) -> "Event":
        return self.model_copy(update={"original_start": original_start, "overrides": [], **fields})
