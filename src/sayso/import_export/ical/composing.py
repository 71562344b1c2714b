"""A record as new components."""

from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from sayso.domain.events import Event, Override
from sayso.domain.moments import between, instant
from sayso.domain.tasks import Task
from sayso.import_export.ical import events, todos
from sayso.import_export.ical.components import Component, Property, escape_text
from sayso.import_export.ical.times import stamp_property, time_property
from sayso.import_export.identity import uid_of
from sayso.when import Moment
from sayso.when.repeats.rule import ON_SET_DATES

# These say who knows the record by what name, and since when, and nothing of the record itself.
BOOKKEEPING = ("UID", "DTSTAMP", "CREATED", "LAST-MODIFIED", "COMPLETED", "X-SAYSO-LINKED-TASK-ID")


def gist(record: Event | Task) -> object:
    """Equal for two records that would be written alike."""
    return {
        frozenset(found for found in c.properties if found.name not in BOOKKEEPING) for c in compose(record)
    }


def compose(record: Event | Task) -> list[Component]:
    head = [
        Property.of("UID", escape_text(uid_of(record))),
        stamp_property("DTSTAMP", record.updated_at),
        stamp_property("CREATED", record.created_at),
        stamp_property("LAST-MODIFIED", record.updated_at),
    ]
    if isinstance(record, Task):
        return [Component("VTODO", [*head, *todos.properties(record)])]
    exceptions = (
        Component(
            "VEVENT", [*head, recurrence_id(record, override), *occurrence_properties(record, override)]
        )
        for override in record.overrides
        if needs_component(record, override)
    )
    return [Component("VEVENT", [*head, *series_properties(record)]), *exceptions]


def series_properties(event: Event) -> list[Property]:
    zone = ZoneInfo(event.timezone)
    added, excluded = added_dates(event), excluded_dates(event)
    needs_no_rule = event.recurrence == ON_SET_DATES and (added or excluded)
    return [
        *events.properties(event),
        *([Property.of("RRULE", event.recurrence)] if event.recurrence and not needs_no_rule else []),
        *(time_property("RDATE", moment, zone) for moment in added),
        *(time_property("EXDATE", moment, zone) for moment in excluded),
    ]


def occurrence_properties(event: Event, override: Override) -> list[Property]:
    return events.properties(event.overridden(override))


def recurrence_id(event: Event, override: Override) -> Property:
    return time_property("RECURRENCE-ID", override.original_start, ZoneInfo(event.timezone))


def needs_component(event: Event, override: Override) -> bool:
    """An EXDATE or an RDATE says all that there is to say of the others."""
    is_in_place = instant(override.start_time) == instant(override.original_start)
    is_alike = isinstance(override.start_time, datetime) != event.all_day and not override.details
    is_as_long = between(override.start_time, override.end_time) == event.length
    return not override.cancelled and not (is_in_place and is_alike and is_as_long)


def added_dates(event: Event) -> list[Moment]:
    kept = (override.original_start for override in event.overrides if not override.cancelled)
    return [
        start for start in kept if instant(start) != instant(event.start_time) and not event.falls_on(start)
    ]


def excluded_dates(event: Event) -> list[Moment]:
    return [
        *_unwanted_start(event),
        *(override.original_start for override in event.overrides if override.cancelled),
    ]


def _unwanted_start(event: Event) -> Iterator[Moment]:
    """To other programs the start is an occurrence even where the rule passes it by."""
    is_overridden = any(instant(o.original_start) == instant(event.start_time) for o in event.overrides)
    if event.recurrence and not is_overridden and not event.falls_on(event.start_time):
        yield event.start_time
