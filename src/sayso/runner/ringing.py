"""Deliver the reminders of a task or an event, and leave the last of them open."""

from dataclasses import replace
from datetime import datetime

from sayso.domain.alarms import Alarm, is_late, spend_alarm
from sayso.domain.display import line
from sayso.domain.events import Event
from sayso.domain.moments import Window
from sayso.domain.notifications import Notification
from sayso.domain.rings import Ring, find_occurrence, time_of
from sayso.domain.rung import RungReminder
from sayso.domain.tasks import Task
from sayso.domain.users import Profile
from sayso.domain.values import new_id
from sayso.runner.notifying import notify
from sayso.store import UserData


def remind(data: UserData, record: Task | Event, profile: Profile, alarm: Alarm, now: datetime) -> None:
    rings, following = spend_alarm(record, profile, alarm, now)
    data.alarms.set(record.id, following)
    for ring in rings:
        last = data.reminders.last_of(record.id)
        shown = _find_announced(record, profile, ring, last)
        # Shown as of when it was due, so that a reminder does not call its own task overdue.
        then = replace(profile.clock(now), now=ring.at.astimezone(profile.zone))
        notification = Notification(
            kind="reminder",
            title=f"Reminder: {shown.title}",
            text=line(shown.model_copy(update={"reminders": None}), then),
            late=is_late(ring.at, now),
            about=record.mention(time_of(shown) if isinstance(record, Task) and record.recurrence else None),
        )
        notify(data, notification)
        rung = RungReminder(
            reminder_id=last.id if last else new_id(),
            title=shown.title,
            task_id=record.id if isinstance(record, Task) else None,
            event_id=record.id if isinstance(record, Event) else None,
            at=ring.at,
            due=time_of(shown),
        )
        data.reminders.put(rung)


def _find_announced(
    record: Task | Event, profile: Profile, ring: Ring, last: RungReminder | None
) -> Task | Event:
    """A snooze is about the occurrence that was snoozed, and a set time about the one to come."""
    about = ring.about or (last.due if last and last.status == "snoozed" else None)
    if about and (occurrence := find_occurrence(record, about, profile.zone)):
        return occurrence
    if isinstance(record, Event):
        return next(record.occurrences(Window.onward(ring.at), profile.zone), record)
    return record
