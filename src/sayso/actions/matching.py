"""Find the records that a description may mean, and say how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, islice
from typing import Any

from sayso.actions.action import Context
from sayso.actions.descriptions import Description
from sayso.actions.times import coming_days, window_of
from sayso.domain.events import Event
from sayso.domain.moments import Window, day_of, instant
from sayso.domain.record import Kind, Mention, Record
from sayso.domain.tasks import OPEN, Task
from sayso.domain.words import words_of
from sayso.store import TaskFilter
from sayso.store.records import MAX_CANDIDATES
from sayso.when import Moment, When

RECENT_RECEIPTS = 100
PARTIAL_FIT = 0.5
POINTING_WORDS = {"it", "that", "this", "them", "those", "these", "they", "both"}


@dataclass(frozen=True)
class Match:
    record: Any
    occurrence: Event | None = None
    """Set when one occurrence of a repeating event is meant."""

    @property
    def shown(self) -> Record:
        return self.occurrence or self.record

    @property
    def reference(self) -> str:
        """Names exactly this, whatever is stored or said later."""
        start = self.occurrence and self.occurrence.original_start
        return f"{self.record.id}@{start.isoformat()}" if start else str(self.record.id)


@dataclass(frozen=True)
class Matches:
    found: Sequence[Match] = ()
    certain: bool = True
    """False when they are only the nearest things to what was said."""
    pointed_at: bool = False
    """Named by id or by reference to the conversation, not by their words."""
    fit: float = 1
    also: Sequence[Match] = ()
    """Further ones that have every word, which "all" takes too."""

    @property
    def is_firm(self) -> bool:
        return self.certain and bool(self.found)


def search(ctx: Context, kind: Kind, text: str) -> Matches:
    if named := _by_id(ctx, kind, text):
        return Matches([named], pointed_at=True)
    described, literal = Description.read(text, ctx.clock), Description.literal(text)
    if described.words and described != literal and (titled := _by_words(ctx, kind, literal)).is_firm:
        return titled
    if described.time:
        matches = _fitting(described, _at_time(ctx, kind, described.time))
    elif described.words:
        matches = _by_words(ctx, kind, described)
    else:
        return _from_conversation(ctx, kind, text, described)
    if described.position is None or not matches.certain:
        return matches
    ordered = sorted([*matches.found, *matches.also], key=lambda match: _start(match.shown))
    return Matches([_next_of(ctx, match) for match in _at(ordered, described.position)])


def recent_mentions(ctx: Context) -> list[list[Mention]]:
    """What each recent request of this conversation showed, latest first."""
    session = ctx.request.session_id
    receipts = ctx.data.receipts.latest_in(session, RECENT_RECEIPTS) if session else []
    requests = (list(group) for _, group in groupby(receipts, key=lambda receipt: receipt.workflow_id))
    shown = (
        [mention for receipt in reversed(request) for mention in receipt.mentions] for request in requests
    )
    return [list(dict.fromkeys(mentions)) for mentions in shown if mentions]


def everything(ctx: Context, kind: Kind) -> list[Match]:
    """All that is current: open tasks, events to come, notes."""
    if kind == "task":
        return [Match(task) for task in ctx.data.tasks.by_urgency(TaskFilter(OPEN), MAX_CANDIDATES)]
    records = ctx.data.records(kind).resembling([])
    return sorted((Match(r) for r in records if is_current(ctx, r)), key=lambda match: _start(match.shown))


def _by_id(ctx: Context, kind: Kind, text: str) -> Match | None:
    name, _, start = text.partition("@")
    record = next(filter(None, map(ctx.data.records(kind).get, words_of(name))), None)
    if not (start and isinstance(record, Event)):
        return record and Match(record)
    try:
        return _loaded(ctx, Mention.model_validate({"kind": kind, "id": record.id, "occurrence": start}))
    except ValueError:
        return None


def _by_words(ctx: Context, kind: Kind, described: Description) -> Matches:
    """Current records come first; a finished or past one counts only when none of those has every word."""
    words = described.words or described.generic
    records = ctx.data.records(kind).resembling(words)
    current = ctx.data.tasks.described(words, TaskFilter(OPEN)) if kind == "task" else records
    first = _fitting(described, [Match(record) for record in current if is_current(ctx, record)])
    if first.is_firm:
        return first
    second = _fitting(described, [Match(record) for record in records if not is_current(ctx, record)])
    return second if second.is_firm else first


def _fitting(described: Description, pool: Sequence[Match]) -> Matches:
    fits = [(described.fit(match.shown), match) for match in pool]
    best = max((fit for fit, _ in fits), default=0)
    if described.time and not described.words:
        # "My meetings tomorrow" are all of them, whatever their titles.
        return Matches(pool)
    if best < PARTIAL_FIT:
        return Matches()
    found = [match for fit, match in fits if fit == best]
    return Matches(found, certain=best >= 1, fit=best, also=[match for fit, match in fits if 1 <= fit < best])


def _at_time(ctx: Context, kind: Kind, time: When) -> list[Match]:
    clock = ctx.clock
    exact = time.start if time.has_time and not time.end and isinstance(time.start, datetime) else None
    if exact is None:
        return _within(ctx, kind, window_of(time, clock))

    def is_then(match: Match) -> bool:
        start = _start(match.shown).astimezone(clock.zone)
        return (start.hour % 12, start.minute) == (exact.hour % 12, exact.minute)

    day = exact.date() if time.has_date else clock.today
    that_day = list(filter(is_then, _within(ctx, kind, Window.of(day, day, clock.zone))))
    # "My 4pm" is today's, or failing that this week's.
    return (
        that_day
        if that_day or time.has_date
        else list(filter(is_then, _within(ctx, kind, coming_days(clock, 7))))
    )


def _within(ctx: Context, kind: Kind, window: Window) -> list[Match]:
    zone = ctx.clock.zone
    if kind == "note":
        return [Match(note) for note in ctx.data.notes.written_in(window, MAX_CANDIDATES)]
    if kind == "task":
        tasks = (task for task in ctx.data.tasks.touching(window) if task.is_open)
        return [Match(task) for task in tasks if next(task.due_in(window, zone), None) == task.due_date]
    events = islice(ctx.data.events.occurrences(window, zone), MAX_CANDIDATES)
    return [Match(ctx.data.events.get(e.event_id), e) if e.original_start else Match(e) for e in events]


def _from_conversation(ctx: Context, kind: Kind, text: str, described: Description) -> Matches:
    """For a description with no words of its own: "it", "that task", "the second one", "my next meeting"."""
    said, recent = set(words_of(text)), recent_mentions(ctx)
    if kind == "event" and "next" in said:
        upcoming = _within(ctx, kind, coming_days(ctx.clock, 366))
        return Matches([match for match in upcoming if _start(match.shown) >= instant(ctx.clock.now)][:1])
    if described.position is not None:
        if listed := next((mentions for mentions in recent if len(mentions) > 1), None):
            return _mentioned(ctx, kind, _at(listed, described.position))
        latest = [Match(record) for record in ctx.data.records(kind).resembling([])[:1]]
        return Matches(
            latest if described.position < 0 else _at(everything(ctx, kind), described.position), False
        )
    if not said & POINTING_WORDS and (titled := _by_words(ctx, kind, described)).found:
        return titled
    # A bare "it" is what was last shown. "That task" may reach back past other things.
    for mentions in recent if described.generic else recent[:1]:
        if (matches := _mentioned(ctx, kind, mentions)).found:
            return matches
    return Matches(everything(ctx, kind), certain=False, fit=0)


def _mentioned(ctx: Context, kind: Kind, mentions: Sequence[Mention]) -> Matches:
    loaded = (_loaded(ctx, mention) for mention in mentions if mention.kind == kind)
    return Matches(list(filter(None, loaded)), pointed_at=True)


def _loaded(ctx: Context, mention: Mention) -> Match | None:
    record = ctx.data.records(mention.kind).get(mention.id)
    if not (isinstance(record, Event) and record.recurrence and mention.occurrence):
        return Match(record) if record else None
    occurrence = record.occurrence_at(mention.occurrence)
    return Match(record, occurrence) if occurrence else None


def _next_of(ctx: Context, match: Match) -> Match:
    """Of a series, "the next standup" means one occurrence."""
    if match.occurrence or not (isinstance(match.record, Event) and match.record.recurrence):
        return match
    return Match(match.record, match.record.next_occurrence(ctx.clock))


def _at(items: Sequence[Any], position: int) -> list[Any]:
    return [items[position]] if -len(items) <= position < len(items) else []


def is_current(ctx: Context, record: Record) -> bool:
    if isinstance(record, Event):
        return day_of(record.extent().end, ctx.clock.zone) >= ctx.clock.today
    return record.is_open if isinstance(record, Task) else True


def _start(record: Record) -> datetime:
    start: Moment | None = getattr(record, "start_time", None) or getattr(record, "due_date", None)
    return instant(start or record.created_at)
