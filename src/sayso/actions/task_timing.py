"""When a task is due: from its time arguments to its time fields."""

from datetime import datetime, timedelta
from typing import Any

from sayso import when
from sayso.actions.arguments import AllowOverlap, Arguments, Rule, Time
from sayso.actions.times import (
    NO_TIME,
    ask_time,
    first_occurrence,
    is_iso,
    read_rule,
    read_time,
    refuse_past,
)
from sayso.domain.moments import between, in_zone, shifted
from sayso.domain.tasks import DueKind, Minutes, Task
from sayso.when import Clock, Moment, When

TIME_FIELDS = ("due_date", "due_kind", "duration_minutes", "recurrence")
NO_SERIES = {"recurrence": None, "series_start": None, "occurrence": None}


class TaskTiming(Arguments):
    due_date: Time = None
    due_kind: DueKind | None = None
    duration_minutes: Minutes | None = None
    recurrence: Rule = None
    allow_overlap: AllowOverlap = False


def time_fields(clock: Clock, args: TaskTiming, task: Task, *, whole_series: bool) -> dict[str, Any]:
    """The fields to change on `task`, which is new or stored. A repeating one moves once, unless `whole_series`."""
    given = args.given("due_date", "recurrence", "duration_minutes")
    if "due_date" in given and (args.due_date or "none").lower() in NO_TIME:
        return {"due_date": None, **NO_SERIES}
    fields = {name: value for name, value in given.items() if name == "duration_minutes"}
    said, due = When(), task.due_date and in_zone(task.due_date, clock.zone)
    if args.due_date:
        said = read_time(clock, "due_date", args.due_date, hint=task.title, base=_base(args.due_date, due))
        fields |= _length(said, task)
        due = fields["due_date"] = _due(clock, args.due_date, said, due)
        fields["due_kind"] = _kind(args.due_date, said, task)
    if args.due_kind:
        fields["due_kind"] = args.due_kind
    if "recurrence" in given and (args.recurrence or "none").lower() in NO_TIME:
        return fields | NO_SERIES
    if rule := args.recurrence or said.recurrence:
        start = due or clock.today
        return fields | _series(clock, said, read_rule(clock, rule, start), start)
    if task.recurrence and task.occurrence and due and whole_series and args.due_date:
        moved = when.move_rule(task.recurrence, in_zone(task.occurrence, clock.zone), due)
        return fields | _series(clock, said, read_rule(clock, moved, due), due)
    return fields


def _base(words: str, due: Moment | None) -> Moment | None:
    return None if is_iso(words) else due


def _due(clock: Clock, words: str, said: When, current: Moment | None) -> Moment | None:
    if said.shift:
        is_days = not said.shift % timedelta(days=1)
        if current is None and said.shift > timedelta():  # later than now
            return shifted(clock.today if is_days else clock.now, said.shift)
        if current is None or not (is_days or isinstance(current, datetime)):
            raise ask_time("due_date", "It has no time to move from. When should it be?")
        return shifted(current, said.shift)
    if said.start is None:
        return current
    due = said.start
    if said.loose:
        due = (said.end if said.deadline else said.usual) or due
    refuse_past(clock, "due_date", words, due)
    return due


def _length(said: When, task: Task) -> dict[str, int]:
    length = said.duration or (said.stretch and task.length + said.stretch)
    if isinstance(said.start, datetime) and said.end and not said.loose:
        length = between(said.start, said.end)
    return {"duration_minutes": length // timedelta(minutes=1)} if length else {}


def _kind(words: str, said: When, task: Task) -> DueKind:
    """Only a time that was named for doing the thing occupies it."""
    if task.due_kind == "reminder" or isinstance(task.due_date, datetime):
        return task.due_kind
    named_a_time = said.has_time and not (said.deadline or said.loose or is_iso(words))
    return "scheduled" if named_a_time else "deadline"


def _series(clock: Clock, said: When, rule: str, start: Moment) -> dict[str, Any]:
    zone = said.zone or clock.zone
    first = first_occurrence(rule, in_zone(start, zone))
    return {"recurrence": rule, "timezone": zone.key} | dict.fromkeys(
        ("due_date", "series_start", "occurrence"), first
    )
