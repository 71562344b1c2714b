"""From the arguments that say when to remind, to a record's reminders."""

from datetime import datetime, timedelta
from typing import Annotated, Self, TypeVar

from pydantic import Field, model_validator

from sayso.actions.arguments import Arguments, NotForModels, NotInDrafts, TimeWords
from sayso.domain.display import has_passed
from sayso.domain.errors import InvalidInput
from sayso.domain.events import Event
from sayso.domain.moments import Window
from sayso.domain.reminders import MAX_MINUTES_BEFORE, MAX_REMINDERS, MinutesBefore, Reminder, check_one_time
from sayso.domain.tasks import Task
from sayso.domain.values import Value
from sayso.references.scope import Scope
from sayso.references.times import is_iso, read_time
from sayso.when import Clock, Moment

Remindable = TypeVar("Remindable", Task, Event)
MINUTE = timedelta(minutes=1)


class GivenReminder(Value):
    minutes_before: MinutesBefore | None = None
    at: TimeWords | None = Field(default=None, description="ISO 8601, or words")

    @model_validator(mode="after")
    def _check_one_time(self) -> Self:
        check_one_time(self.minutes_before, self.at)
        return self


class TakesReminders(Arguments):
    reminders: Annotated[
        Annotated[list[GivenReminder], Field(max_length=MAX_REMINDERS)] | None,
        Field(description="Null for the profile's default, and empty for none"),
        NotForModels(),
        NotInDrafts(),
    ] = None


def with_reminders(scope: Scope, args: TakesReminders, old: Task | Event, new: Remindable) -> Remindable:
    """`new` with the reminders that were given, or else with its own, as they are after its move from `old`."""
    if not args.given("reminders"):
        reminders = new.reminders and [_follow_move(scope.clock, one, old, new) for one in new.reminders]
    elif args.reminders is None:
        reminders = None
    else:
        reminders = list(dict.fromkeys(_read_given(scope, one) for one in args.reminders))
        if any(one.at is None and one not in (old.reminders or ()) for one in reminders):
            require_date(new, "reminders")
    return new.model_copy(update={"reminders": reminders})


def read_reminder(scope: Scope, argument: str, words: str) -> Reminder:
    """A length ("an hour", "2 days before") is a distance, and anything else a set time."""
    said = read_time(scope.clock, argument, words)
    if said.recurrence:
        raise InvalidInput(f"{argument}: a reminder repeats with its task or event, and not by itself")
    if said.start is None:
        distance = said.duration or -(said.shift or MINUTE)
        if not timedelta() <= distance <= MAX_MINUTES_BEFORE * MINUTE:
            raise InvalidInput(f"{argument}: give a time, or a distance of up to a year before")
        return Reminder(minutes_before=distance // MINUTE)
    at = said.usual or said.start
    if not isinstance(at, datetime):
        at = datetime.combine(at, scope.request.user.profile.morning, scope.clock.zone)
    return Reminder(at=at)


def require_date(record: Task | Event, argument: str) -> None:
    if time_of(record) is None:
        raise InvalidInput(
            f"{argument}: “{record.title}” has no date to count from. Give it one, or give a time to ring at."
        )


def time_of(record: Task | Event) -> Moment | None:
    return record.due_date if isinstance(record, Task) else record.start_time


def _read_given(scope: Scope, given: GivenReminder) -> Reminder:
    if given.at is None:
        return Reminder(minutes_before=given.minutes_before)
    reminder = read_reminder(scope, "reminders", given.at)
    if reminder.at and has_passed(reminder.at, scope.clock) and not is_iso(given.at):
        raise InvalidInput(f"reminders: “{given.at}” has passed")
    return reminder


def _follow_move(clock: Clock, reminder: Reminder, old: Task | Event, new: Task | Event) -> Reminder:
    """A set time stays, unless that makes it useless: it has passed, or it would now come too late."""
    before, after = time_of(old), time_of(new)
    if not (reminder.at and before and after) or new.recurrence:
        return reminder
    was, will_be = Window.of(before, before, clock.zone), Window.of(after, after, clock.zone)
    if reminder.at > clock.now and not will_be.end < reminder.at <= was.end:
        return reminder
    zone = clock.zone  # the times of one zone add and subtract by the wall clock
    return Reminder(
        at=reminder.at.astimezone(zone) + (will_be.start.astimezone(zone) - was.start.astimezone(zone))
    )
