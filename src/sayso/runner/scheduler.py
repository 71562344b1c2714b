"""Reminders and routines. An alarm is spent in the transaction that acts on it, so each goes off once."""

from dataclasses import replace
from datetime import datetime, timedelta

import structlog

from sayso.actions.registry import Registry
from sayso.actions.services import Services
from sayso.domain.alarms import LATE_AFTER, Alarm, next_alarm
from sayso.domain.display import line
from sayso.domain.events import Event
from sayso.domain.moments import Window, instant
from sayso.domain.notifications import Notification
from sayso.domain.plans import Step
from sayso.domain.record import Record
from sayso.domain.routines import Routine
from sayso.domain.tasks import Task
from sayso.domain.users import Request
from sayso.domain.workflows import Workflow
from sayso.runner.notifying import notify
from sayso.runner.steps import Steps, transaction
from sayso.when import Clock

AFTER_A_FAULT = timedelta(minutes=10)

log = structlog.get_logger(__name__)


def ring(services: Services, registry: Registry, user_id: str, record_id: str, now: datetime) -> bool:
    """Whether this call set the alarm off. Another process may have been first."""
    try:
        return _ring(services, registry, user_id, record_id, now)
    except Exception:  # left due, it would stay ahead of everyone else's alarms
        log.exception("an alarm failed, and will be tried again", record=record_id)
        with services.store.writing(user_id) as data:
            if (alarm := data.alarms.get(record_id)) and alarm.at <= now:
                data.alarms.set(record_id, replace(alarm, at=now + AFTER_A_FAULT))
        return False


def _ring(services: Services, registry: Registry, user_id: str, record_id: str, now: datetime) -> bool:
    user = services.store.accounts.get(user_id)
    if user is None:
        return False
    with transaction(services, registry, Request(user, user.profile.clock(now)), attended=False) as steps:
        data = steps.ctx.data
        alarm = data.alarms.get(record_id)
        if alarm is None or alarm.at > now:
            return False
        record = data.records(alarm.kind).get(record_id)
        data.alarms.set(record_id, next_alarm(record, now, user.profile) if record else None)
        late = now - alarm.at > LATE_AFTER
        if isinstance(record, Routine):
            _run(steps, record, now, late=late)
        elif record:
            notify(data, _reminder(record, alarm, user.profile.clock(now, record.timezone), late=late))
    return True


def _run(steps: Steps, routine: Routine, now: datetime, *, late: bool) -> None:
    user = steps.ctx.request.user
    request = Request(user, user.profile.clock(now, routine.timezone), routine.title)
    workflow = Workflow.begun_by(request, listed=False, unattended=True)
    planned = [Step.model_validate(step) for step in routine.steps]
    steps.begin(workflow.model_copy(update={"routine_id": routine.id, "late": late}), planned)


def _reminder(record: Record, alarm: Alarm, clock: Clock, *, late: bool) -> Notification:
    shown = record
    if isinstance(record, Event):
        since = Window.onward(instant(alarm.about, clock.zone) if alarm.about else clock.now)
        shown = next(record.occurrences(since, clock.zone), record)
    elif isinstance(record, Task) and alarm.about:
        shown = record.model_copy(update={"due_date": alarm.about})
    # Shown as of when it was due, so that a reminder does not call its own task overdue.
    then = Clock(alarm.at.astimezone(clock.zone), clock.day_first, clock.hour24)
    return Notification(
        kind="reminder",
        title=f"Reminder: {shown.title}",
        text=line(shown, then),
        late=late,
        about=record.mention(),
    )
