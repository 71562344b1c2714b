"""The time and date, here or elsewhere."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

from pydantic import Field

from sayso import when
from sayso.actions.action import Context, Effect, Outcome, action
from sayso.actions.arguments import Arguments, Time
from sayso.domain.errors import NotFound
from sayso.domain.values import Line
from sayso.references.times import read_time


class CurrentTime(Arguments):
    place: Annotated[Line | None, Field(description="A city, country or zone")] = None
    date: Annotated[Time, Field(description="Another day or time than now, in the user's own words")] = None


@action("lookup", Effect.READ)
def current_time(ctx: Context, args: CurrentTime) -> Outcome:
    """Tell the time and date, here or in another place, or which day a date falls on."""
    zone = when.find_zone(args.place) if args.place else ctx.clock.zone
    if zone is None:
        raise NotFound(f"I do not know the time zone of “{args.place}”. Try a large city near it.")
    said = read_time(ctx.clock, "date", args.date) if args.date else when.When()
    asks_for_now = said.start is None or (args.place and said.start == ctx.clock.today)
    moment = ctx.clock.now if asks_for_now or said.start is None else said.start
    if not isinstance(moment, datetime):
        day = f"{moment:%A}, {moment:%B} {moment.day}, {moment.year}"
        away = (moment - ctx.clock.today).days
        distance = f", {abs(away):,} days {'from today' if away > 0 else 'ago'}" if abs(away) > 1 else ""
        return Outcome(f"That is {day}{distance}.", {"time": moment.isoformat(), "timezone": zone.key})
    there = replace(ctx.clock, now=moment.astimezone(zone))
    shown = f"{when.show_time(there.now, there)} on {when.show(there.today, there)}"
    return Outcome(
        f"{'It' if asks_for_now else 'That'} is {shown} in {args.place or zone.key} ({there.now.tzname()}).",
        {"time": there.now.isoformat(), "timezone": zone.key},
    )
