"""VALARMs and reminders, in both directions. An alarm that is no reminder of Sayso's is left as it is."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, timedelta
from typing import Any

from icalendar.prop import vDuration

from sayso.domain.events import Event
from sayso.domain.reminders import MAX_REMINDERS, Reminder
from sayso.import_export.ical.components import Component, Property
from sayso.import_export.ical.times import Times, parse_duration, stamp_of

# An item with no alarm gets the profile's default, so "none" has to be said.
SILENT = Property.of("X-SAYSO-REMINDERS", "NONE")
RINGING = ("DISPLAY", "AUDIO", "")
MINUTE = timedelta(minutes=1)


def read(item: Component, times: Times) -> dict[str, Any]:
    """Its `reminders`, if it says anything about them."""
    alarms = [alarm for alarm in _alarms_of(item) if alarm.keyword("ACTION") != "NONE"]
    found = [_read_alarm(alarm, item, times) for alarm in alarms]
    reminders = list(dict.fromkeys(filter(None, found)))
    if None in found:
        times.remark("an alarm was not kept: Sayso takes those that ring at a set time, or before the item.")
    if len(reminders) > MAX_REMINDERS:
        times.remark(f"only its first {MAX_REMINDERS} alarms were kept.")
    is_silent = item.keyword(SILENT.name) == SILENT.value
    return {"reminders": reminders[:MAX_REMINDERS]} if reminders or is_silent else {}


def write(item: Component, reminders: list[Reminder] | None) -> Component:
    """Give a new item its alarms."""
    item.children += _compose_alarms(item, reminders or ())
    item.replace([SILENT.name], [SILENT] if reminders == [] else [])
    return item


def revise(item: Component, reminders: list[Reminder] | None, times: Times) -> bool:
    """Leave the item with just these reminders. Returns whether that changed it."""
    was = item.as_bytes()
    wanted = [_round_to_seconds(reminder) for reminder in reminders or ()]
    found = [(child, _read_alarm(child, item, times)) for child in item.children]
    present = {reminder for _, reminder in found}
    item.children = [child for child, reminder in found if reminder is None or reminder in wanted]
    item.children += _compose_alarms(item, (reminder for reminder in wanted if reminder not in present))
    if bool(item.first(SILENT.name)) != (reminders == []):
        item.replace([SILENT.name], [SILENT] if reminders == [] else [])
    return item.as_bytes() != was


def of_occurrence(series: Event, occurrence: Event) -> list[Reminder] | None:
    own = occurrence.reminders
    return _inherit(series.reminders) if own == series.reminders else own


def read_own(exception: Component, series: Component, times: Times) -> dict[str, Any]:
    """An occurrence's `reminders`, if it has other ones than its series."""
    own, shared = read(exception, times), read(series, times).get("reminders")
    if own and shared is not None and set(own["reminders"]) in (set(shared), set(_inherit(shared) or ())):
        return {}
    return own


def _inherit(reminders: list[Reminder] | None) -> list[Reminder] | None:
    """One at a set time rings once, and so belongs to the series alone."""
    return reminders and [reminder for reminder in reminders if reminder.at is None]


def _alarms_of(item: Component) -> Iterator[Component]:
    return (child for child in item.children if child.name == "VALARM")


def _read_alarm(alarm: Component, item: Component, times: Times) -> Reminder | None:
    trigger = alarm.first("TRIGGER")
    if alarm.name != "VALARM" or trigger is None or alarm.keyword("ACTION") not in RINGING:
        return None
    if alarm.first("PROXIMITY") or alarm.first("X-APPLE-PROXIMITY"):  # it rings at a place
        return None
    with suppress(ValueError, OverflowError):
        if at := stamp_of(alarm, "TRIGGER"):
            return Reminder(at=at)
        if _counts_as_sayso_does(trigger, item, times):
            return Reminder(minutes_before=-(parse_duration(trigger.value) // MINUTE))
    return None


def _counts_as_sayso_does(trigger: Property, item: Component, times: Times) -> bool:
    """From an event's start, or from a to-do's due time."""
    from_end = trigger.parameter("RELATED").upper() == "END"
    if item.name == "VEVENT":
        return not from_end
    start = times.one(item, "DTSTART")
    due = times.end(item, "DUE", start) or start
    return due is not None and (from_end or start in (None, due))


def _compose_alarms(item: Component, reminders: Iterable[Reminder]) -> list[Component]:
    shown = [Property.of("ACTION", "DISPLAY"), Property.of("DESCRIPTION", "Reminder")]
    triggers = (_compose_trigger(item, reminder) for reminder in reminders)
    return [Component("VALARM", [*shown, trigger]) for trigger in triggers if trigger]


def _compose_trigger(item: Component, reminder: Reminder) -> Property | None:
    if reminder.at:
        return Property.of("TRIGGER", f"{reminder.at.astimezone(UTC):%Y%m%dT%H%M%SZ}", {"VALUE": "DATE-TIME"})
    offset = vDuration(-MINUTE * (reminder.minutes_before or 0)).to_ical().decode()  # type: ignore[no-untyped-call]
    if item.name == "VEVENT":
        return Property.of("TRIGGER", offset)
    return Property.of("TRIGGER", offset, {"RELATED": "END"}) if item.first("DUE") else None


def _round_to_seconds(reminder: Reminder) -> Reminder:
    at = reminder.at
    return Reminder(at=at.astimezone(UTC).replace(microsecond=0)) if at else reminder
