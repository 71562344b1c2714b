"""What repeats by the user's own clock keeps its time on the wall when they change their zone."""

from datetime import datetime
from zoneinfo import ZoneInfo

from sayso import when
from sayso.domain.moments import DAY, day_of, in_zone
from sayso.domain.record import Record
from sayso.domain.routines import Routine
from sayso.domain.tasks import RepeatException, Task
from sayso.when.repeats.edit import remove_bounds

TIMES = ("series_start", "occurrence", "due_date")


def follows_user(record: Record, old_zones: list[str]) -> bool:
    """An event keeps its zone, and so does what came from another calendar or was set by another clock."""
    if isinstance(record, Task):
        return (
            bool(record.recurrence and record.is_open and not record.source) and record.timezone in old_zones
        )
    return isinstance(record, Routine) and record.timezone in old_zones


def relocate(record: Task | Routine, zone: ZoneInfo) -> Task | Routine:
    old = ZoneInfo(record.timezone)
    times = {name: on_same_clock(moment, old, zone) for name, moment in record if name in TIMES}
    moved = (
        {"exceptions": [_relocate_exception(one, old, zone) for one in record.exceptions]}
        if isinstance(record, Task)
        else {}
    )
    start = record.series_start
    rule = record.recurrence and start and _relocate_rule(record.recurrence, start, old, zone)
    return record.changed(timezone=zone.key, recurrence=rule, **times, **moved)


def _relocate_rule(rule: str, start: when.Moment, old: ZoneInfo, new: ZoneInfo) -> str:
    """Its UNTIL is an instant, which may lie on another day of the new zone."""
    last = when.last_occurrence(rule, in_zone(start, old)) if "UNTIL=" in rule else None
    if last is None:
        return rule
    return when.end_rule(remove_bounds(rule), on_same_clock(start, old, new), day_of(last, old) + DAY) or rule


def _relocate_exception(exception: RepeatException, old: ZoneInfo, new: ZoneInfo) -> RepeatException:
    return RepeatException(**{name: on_same_clock(moment, old, new) for name, moment in exception if moment})


def on_same_clock(moment: when.Moment, old: ZoneInfo, new: ZoneInfo) -> when.Moment:
    return moment.astimezone(old).replace(tzinfo=new) if isinstance(moment, datetime) else moment
