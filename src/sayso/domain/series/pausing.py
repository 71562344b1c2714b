"""Pauses. To other calendars a pause is a run of cancelled occurrences, so it is stored as one."""

from collections.abc import Iterator
from datetime import tzinfo
from itertools import islice

from sayso.domain.errors import InvalidInput
from sayso.domain.events import Event, Override, Pause
from sayso.domain.moments import DAWN_OF_TIME, Window, instant
from sayso.when import Moment

MAX_PAUSED = 2000


def starting_in(series: Event, window: Window, zone: tzinfo) -> Iterator[Event]:
    return (e for e in series.occurrences(window, zone) if window.holds(instant(e.start_time, zone)))


def pause(series: Event, span: Pause, zone: tzinfo) -> Event:
    paused = list(islice(starting_in(series, Window.of(*span, zone), zone), MAX_PAUSED + 1))
    if len(paused) > MAX_PAUSED:
        raise InvalidInput(
            f"That would pass over more than {MAX_PAUSED:,} occurrences. Add a new series instead."
        )
    overrides = (series.override_for(occurrence, cancelled=True) for occurrence in paused)
    return series.with_overrides(override.model_copy(update={"pause": span}) for override in overrides)


def resume(series: Event, zone: tzinfo, since: Moment = DAWN_OF_TIME) -> Event:
    """Paused occurrences come back as they were. Those before `since` were missed, and stay cancelled."""

    def lift(override: Override) -> Override:
        is_missed = instant(override.start_time, zone) < instant(since, zone)
        return override.model_copy(update={"pause": None, "cancelled": is_missed})

    kept = []
    for override in series.overrides:
        if not override.pause:
            kept.append(override)
        elif not series.is_regular(lifted := lift(override)):
            kept.append(lifted)
    return series.changed(overrides=kept)
