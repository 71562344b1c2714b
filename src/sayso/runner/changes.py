"""Apply a change to a record, and keep that record's alarm and open reminder in step with it."""

from sayso.actions.action import Context
from sayso.domain.alarms import Alarm, plan_alarm, plan_run
from sayso.domain.events import Event
from sayso.domain.moments import instant
from sayso.domain.record import Change
from sayso.domain.routines import Routine, Watch
from sayso.domain.rung import RungReminder
from sayso.domain.tasks import Task


def apply(ctx: Context, change: Change) -> None:
    data, now, profile = ctx.data, ctx.clock.now, ctx.request.user.profile
    match record := data.apply(change):
        case Task() | Event():
            last = _settle(ctx, data.reminders.last_of(record.id), record)
            pending = data.alarms.get(record.id) if change.before else None
            data.alarms.set(record.id, plan_alarm(record, profile, now, pending, last))
        case Routine():
            data.alarms.set(record.id, plan_run(record, now))
        case Watch():
            data.alarms.set(record.id, Alarm(record.kind, record.id, instant(now)))
        case RungReminder(about=about):
            _settle(ctx, record, data.records(about.kind).get(about.id))
        case None:
            data.alarms.set(change.id, None)
            _settle(ctx, data.reminders.last_of(change.id), None)


def _settle(ctx: Context, rung: RungReminder | None, record: Task | Event | None) -> RungReminder | None:
    if rung and (settled := rung.in_step_with(record, ctx.request.user.profile.zone)) != rung:
        ctx.data.reminders.put(settled)
    return rung
