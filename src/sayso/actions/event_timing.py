"""When an event is: from its time arguments to a start, an end and a repeat."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import Field

from sayso import when
from sayso.actions.action import Context
from sayso.actions.arguments import AllowOverlap, Arguments, Rule, Time
from sayso.actions.conflicts import pick_slot
from sayso.actions.times import (
    NO_TIME,
    ask_time,
    first_occurrence,
    is_iso,
    read_rule,
    read_time,
    refuse_past,
    window_of,
)
from sayso.domain.errors import InvalidInput
from sayso.domain.events import DEFAULT_LENGTH, Event, check_span
from sayso.domain.moments import DAY, between, in_zone, later, shifted
from sayso.domain.receipts import NeedsInput, Option
from sayso.domain.tasks import Minutes, Priority
from sayso.domain.values import ZoneName
from sayso.domain.words import stems
from sayso.when import Clock, Moment, When

# Things that are a day, rather than happening at a time in it.
WHOLE_DAYS = stems("birthday bday anniversary holiday vacation")


class EventTiming(Arguments):
    start_time: Time = None
    end_time: Time = None
    duration_minutes: Minutes | None = None
    all_day: bool = False
    recurrence: Rule = None
    timezone: Annotated[ZoneName | None, Field(description="The zone whose clock a repeat follows")] = None
    allow_overlap: AllowOverlap = False

    @property
    def length(self) -> timedelta | None:
        return timedelta(minutes=self.duration_minutes) if self.duration_minutes else None

    @property
    def names_a_time(self) -> bool:
        return bool(self.start_time or self.end_time or self.duration_minutes or self.all_day)


@dataclass(frozen=True)
class Timing:
    start_time: Moment
    end_time: Moment
    timezone: str
    recurrence: str | None = None

    @property
    def local_start(self) -> Moment:
        return in_zone(self.start_time, ZoneInfo(self.timezone))

    def as_arguments(self) -> dict[str, Any]:
        return {"start_time": self.start_time, "end_time": self.end_time, "recurrence": self.recurrence}

    def as_movable_arguments(self) -> dict[str, Any]:
        """With a length in place of the end, so that an answer need only give another start."""
        minutes = between(self.start_time, self.end_time) // timedelta(minutes=1)
        return self.as_arguments() | {"end_time": None, "duration_minutes": minutes or None}


def new_timing(ctx: Context, args: EventTiming, title: str, *, pick_by: Priority | None) -> Timing:
    """With `pick_by`, a start that was not given is a free one that suits that priority."""
    clock = ctx.clock
    said = read_time(clock, "start_time", args.start_time, hint=title) if args.start_time else When()
    length = args.length or said.duration
    start = said.start
    if isinstance(start, datetime) and not said.loose:
        end = said.end or later(start, length or DEFAULT_LENGTH)
    elif pick_by:
        window = window_of(replace(said, duration=None), clock) if start else None
        start = pick_slot(ctx, length or DEFAULT_LENGTH, pick_by, window)
        if start is None:
            raise ask_time("start_time", "I found no free slot then. When else could it be?")
        end = later(start, length or DEFAULT_LENGTH)
    elif start and not isinstance(start, datetime) and _is_whole_days(args, said, title):
        end = said.end or start + max(length or DAY, DAY) - DAY
    else:
        raise _missing_time(clock, said, title)
    if args.start_time and not pick_by:
        refuse_past(clock, "start_time", args.start_time, start if isinstance(start, datetime) else end)
    timing = Timing(start, end, args.timezone or (said.zone or clock.zone).key)
    return _finished(clock, args, timing, args.recurrence or said.recurrence)


def changed_timing(clock: Clock, args: EventTiming, event: Event) -> Timing:
    """What is not said stays: a new day keeps the time, and a new time keeps the day and the length."""
    start, said = in_zone(event.start_time, clock.zone), When()
    if args.start_time:
        base = None if is_iso(args.start_time) else start
        said = read_time(clock, "start_time", args.start_time, hint=event.title, base=base)
        start = _moved(clock, said, start)
        if said.start:
            refuse_past(clock, "start_time", args.start_time, start)
    if (args.all_day or said.all_day) and isinstance(start, datetime):
        start = start.date()
    is_timed = isinstance(start, datetime)
    kept = event.length if is_timed != event.all_day else DEFAULT_LENGTH * is_timed
    told = args.length or said.duration
    length = (told - DAY * (not is_timed) if told else kept) + (said.stretch or timedelta())
    end = said.end if said.end and not said.loose and isinstance(said.end, datetime) == is_timed else None
    timing = Timing(start, end or later(start, length), args.timezone or event.timezone)
    if args.given("recurrence") or said.recurrence:
        rule = args.recurrence or said.recurrence
    elif event.recurrence and not event.original_start:
        rule = when.move_rule(event.recurrence, event.local_start, timing.local_start)
    else:
        rule = None
    return _finished(clock, args, timing, rule)


def _moved(clock: Clock, said: When, start: Moment) -> Moment:
    if said.shift:
        if not isinstance(start, datetime) and said.shift % DAY:
            raise ask_time("start_time", "It lasts all day. What time should it start?")
        return shifted(start, said.shift)
    if said.loose and said.start:
        raise ask_time("start_time", f"When exactly, {_within(clock, said)}?")
    return said.start or start


def _is_whole_days(args: EventTiming, said: When, title: str) -> bool:
    if args.all_day or said.all_day or is_iso(args.start_time or ""):
        return True
    spans_days = bool(said.end and not said.loose) or (said.duration or timedelta()) >= DAY
    return spans_days or (bool(stems(title) & WHOLE_DAYS) and not said.loose and "parti" not in stems(title))


def _missing_time(clock: Clock, said: When, title: str) -> NeedsInput:
    options = [Option(label="You pick", args={"pick_time": True})]
    if said.start is None:
        return ask_time("start_time", f"When is “{title}”?", options)
    if not isinstance(said.start, datetime):
        options.append(Option(label="All day", args={"all_day": True}))
    if said.loose:
        return ask_time("start_time", f"When exactly is “{title}”, {_within(clock, said)}?", options)
    # The day is fixed now, as "tomorrow" may mean another one by the time of the answer.
    settled = {} if said.duration or said.recurrence else {"start_time": f"on {said.start.isoformat()}"}
    question = f"What time on {when.show(said.start, clock)} is “{title}”?"
    return ask_time("start_time", question, options, **settled)


def _within(clock: Clock, said: When) -> str:
    assert said.start
    return f"within {when.show_span(said.start, said.end or said.start, clock)}"


def _finished(clock: Clock, args: EventTiming, timing: Timing, rule: str | None) -> Timing:
    """Apply `end_time` and the repeat, and check that the parts agree."""
    if args.end_time:
        base = None if is_iso(args.end_time) else timing.start_time
        end = read_time(clock, "end_time", args.end_time, base=base).start
        timing = replace(timing, end_time=end or timing.end_time)
    try:
        check_span(timing.start_time, timing.end_time)
    except ValueError as error:
        raise InvalidInput(str(error)) from None
    if not rule or rule.lower() in NO_TIME:
        return timing
    rule = read_rule(clock, rule, timing.local_start)
    first = first_occurrence(rule, timing.local_start)
    return Timing(first, later(first, between(timing.start_time, timing.end_time)), timing.timezone, rule)
