"""How long a series runs: its last day, and its pauses."""

from datetime import date, datetime
from typing import Annotated, Any

from pydantic import Field

from sayso import when
from sayso.actions.arguments import Arguments, TimeWords
from sayso.domain.display import bounds, days_of, show_window
from sayso.domain.errors import InvalidInput
from sayso.domain.events import Event
from sayso.domain.moments import DAY, Window, day_of, instant
from sayso.domain.series.cutting import end_before, present_for
from sayso.domain.series.pausing import pause, resume, starting_in
from sayso.references.times import NO_TIME, ask_time, read_time
from sayso.when import Clock, Moment
from sayso.when.repeats.rule import ON_SET_DATES


class SeriesBounds(Arguments):
    repeat_until: Annotated[TimeWords | None, Field(description="A repeat's last day, or 'none'")] = None
    pause: Annotated[TimeWords | None, Field(description="When a repeat rests, or 'none' to resume")] = None

    @property
    def given_bounds(self) -> dict[str, str | None]:
        """With None for one that is lifted."""
        given = self.given("repeat_until", "pause")
        return {
            name: None if (words or "none").lower() in NO_TIME else words for name, words in given.items()
        }


def apply_bounds(clock: Clock, args: SeriesBounds, event: Event) -> tuple[Event, dict[str, Any]]:
    """The event with its last day and its pause, and those two arguments as ISO times."""
    given, resolved = args.given_bounds, dict[str, Any]()
    if not event.recurrence:
        if name := next(filter(given.get, given), None):
            raise InvalidInput(f"{name}: “{event.title}” does not repeat.")
        return event, resolved
    if words := given.get("repeat_until"):
        resolved["repeat_until"] = last = _read_last_day(clock, words, event)
        event = move_end(clock, "repeat_until", event, last + DAY)
    elif "repeat_until" in given:
        event = move_end(clock, "repeat_until", event, None)
    if words := given.get("pause"):
        window = _read_pause(clock, words)
        resolved["pause"] = " to ".join(moment.isoformat() for moment in bounds(window, clock))
        event = _pause_ahead(clock, event, window)
    elif "pause" in given:
        event = resume(event, clock.zone, present_for(event, clock))
    return event, resolved


def move_end(clock: Clock, argument: str, series: Event, limit: Moment | None) -> Event:
    """The series, running up to `limit` or for ever. Its past neither loses an occurrence nor gains one."""
    assert series.recurrence
    zone, present = clock.zone, instant(present_for(series, clock), clock.zone)
    lost = limit and series.first_from(limit, zone)
    if lost and instant(lost.start_time, zone) < present:
        raise InvalidInput(
            f"{argument}: “{series.title}” took place after that, on {when.show(lost.start_time, clock)}."
        )
    rule = series.recurrence if series.recurrence == ON_SET_DATES else when.remove_bounds(series.recurrence)
    endless = series.changed(recurrence=rule)
    moved = end_before(endless, limit, zone) if limit else endless
    if moved is None:
        raise InvalidInput(f"{argument}: the repeat would end before it starts.")
    ended = series.extent().end
    if series.all_day:
        ended = instant(ended.date(), zone)
    if ended >= present:
        return moved
    missed = (
        moved.override_for(one, cancelled=True) for one in starting_in(moved, Window(ended, present), zone)
    )
    return moved.with_overrides(missed)


def _read_last_day(clock: Clock, words: str, series: Event) -> date:
    said = read_time(clock, "repeat_until", words)
    if last := said.end or (not said.duration and said.start):
        return day_of(last, clock.zone)
    if not said.duration:
        raise ask_time("repeat_until", f"Until which day does “{series.title}” repeat?")
    return max(clock.today, day_of(series.start_time, clock.zone)) + max(said.duration, DAY) - DAY


def _read_pause(clock: Clock, words: str) -> Window:
    is_iso_interval = words.count("/") == 1 and words[:4].isdigit()
    said = read_time(clock, "pause", words.replace("/", " to ") if is_iso_interval else words)
    if said.onward or said.recurrence or not (said.start or said.duration):
        raise ask_time("pause", "From when to when is the pause?")
    start = said.start or clock.today
    if said.end:
        return Window.of(start, said.end, clock.zone)
    if said.deadline or (isinstance(start, datetime) and not said.duration):
        return Window.of(clock.today, start, clock.zone)
    if isinstance(start, datetime) and said.duration:
        return Window.of(start, start + said.duration)
    return Window.of(start, start + max(said.duration or DAY, DAY) - DAY, clock.zone)


def _pause_ahead(clock: Clock, series: Event, window: Window) -> Event:
    ahead = window.shared_with(Window.onward(instant(present_for(series, clock), clock.zone)))
    if not next(starting_in(resume(series, clock.zone), ahead, clock.zone), None):
        raise InvalidInput(f"pause: “{series.title}” has nothing to come in {show_window(window, clock)}.")
    return pause(series, days_of(ahead, clock) if series.all_day else (ahead.start, ahead.end), clock.zone)
