"""What guests are told of an event."""

from dataclasses import replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from sayso import when
from sayso.domain.events import Event, Override
from sayso.domain.moments import instant
from sayso.domain.series.dates import needs_component
from sayso.when import Clock

TOLD = ("title", "description", "location", "join_url", "attendees")


def is_own(event: Event) -> bool:
    """Whether it was made in Sayso. One that came from a file or a calendar has its organiser there."""
    is_part_of_anothers = event.continued_by and event.source  # a part that is split off has no uid
    return not (event.uid or is_part_of_anothers)


def guests_of(event: Event) -> list[str]:
    """Of the series, and of any one occurrence."""
    own = (guest for override in event.overrides for guest in override.details.get("attendees", ()))
    return list(dict.fromkeys([*event.attendees, *own]))


def facts_of(event: Event) -> tuple[Any, ...]:
    """Equal for two versions between which a guest would see no difference, occurrences apart."""
    times = (instant(event.start_time), instant(event.end_time), event.all_day)
    return *times, event.recurrence, event.recurrence and event.timezone, *(getattr(event, n) for n in TOLD)


def show_time(event: Event, clock: Clock) -> str:
    """In the event's own zone and with its year, as the reader may be anywhere, and read it at any time."""
    neutral = _neutral_clock(event, clock)
    span = when.show_span(event.start_time, event.end_time, neutral)
    return f"{span} ({event.timezone})" if isinstance(event.start_time, datetime) else span


def describe(event: Event, clock: Clock) -> str:
    """All that its invitation says, in words."""
    neutral = _neutral_clock(event, clock)
    repeats = event.recurrence and not event.original_start
    facts = {
        "When": show_time(event, clock),
        "Repeats": when.describe_rule(event.recurrence, neutral) if event.recurrence and repeats else None,
        "Occurrence of": event.original_start and when.show(event.original_start, neutral),
        "Where": event.location,
        "Join": event.join_url,
    }
    lines = [event.title, *(f"{label}: {fact}" for label, fact in facts.items() if fact)]
    ordered = sorted(event.overrides, key=lambda override: instant(override.original_start))
    exceptions = filter(None, (_describe_exception(event, override, neutral) for override in ordered))
    return "\n\n".join(filter(None, ["\n".join([*lines, *exceptions]), event.description]))


def _describe_exception(series: Event, override: Override, clock: Clock) -> str | None:
    original, event = when.show(override.original_start, clock), series.overridden(override)
    if override.cancelled:
        return f"Not on {original}"
    span = when.show_span(event.start_time, event.end_time, clock)
    names = (name for name in TOLD if name != "attendees" and name in override.details)
    own = [getattr(event, name) or f"no {name.replace('_', ' ')}" for name in names]
    if not series.falls_on(override.original_start):
        return " · ".join([f"Also on {span}", *own])
    return " · ".join([f"For {original}: {span}", *own]) if needs_component(series, override) else None


def _neutral_clock(event: Event, clock: Clock) -> Clock:
    return replace(clock, now=datetime(1900, 1, 1, tzinfo=ZoneInfo(event.timezone)))
