"""When each record next needs Sayso's attention."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from sayso import when
from sayso.domain.events import Event
from sayso.domain.moments import DAY, Window, in_zone, instant
from sayso.domain.record import Change, Kind, Record
from sayso.domain.routines import Routine, Watch
from sayso.domain.tasks import Task
from sayso.domain.users import Profile

LATE_AFTER = timedelta(minutes=2)
WATCH_INTERVAL = timedelta(hours=1)
TIMING = ("due_date", "start_time", "recurrence", "overrides", "snoozed_until")


@dataclass(frozen=True)
class Alarm:
    kind: Kind
    record_id: str
    at: datetime
    about: when.Moment | None = None
    """The due time or the start that it announces."""
    memory: dict[str, Any] = field(default_factory=dict)
    """What a watch has seen so far."""


def moves_alarm(change: Change) -> bool:
    """Any other change leaves the alarm alone, as it may be due and not yet delivered."""
    if not (change.before and change.after):
        return True
    was_closed = change.before.get("status") in ("done", "cancelled")
    is_closed = change.after.get("status") in ("done", "cancelled")
    return was_closed != is_closed or any(
        change.before.get(name) != change.after.get(name) for name in TIMING
    )


def first_alarm(record: Record, now: datetime, profile: Profile) -> Alarm | None:
    """For a record that has just been made or moved."""
    if isinstance(record, Watch):
        return Alarm(record.kind, record.id, instant(now))
    if (snoozed := getattr(record, "snoozed_until", None)) and instant(snoozed) > instant(now):
        return next_alarm(record, now, profile)
    return _earliest(record, instant(now) - timedelta(seconds=1), profile, fresh=True)


def next_alarm(record: Record, now: datetime, profile: Profile) -> Alarm | None:
    """For a record whose alarm has just gone off. Others that were missed meanwhile are passed over."""
    return _earliest(record, instant(now), profile, fresh=False)


def _earliest(record: Record, after: datetime, profile: Profile, *, fresh: bool) -> Alarm | None:
    if isinstance(record, Task) and not record.is_open:
        return None
    alarms = []
    snoozed = getattr(record, "snoozed_until", None)
    if snoozed and instant(snoozed) > after:
        alarms.append(Alarm(record.kind, record.id, instant(snoozed)))
    for at, about in _times(record, after, profile):
        if at <= after and fresh and isinstance(about, datetime):
            at = instant(about)  # too near for its usual notice
        if at > after:
            alarms.append(Alarm(record.kind, record.id, at, about))
            break
    return min(alarms, key=lambda alarm: alarm.at, default=None)


def _times(record: Record, after: datetime, profile: Profile) -> Iterator[tuple[datetime, when.Moment]]:
    if not isinstance(record, Task | Event | Routine):
        return
    zone, window, notice = ZoneInfo(record.timezone), Window.onward(after - DAY), timedelta()
    moments: Iterator[when.Moment]
    if isinstance(record, Task):
        moments = record.due_in(window, zone)
    elif isinstance(record, Event):
        moments = (event.start_time for event in record.occurrences(window, zone))
        notice = timedelta(minutes=profile.event_notice_minutes)
    else:
        moments = when.occurrences(record.recurrence, in_zone(record.series_start, zone), window.start)
    for moment in moments:
        yield _alarm_time(moment, notice, profile.morning, zone), moment


def _alarm_time(moment: when.Moment, notice: timedelta, morning: time, zone: ZoneInfo) -> datetime:
    if isinstance(moment, datetime):
        return instant(moment) - notice
    return instant(datetime.combine(moment, morning, zone))
