"""A record as new components."""

from zoneinfo import ZoneInfo

from sayso.domain.events import Event, Override
from sayso.domain.series.dates import added_dates, excluded_dates, needs_component, stated_rule
from sayso.domain.tasks import Task
from sayso.import_export.ical import alarms, events, todos
from sayso.import_export.ical.components import Component, Property, escape_text
from sayso.import_export.ical.times import stamp_property, time_property
from sayso.import_export.identity import uid_of

# These say who knows the record by what name, and since when, and nothing of the record itself.
BOOKKEEPING = ("UID", "DTSTAMP", "CREATED", "LAST-MODIFIED", "COMPLETED", "X-SAYSO-LINKED-TASK-ID")


def gist(record: Event | Task) -> object:
    """Equal for two records that would be written alike."""
    return {
        frozenset(
            found for part in (c, *c.children) for found in part.properties if found.name not in BOOKKEEPING
        )
        for c in compose(record)
    }


def compose(record: Event | Task) -> list[Component]:
    head = [
        Property.of("UID", escape_text(uid_of(record))),
        stamp_property("DTSTAMP", record.updated_at),
        stamp_property("CREATED", record.created_at),
        stamp_property("LAST-MODIFIED", record.updated_at),
    ]
    if isinstance(record, Task):
        return [alarms.write(Component("VTODO", [*head, *todos.properties(record)]), record.reminders)]
    needed = (override for override in record.overrides if needs_component(record, override))
    return [
        alarms.write(Component("VEVENT", [*head, *series_properties(record)]), record.reminders),
        *(_compose_exception(head, record, override) for override in needed),
    ]


def _compose_exception(head: list[Property], event: Event, override: Override) -> Component:
    properties = [*head, recurrence_id(event, override), *occurrence_properties(event, override)]
    return alarms.write(
        Component("VEVENT", properties), alarms.of_occurrence(event, event.overridden(override))
    )


def series_properties(event: Event) -> list[Property]:
    zone = ZoneInfo(event.timezone)
    return [
        *events.properties(event),
        *([Property.of("RRULE", rule)] if (rule := stated_rule(event)) else []),
        *(time_property("RDATE", moment, zone) for moment in added_dates(event)),
        *(time_property("EXDATE", moment, zone) for moment in excluded_dates(event)),
    ]


def occurrence_properties(event: Event, override: Override) -> list[Property]:
    return events.properties(event.overridden(override))


def recurrence_id(event: Event, override: Override) -> Property:
    return time_property("RECURRENCE-ID", override.original_start, ZoneInfo(event.timezone))
