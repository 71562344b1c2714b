"""Reminders and routines. An alarm is spent in the transaction that acts on it, so each goes off once."""

from dataclasses import replace
from datetime import datetime, timedelta

import structlog

from sayso.actions.registry import Registry
from sayso.actions.services import Services
from sayso.domain.alarms import is_late, plan_run
from sayso.domain.events import Event
from sayso.domain.plans import Step
from sayso.domain.routines import Routine
from sayso.domain.tasks import Task
from sayso.domain.users import Request
from sayso.domain.workflows import Workflow
from sayso.runner.retiming import finish_retiming
from sayso.runner.ringing import remind
from sayso.runner.steps import Steps, transaction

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
    if record_id == user_id:  # a change of their profile was left unfinished
        finish_retiming(services.store, user_id, now)
        return False
    with transaction(services, registry, Request(user, user.profile.clock(now)), attended=False) as steps:
        data = steps.ctx.data
        alarm = data.alarms.get(record_id)
        if alarm is None or alarm.at > now:
            return False
        match record := None if alarm.kind == "profile" else data.records(alarm.kind).get(record_id):
            case Routine():
                data.alarms.set(record_id, plan_run(record, now + timedelta(seconds=1)))
                _run(steps, record, now, late=is_late(alarm.at, now))
            case Task() | Event():
                remind(data, record, data.profile.get(), alarm, now)
            case _:
                data.alarms.set(record_id, None)
    return True


def _run(steps: Steps, routine: Routine, now: datetime, *, late: bool) -> None:
    user = steps.ctx.request.user
    request = Request(user, user.profile.clock(now, routine.timezone), routine.title)
    workflow = Workflow.begun_by(request, listed=False, unattended=True)
    planned = [Step.model_validate(step) for step in routine.steps]
    steps.begin(workflow.model_copy(update={"routine_id": routine.id, "late": late}), planned)
