"""Each time that a task or an event rings. What is listed and what is delivered both come from here."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import dropwhile, groupby
from operator import attrgetter
from zoneinfo import ZoneInfo

from sayso.domain.events import Event
from sayso.domain.moments import DAY, Window, instant
from sayso.domain.tasks import Task
from sayso.domain.users import Profile
from sayso.when import Moment

BY_TIME = attrgetter("at")


@dataclass(frozen=True)
class Ring:
    at: datetime
    about: Moment | None = None
    """The start or due time that it is counted from. A set time and a snooze have none."""
    minutes_before: int | None = None

    @property
    def is_default(self) -> bool:
        return self.about is not None and self.minutes_before is None

    def is_about(self, moment: Moment | None) -> bool:
        return self.about is not None and moment is not None and instant(self.about) == instant(moment)


def list_rings(record: Task | Event, profile: Profile, since: datetime) -> Iterator[Ring]:
    """From `since` on, lazily and in order."""
    if isinstance(record, Task) and not record.is_open:
        return
    streams = [sorted(_single_rings(record, profile), key=BY_TIME)]
    repeating = [
        _repeat_rings(record, one, profile, since) for one in list_distances(record) if record.recurrence
    ]
    merged = heapq.merge(*streams, *repeating, key=BY_TIME)
    for _, together in groupby(dropwhile(lambda ring: ring.at < since, merged), BY_TIME):
        yield from _distinct(list(together))


def count_ring(record: Task | Event, about: Moment, minutes_before: int | None, profile: Profile) -> Ring:
    """The ring for one start or due time. With no distance it is the default one, which quiet hours hold back."""
    minutes = default_minutes(record, about, profile) if minutes_before is None else minutes_before
    distance = timedelta(minutes=minutes)
    if isinstance(about, datetime):
        at = instant(about) - distance
    elif distance % DAY:  # other calendars count from midnight: 15 hours is 9:00 on the day before
        at = instant(about, profile.zone) - distance
    else:
        at = instant(datetime.combine(about - distance, profile.morning, profile.zone))
    is_set_by_user = minutes_before is not None or (
        isinstance(record, Task) and record.due_kind == "reminder" and isinstance(about, datetime)
    )
    return Ring(at if is_set_by_user else profile.after_quiet_hours(at), about, minutes_before)


def default_minutes(record: Task | Event, about: Moment, profile: Profile) -> int:
    return profile.event_notice_minutes if isinstance(record, Event) and isinstance(about, datetime) else 0


def find_occurrence(record: Task | Event, moment: Moment, zone: ZoneInfo) -> Task | Event | None:
    """The record as it is when it starts or is due at that moment, if it ever does."""
    window = Window.of(moment, moment + timedelta(seconds=1), zone)  # a whole day ignores the second
    if isinstance(record, Task):
        is_due = any(instant(due) == instant(moment) for due in record.due_in(window, zone))
        return record.model_copy(update={"due_date": moment}) if is_due else None
    return next(
        (e for e in record.occurrences(window, zone) if instant(e.start_time) == instant(moment)), None
    )


def is_series(record: Task | Event) -> bool:
    """Whether it repeats, and is not itself one occurrence."""
    return bool(record.recurrence) and not (isinstance(record, Event) and record.original_start)


def time_of(record: Task | Event) -> Moment | None:
    return record.due_date if isinstance(record, Task) else record.start_time


def list_distances(record: Task | Event) -> list[int | None]:
    """In minutes. None stands for the profile's default."""
    if record.reminders is None:
        return [None]
    return [one.minutes_before for one in record.reminders if one.at is None]


def _single_rings(record: Task | Event, profile: Profile) -> Iterator[Ring]:
    """Those that no rule repeats: set times, a snooze, and the rings of what has a time of its own."""
    parts: list[Task | Event] = [record]
    if isinstance(record, Event) and record.recurrence:
        parts = [record.overridden(override) for override in record.overrides if not override.cancelled]
    elif isinstance(record, Task):
        parts += [record.model_copy(update={"due_date": moved.due}) for moved in record.moved_repeats()]
    for part in parts:
        if about := time_of(part):
            yield from (count_ring(part, about, minutes, profile) for minutes in list_distances(part))
    reminders = (one for part in (record, *parts) for one in part.reminders or ())
    for at in filter(None, (record.snoozed_until, *(one.at for one in reminders))):
        yield Ring(instant(at))


def _repeat_rings(
    record: Task | Event, minutes: int | None, profile: Profile, since: datetime
) -> Iterator[Ring]:
    # A day early, since a whole day and what quiet hours hold ring after they have begun.
    window = Window.onward(since + timedelta(minutes=minutes or 0) - DAY)
    moments: Iterator[Moment]
    if isinstance(record, Task):
        single = [record.due_date, *(moved.due for moved in record.moved_repeats())]
        moments = (due for due in record.due_in(window, profile.zone) if due not in single)
    else:
        changed = {instant(override.original_start) for override in record.overrides}
        occurrences = record.occurrences(window, profile.zone)
        moments = (
            e.start_time for e in occurrences if instant(e.original_start or e.start_time) not in changed
        )
    rings = (count_ring(record, moment, minutes, profile) for moment in moments)
    return ([*held][-1] for _, held in groupby(rings, BY_TIME))  # a night's held repeats come as one


def _distinct(together: list[Ring]) -> list[Ring]:
    """Of those that ring at one instant, one for each occurrence."""
    counted = {instant(ring.about): ring for ring in together if ring.about}
    return [counted[about] for about in sorted(counted)] or together[:1]
