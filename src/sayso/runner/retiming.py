"""Change a profile, and re-time what is stored to match it.

That is done in short transactions. An alarm of the user's own holds how far it has got, so that the scheduler
finishes the work if this process dies.
"""

import time
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sayso.domain.alarms import Alarm, plan_run, retime_alarm
from sayso.domain.record import Kind
from sayso.domain.relocation import follows_user, on_same_clock, relocate
from sayso.domain.routines import Routine
from sayso.domain.tasks import Task
from sayso.domain.users import Profile
from sayso.domain.values import new_id, utc_now
from sayso.store import Store, UserData

TIMING = {"timezone", "morning", "event_notice_minutes", "quiet_start", "quiet_end"}
BATCH = 50
PAUSE_SECONDS = 0.002
TAKEN_OVER_AFTER = timedelta(minutes=1)


def change_profile(store: Store, user_id: str, profile: Profile, now: datetime) -> None:
    with store.writing(user_id) as data:
        old = data.profile.get()
        data.profile.set(profile)
        if old.model_dump(include=TIMING) == profile.model_dump(include=TIMING):
            return
        unfinished = data.alarms.get(user_id)
        zones = {old.timezone, *(unfinished.memory["old_zones"] if unfinished else ())} - {profile.timezone}
        memory = {"old_zones": sorted(zones), "change": new_id(), "reached": ""}
        data.alarms.set(user_id, Alarm("profile", user_id, now + TAKEN_OVER_AFTER, memory=memory))
    finish_retiming(store, user_id, now)


def finish_retiming(store: Store, user_id: str, now: datetime) -> None:
    with store.reading(user_id) as data:
        if (begun := data.alarms.get(user_id)) is None:
            return
        records = [one for one in data.alarms.list_timed_by_profile(now) if one[1] > begun.memory["reached"]]
    for start in range(0, len(records) + 1, BATCH):
        batch = records[start : start + BATCH]
        with store.writing(user_id) as data:
            progress = data.alarms.get(user_id)
            if progress is None or progress.memory["change"] != begun.memory["change"]:
                return  # a later change has taken the work over
            profile = data.profile.get()
            for kind, record_id in batch:
                _retime(data, kind, record_id, profile, progress.memory["old_zones"], now)
            data.alarms.set(user_id, _advance(progress, batch[-1][1]) if len(batch) == BATCH else None)
        time.sleep(PAUSE_SECONDS)  # the lock keeps no queue, so others get their turn only in a gap


def _advance(progress: Alarm, record_id: str) -> Alarm:
    return replace(progress, at=utc_now() + TAKEN_OVER_AFTER, memory=progress.memory | {"reached": record_id})


def _retime(
    data: UserData, kind: Kind, record_id: str, profile: Profile, old_zones: list[str], now: datetime
) -> None:
    record = data.records(kind).get(record_id)
    if record is None:
        return
    if follows_user(record, old_zones):
        record = _relocate(data, record, profile.zone)
        if isinstance(record, Routine):
            _replan_routine(data, record, now)
    if not isinstance(record, Routine):
        pending = data.alarms.get(record_id)
        alarm = retime_alarm(record, profile, now, pending, data.reminders.last_of(record_id))
        if alarm != pending:
            data.alarms.set(record_id, alarm)


def _replan_routine(data: UserData, routine: Routine, now: datetime) -> None:
    """A run that is due already is not dropped."""
    pending = data.alarms.get(routine.id)
    if pending is None or pending.at > now:
        data.alarms.set(routine.id, plan_run(routine, now))


def _relocate(data: UserData, record: Task | Routine, zone: ZoneInfo) -> Task | Routine:
    """Its alarm and its open reminder go on meaning the same repeat."""
    old_zone, moved = ZoneInfo(record.timezone), relocate(record, zone)
    data.records(record.kind).put(moved)
    if (pending := data.alarms.get(record.id)) and pending.about:
        data.alarms.set(record.id, replace(pending, about=on_same_clock(pending.about, old_zone, zone)))
    if (last := data.reminders.last_of(record.id)) and last.due:
        data.reminders.put(last.changed(due=on_same_clock(last.due, old_zone, zone)))
    return moved
