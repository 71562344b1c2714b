"""Apply a change to a record, and keep that record's alarm in step with it."""

from sayso.actions.action import Context
from sayso.domain.alarms import first_alarm, moves_alarm
from sayso.domain.record import Change


def apply(ctx: Context, change: Change) -> None:
    record = ctx.data.apply(change)
    if change.kind != "note" and moves_alarm(change):
        alarm = first_alarm(record, ctx.clock.now, ctx.request.user.profile) if record else None
        ctx.data.alarms.set(change.id, alarm)
