"""The actions that change the calendar."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from sayso import when
from sayso.actions.action import Context, Effect, Outcome, Wording, action
from sayso.actions.arguments import (
    Arguments,
    Ask,
    EveryMatch,
    NotForModels,
    Refers,
    Scope,
    Target,
    Targets,
    Time,
    Urgency,
)
from sayso.actions.calendar.conflicts import refuse_overlap
from sayso.actions.calendar.offers import offers_invitation
from sayso.actions.calendar.series import NO_LATER_CHANGE
from sayso.actions.calendar.timing import EventTiming, Timing, changed_timing, new_timing
from sayso.actions.counted_times import takes_counted_time
from sayso.actions.deletion import AND_LATER, deletion
from sayso.actions.people.guests import name_guests
from sayso.actions.reminders.timing import TakesReminders, with_reminders
from sayso.domain.display import days_of, line
from sayso.domain.errors import InvalidInput, NotFound
from sayso.domain.events import Event
from sayso.domain.moments import Window, day_of, instant
from sayso.domain.receipts import NeedsInput, Option, Question
from sayso.domain.record import Change
from sayso.domain.tasks import priority_in
from sayso.domain.values import Line, Lines, Text, WebAddress
from sayso.references import targets
from sayso.references.matching import Match, from_day, search
from sayso.references.times import ask_time, read_time, this_weeks_too, window_of

TAKES_TIME = ("start_time", "end_time", "recurrence", "timezone", "busy")
Occurrence = Annotated[Time, Field(description="The day of the one occurrence that is meant")]


class EventDetails(TakesReminders, EventTiming):
    description: Annotated[Text | None, NotForModels()] = None
    location: Line | None = None
    join_url: Annotated[WebAddress | None, Field(description="The link by which to join it")] = None
    attendees: Lines | None = None
    busy: Annotated[bool, Field(description="False if it leaves the user free")] = True
    linked_task_id: Annotated[
        Line | None, Refers("task", is_target=False), Field(description="A task that this is time for")
    ] = None


class ScheduleEvent(EventDetails):
    title: Annotated[Line, Ask("What is the event?")]
    pick_time: Annotated[bool, Field(description="The user leaves the time to you")] = False
    priority: Annotated[Urgency | None, NotForModels()] = None


class EventChanges(EventDetails):
    title: Line | None = None
    add_attendees: Lines | None = None
    occurrence: Annotated[Occurrence, NotForModels()] = None
    scope: Scope = None


class UpdateEvent(EventChanges):
    event_id: Annotated[Target, Refers("event"), Ask("Which event?")]


class DeleteEvent(Arguments):
    event_id: Annotated[Targets, Refers("event")] = None
    occurrence: Annotated[Occurrence, NotForModels()] = None
    scope: Scope = None
    every_match: EveryMatch = False


@action("calendar", Effect.CREATE, Wording("Scheduled", "Schedule"), target="event")
@offers_invitation
@takes_counted_time("event", "start_time")
def schedule_event(ctx: Context, args: ScheduleEvent) -> Outcome:
    """Put a meeting, appointment or other event in the calendar. It checks for conflicts by itself."""
    priority = args.priority or priority_in(args.title) or "medium"
    timing = new_timing(ctx, args, args.title, pick_by=priority if args.pick_time else None)
    event = Event(title=args.title, **vars(timing), **_details(ctx, args))
    event = with_reminders(ctx, args, event, event)
    if not args.allow_overlap:
        refuse_overlap(ctx, event, "start_time", timing.as_movable_arguments())
    resolved = timing.as_arguments() | {"linked_task_id": event.linked_task_id}
    text = f"event {line(event, ctx.clock)}"
    return Outcome(
        text, event.as_json(), resolved, changes=[Change.adding(event)], mentions=[event.mention()]
    )


@action("calendar", Effect.CHANGE, Wording("Updated", "Update"), target="event")
@offers_invitation
@takes_counted_time("event", "start_time")
def update_event(ctx: Context, args: UpdateEvent) -> Outcome:
    """Move, lengthen, rename or otherwise change an event. Pass only what changes."""
    match = _part_to_update(ctx, args)
    old: Event = match.record
    part = match.occurrence or old
    target: dict[str, Any] = {"event_id": match.reference, "occurrence": None, "scope": None}
    if not args.model_fields_set - {*target, "allow_overlap"}:
        raise ask_time("start_time", f"When should “{part.title}” be?", **target)
    fields = _details(ctx, args) | {"title": args.title or part.title}
    if args.add_attendees:
        added = name_guests(ctx, "add_attendees", args.add_attendees)
        fields["attendees"] = list(dict.fromkeys([*fields.get("attendees", part.attendees), *added]))
    edited, resolved, movable = part.changed(**fields), target, target
    if args.names_a_time or args.timezone or args.given("recurrence"):
        timing = changed_timing(ctx.clock, args, part)
        edited, resolved = _retimed(edited, timing, ctx.clock.now), target | timing.as_arguments()
        movable = target | timing.as_movable_arguments()
    if not args.allow_overlap and _takes_other_time(part, edited):
        rest = old.with_occurrence(part, cancelled=True) if match.occurrence else None
        booking = edited.changed(recurrence=None) if rest else edited
        refuse_overlap(ctx, booking, "start_time", movable, rest)
    edited = with_reminders(ctx, args, part, edited)
    new = (
        old.with_occurrence(edited).changed(linked_task_id=edited.linked_task_id)
        if match.occurrence
        else edited
    )
    return Outcome(
        f"event {line(edited, ctx.clock)}{_remark(match)}",
        edited.as_json(),
        resolved,
        changes=[Change.replacing(old, new)],
        mentions=[new.mention(edited.original_start)],
    )


@action("calendar", Effect.DELETE, Wording("Deleted", "Delete"), target="event")
@offers_invitation
def delete_event(ctx: Context, args: DeleteEvent) -> Outcome:
    """Cancel an event, or one occurrence of a repeating one."""
    matches = targets.several(ctx, "event", args.event_id, every_match=args.every_match)
    if args.occurrence and (said := read_time(ctx.clock, "occurrence", args.occurrence)).onward:
        matches = [_from_day(ctx, match.record, said) for match in matches]
    elif args.scope == "series":
        matches = list({m.record.id: m if m.since else Match(m.record) for m in matches}.values())
    elif args.occurrence or args.scope or not (args.every_match or isinstance(args.event_id, list)):
        matches = [_part_to_delete(ctx, match, args) for match in matches]
    originals: dict[str, Event] = {match.record.id: match.record for match in matches}
    remaining = dict(originals)
    for match in matches:
        if (series := remaining.get(match.record.id)) and (rest := _without(ctx, series, match)):
            remaining[series.id] = rest
        else:
            remaining.pop(match.record.id, None)
    changes = [
        Change.replacing(old, remaining[old.id]) if old.id in remaining else Change.removing(old)
        for old in originals.values()
    ]
    return deletion(ctx, matches, changes, next(filter(None, map(_remark, matches)), ""))


def _without(ctx: Context, series: Event, match: Match) -> Event | None:
    if match.since:
        return series.ended_before(match.since, ctx.clock.zone)
    return match.occurrence and series.with_occurrence(match.occurrence, cancelled=True)


def _from_day(ctx: Context, event: Event, said: when.When) -> Match:
    day = day_of(said.start or ctx.clock.today, ctx.clock.zone)
    if match := from_day(ctx, event, day):
        return match
    raise NotFound(f"Not found: “{event.title}” does not take place from {when.show(day, ctx.clock)} on.")


def _details(ctx: Context, args: EventDetails) -> dict[str, Any]:
    empty: dict[str, Any] = {"description": "", "attendees": []}
    fields = args.given("location", "join_url", "busy", "linked_task_id")
    fields |= {name: value or empty[name] for name, value in args.given(*empty).items()}
    if args.attendees:
        fields["attendees"] = name_guests(ctx, "attendees", args.attendees)
    if args.linked_task_id:
        fields["linked_task_id"] = targets.one(ctx, "task", args.linked_task_id, "linked_task_id").record.id
    return fields


def _part_to_update(ctx: Context, args: UpdateEvent) -> Match:
    """Unless told, a move by description is of the next occurrence, and any other change is of the series."""
    match = targets.one(ctx, "event", args.event_id)
    series: Event = match.record
    if match.since:
        raise InvalidInput(NO_LATER_CHANGE)
    said = args.start_time and read_time(ctx.clock, "start_time", args.start_time, base=series.local_start)
    changes_repeat = bool(args.given("recurrence") or args.timezone or (said and said.recurrence))
    if args.occurrence and args.scope != "series":
        if series.recurrence and changes_repeat:
            raise InvalidInput("One occurrence has no repeat or zone of its own. Change the whole series.")
        return _on_day(ctx, series, args.occurrence)
    if not series.recurrence or args.scope == "series" or changes_repeat:
        return Match(series)
    moves_one = args.names_a_time and not search(ctx, "event", args.event_id).pointed_at
    if not match.occurrence and (args.scope == "occurrence" or moves_one):
        return Match(series, _upcoming(ctx, series))
    return match


def _part_to_delete(ctx: Context, match: Match, args: DeleteEvent) -> Match:
    series: Event = match.record
    if args.occurrence:
        return _on_day(ctx, series, args.occurrence)
    if not series.recurrence or match.occurrence:
        return match
    if args.scope == "occurrence":
        return Match(series, _upcoming(ctx, series))
    upcoming = series.next_occurrence(ctx.clock)
    if upcoming is None or search(ctx, "event", str(args.event_id or "event")).pointed_at:
        return match
    just_one = f"Just the next one, on {when.show(upcoming.start_time, ctx.clock)}"
    options = [
        Option(label=just_one, args={"event_id": Match(series, upcoming).reference}),
        Option(label="The whole series, all of them", args={"event_id": series.id, "scope": "series"}),
    ]
    question = f"“{series.title}” repeats. Which do you want to cancel?"
    raise NeedsInput(
        Question(question=question, argument="occurrence", expects="time", options=options),
        {"event_id": series.id},
    )


def _upcoming(ctx: Context, series: Event) -> Event:
    if upcoming := series.next_occurrence(ctx.clock):
        return upcoming
    raise NotFound(f"Not found: “{series.title}” has no occurrence still to come.")


def _on_day(ctx: Context, series: Event, words: str) -> Match:
    clock = ctx.clock
    said = read_time(clock, "occurrence", words)
    for time in this_weeks_too(words, said, clock):
        exact = series.occurrence_at(time.start) if time.start and series.recurrence else None
        if found := exact or _occurrence_in(series, window_of(time, clock), clock):
            return Match(series, found if series.recurrence else None)
    raise NotFound(
        f"Not found: “{series.title}” does not take place on {when.show(said.start or clock.today, clock)}."
    )


def _occurrence_in(series: Event, window: Window, clock: when.Clock) -> Event | None:
    """One that starts then, or else on that day, before one that only runs on into it."""
    days = Window.of(*days_of(window, clock), clock.zone)
    starting = (
        event
        for within in (window, days)
        for event in series.occurrences(within, clock.zone)
        if within.holds(instant(event.start_time, clock.zone))
    )
    return next(starting, None) or next(series.occurrences(days, clock.zone), None)


def _retimed(event: Event, timing: Timing, now: datetime) -> Event:
    if event.original_start:
        return event.changed(start_time=timing.start_time, end_time=timing.end_time)
    moved = event.changed(**vars(timing), overrides=[])
    return moved.with_overrides_of(event, now) if moved.recurrence else moved


def _takes_other_time(old: Event, new: Event) -> bool:
    return any(getattr(old, name) != getattr(new, name) for name in TAKES_TIME)


def _remark(match: Match) -> str:
    if match.since:
        return AND_LATER
    return " (this occurrence only)" if match.occurrence else ""
