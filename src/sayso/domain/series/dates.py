"""A series' overrides as iCalendar tells them: dates added, dates left out, and occurrences that differ."""

from collections.abc import Iterator

from sayso.domain.events import Event, Override
from sayso.domain.moments import instant
from sayso.when import Moment
from sayso.when.repeats.rule import ON_SET_DATES


def stated_rule(event: Event) -> str | None:
    """A series on set dates needs none."""
    needs_no_rule = event.recurrence == ON_SET_DATES and (added_dates(event) or excluded_dates(event))
    return None if needs_no_rule else event.recurrence


def needs_component(event: Event, override: Override) -> bool:
    """An EXDATE or an RDATE says all that there is to say of the others."""
    return not (override.cancelled or event.is_alike(override))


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
