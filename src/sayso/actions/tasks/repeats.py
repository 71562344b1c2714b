"""The arguments of a repeating task: which of its repeats are meant, and its bound and pauses."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated

from pydantic import Field

from sayso import when
from sayso.actions.action import Context
from sayso.actions.arguments import Arguments, Scope, TimeWords
from sayso.domain import task_repeats
from sayso.domain.display import days_of
from sayso.domain.errors import InvalidInput
from sayso.domain.moments import DAY, day_of, instant
from sayso.domain.tasks import Pause, Repeat, RepeatFrom, Task
from sayso.references.matching import Match
from sayso.references.times import NO_TIME, WEEK, is_iso, read_time, window_of
from sayso.when import Clock, Moment

Occurrence = Annotated[TimeWords | None, Field(description="The day of the repeat that is meant")]
ONCE = " (this time only)"
REPEAT_OPTIONS = ("repeat_from", "repeat_until", "pause")


class WhichRepeats(Arguments):
    scope: Scope = None
    occurrence: Occurrence = None


class RepeatOptions(Arguments):
    repeat_from: Annotated[RepeatFrom | None, Field(description="What the next repeat is counted from")] = (
        None
    )
    repeat_until: Annotated[TimeWords | None, Field(description="The last day of its repeats, or 'none'")] = (
        None
    )
    pause: Annotated[TimeWords | None, Field(description="Days with no repeats, or 'none' to resume")] = None


@dataclass(frozen=True)
class Selection:
    """One repeat, or that one and those after it."""

    repeat: Repeat
    is_onward: bool


def select_repeats(clock: Clock, match: Match, args: WhichRepeats) -> Selection | None:
    """None where the whole task is meant, or nothing was said."""
    task: Task = match.record
    if match.since:
        repeats = (one for one in task.open_repeats() if day_of(one.due, clock.zone) >= match.since)
        first = next(repeats, None)
        return Selection(first, is_onward=True) if first else None
    if args.scope == "series" or not (args.scope or args.occurrence):
        return None
    repeat = task.present if task.is_open else None
    if args.occurrence:
        moment = read_occurrence(clock, task, args.occurrence)
        if not (repeat := task_repeats.find_repeat(task, moment, clock)):
            raise no_such_repeat(clock, task, moment)
    return Selection(repeat, is_onward=args.scope == "following") if repeat and task.recurrence else None


def read_occurrence(clock: Clock, task: Task, words: str, *, looking_back: bool = False) -> Moment:
    """A weekday is that of the present repeat, if it can be. Else it is the coming one, or the last."""
    readings = (read_time(clock, "occurrence", words, looking_back=back).start for back in (False, True))
    coming, past = readings
    if not (coming and past):
        raise InvalidInput(f"occurrence: “{words}” is not a day.")
    is_recent = day_of(past, clock.zone) >= clock.today - WEEK
    usual = past if is_recent and (looking_back or day_of(past, clock.zone) == clock.today) else coming
    present = (
        one for one in (past, coming) if task.due_date and task_repeats.is_at(task.due_date, one, clock)
    )
    return next(present, usual)


def no_such_repeat(clock: Clock, task: Task, moment: Moment) -> InvalidInput:
    if not task.recurrence:
        return InvalidInput(f"occurrence: “{task.title}” does not repeat.")
    return InvalidInput(f"occurrence: “{task.title}” has no open repeat on {when.show(moment, clock)}.")


def apply_repeat_options(ctx: Context, task: Task, args: RepeatOptions) -> Task:
    """A null or "none" takes an option back."""
    given = args.given(*REPEAT_OPTIONS)
    wanted = {
        name: words for name, words in given.items() if words and words.lower() not in (*NO_TIME, "due")
    }
    if not task.recurrence:
        if wanted:
            raise InvalidInput(f"{', '.join(wanted)}: “{task.title}” does not repeat. Give it a recurrence.")
        return task
    if "repeat_from" in given:
        task = task.changed(repeat_from=args.repeat_from or "due")
    if "repeat_until" in given:
        task = _bound(ctx.clock, task, wanted.get("repeat_until"))
    if "pause" in wanted:
        return _pause(ctx.clock, task, wanted["pause"])
    if "pause" in given:
        last = next(ctx.data.tasks.finished_repeats(task.id), None)
        return task_repeats.resume_repeats(task, last.occurrence if last else None, ctx.clock)
    return task


def _bound(clock: Clock, task: Task, words: str | None) -> Task:
    assert task.occurrence
    last = _read_days(clock, "repeat_until", words)[1] if words else None
    if last and instant(last + DAY, task.zone) <= instant(task.occurrence, task.zone):
        raise InvalidInput(
            f"repeat_until: that is before its next repeat, {when.show(task.occurrence, clock)}."
        )
    return task_repeats.bound_repeats(task, last)


def _pause(clock: Clock, task: Task, words: str) -> Task:
    first, last = _read_days(clock, "pause", words)
    if last < clock.today:
        raise InvalidInput("pause: those days have passed.")
    if paused := task_repeats.pause_repeats(task, Pause(first=first, last=last)):
        return paused
    raise InvalidInput(f"pause: “{task.title}” would have no repeat left. Delete it instead.")


def _read_days(clock: Clock, argument: str, words: str) -> tuple[date, date]:
    if all(map(is_iso, ends := words.split("/"))):
        words = " to ".join(ends)
    said = read_time(clock, argument, words)
    return days_of(window_of(replace(said, start=said.start or clock.today), clock), clock)
