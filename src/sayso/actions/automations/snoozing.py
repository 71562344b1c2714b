"""Putting a reminder off."""

from datetime import datetime, timedelta
from typing import Annotated

from sayso import when
from sayso.actions.action import Context, Effect, Outcome, Wording, action
from sayso.actions.arguments import Arguments, NotForModels, Refers, Target, Time
from sayso.domain.errors import NotFound
from sayso.domain.events import Event
from sayso.domain.moments import later
from sayso.domain.record import Change
from sayso.domain.tasks import Task
from sayso.domain.values import short
from sayso.references import targets
from sayso.references.descriptions import Description
from sayso.references.times import read_time, refuse_past

SNOOZE = timedelta(minutes=10)


class Snooze(Arguments):
    until: Time = None
    task_id: Annotated[Target | None, Refers("task"), NotForModels()] = None


@action("tasks", Effect.CHANGE, Wording("Snoozed", "Snooze"), target="task")
def snooze(ctx: Context, args: Snooze) -> Outcome:
    """Repeat the last reminder later."""
    clock, old = ctx.clock, _to_snooze(ctx, args.task_id)
    said = read_time(clock, "until", args.until) if args.until else when.When()
    wait = said.duration or said.shift or SNOOZE
    until = (said.usual or said.start) if said.start and not said.duration else later(clock.now, wait)
    if not isinstance(until, datetime):
        until = datetime.combine(until, ctx.request.user.profile.morning, clock.zone)
    refuse_past(clock, "until", args.until or "", until)
    new = old.changed(snoozed_until=until)
    return Outcome(
        f"“{new.title}” until {when.show(until, clock)} [{short(new.id)}]",
        new.as_json(),
        {"task_id": new.id, "until": until},
        changes=[Change.replacing(old, new)],
        mentions=[new.mention()],
    )


def _to_snooze(ctx: Context, named: str | None) -> Task | Event:
    if named and (event := ctx.data.events.get(named)):
        return event
    if named and Description.literal(named).words:
        task: Task = targets.one(ctx, "task", named).record
        return task
    reminder = ctx.data.notifications.latest_reminder()
    record = reminder and reminder.about and ctx.data.records(reminder.about.kind).get(reminder.about.id)
    if isinstance(record, Event) or (isinstance(record, Task) and record.is_open):
        return record
    raise NotFound("Not found: there is no reminder to snooze.")
