"""Which part of an event is meant: one occurrence, this and the following, or all."""

from typing import Annotated

from pydantic import Field

from sayso import when
from sayso.actions.action import Context
from sayso.actions.arguments import NotForModels, Time
from sayso.domain.display import days_of
from sayso.domain.errors import NotFound
from sayso.domain.events import Event
from sayso.domain.moments import Window, day_of, instant
from sayso.domain.receipts import NeedsInput, Option, Question
from sayso.references.matching import Match, from_day
from sayso.references.times import ask_time, read_time, this_weeks_too, window_of

ONE_ONLY = " (this occurrence only)"

Occurrence = Annotated[Time, NotForModels(), Field(description="The day of the one occurrence that is meant")]


def find_part(ctx: Context, event: Event, words: str) -> Match:
    """The occurrence on that day, or all from a day on: "after March 20"."""
    clock = ctx.clock
    said = read_time(clock, "occurrence", words)
    if said.onward:
        day = day_of(said.start or clock.today, clock.zone)
        if match := from_day(ctx, event, day):
            return match
        raise NotFound(f"Not found: “{event.title}” does not take place from {when.show(day, clock)} on.")
    for time in this_weeks_too(words, said, clock):
        exact = event.occurrence_at(time.start) if time.start and event.recurrence else None
        if found := exact or _find_occurrence_in(event, window_of(time, clock), clock):
            return Match(event, found if event.recurrence else None)
    raise NotFound(
        f"Not found: “{event.title}” does not take place on {when.show(said.start or clock.today, clock)}."
    )


def find_upcoming(ctx: Context, series: Event) -> Match:
    if upcoming := series.next_occurrence(ctx.clock):
        return Match(series, upcoming)
    raise NotFound(f"Not found: “{series.title}” has no occurrence still to come.")


def ask_from_when(ctx: Context, series: Event) -> NeedsInput:
    upcoming = find_upcoming(ctx, series)
    label = f"From the next one, on {when.show(_start_of(upcoming), ctx.clock)}"
    option = Option(label=label, args={"event_id": upcoming.reference})
    return ask_time(
        "occurrence", f"From which occurrence of “{series.title}” on?", [option], event_id=series.id
    )


def ask_which_to_cancel(ctx: Context, upcoming: Match) -> NeedsInput:
    series: Event = upcoming.record
    just_one = f"Just the next one, on {when.show(_start_of(upcoming), ctx.clock)}"
    options = [
        Option(label=just_one, args={"event_id": upcoming.reference}),
        Option(label="The whole series, all of them", args={"event_id": series.id, "scope": "series"}),
    ]
    question = f"“{series.title}” repeats. Which do you want to cancel?"
    return NeedsInput(
        Question(question=question, argument="occurrence", expects="time", options=options),
        {"event_id": series.id},
    )


def _start_of(match: Match) -> when.Moment:
    assert match.occurrence
    return match.occurrence.start_time


def _find_occurrence_in(series: Event, window: Window, clock: when.Clock) -> Event | None:
    """One that starts then, or else on that day, before one that only runs on into it."""
    days = Window.of(*days_of(window, clock), clock.zone)
    starting = (
        event
        for within in (window, days)
        for event in series.occurrences(within, clock.zone)
        if within.holds(instant(event.start_time, clock.zone))
    )
    return next(starting, None) or next(series.occurrences(days, clock.zone), None)
