"""Hold the calendar against the tasks: what work is left, and which blocks are to be made, moved or dropped."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest

from sayso.domain.availability import ANY_ZONE, Busy
from sayso.domain.events import Event
from sayso.domain.moments import DAWN_OF_TIME, Window, instant
from sayso.domain.planning.layout import NO_TIME, Job, subtract, total_length
from sayso.domain.planning.scheduler import Shortfall, schedule
from sayso.domain.planning.todos import Todo


@dataclass(frozen=True)
class Calendar:
    now: datetime
    period: Window
    hours: Sequence[Window]
    """The working hours in the period."""
    busy: Sequence[Busy]
    events: Sequence[Event]
    """Those that are linked to an open task, and every block that is still to come."""


@dataclass(frozen=True)
class Booking:
    task_id: str
    window: Window
    moves: Event | None
    """The block that goes there, unless it is a new one."""


@dataclass(frozen=True)
class Revision:
    bookings: list[Booking]
    dropped: list[Event]
    shortfalls: list[Shortfall]


def revise_plan(todos: Sequence[Todo], calendar: Calendar) -> Revision:
    coming = {e.id: e for e in calendar.events if e.is_block and instant(e.start_time) >= calendar.now}
    taken = [busy.window for busy in calendar.busy if busy.record.id not in coming]
    linked = defaultdict(list)
    for event in calendar.events:
        linked[event.linked_task_id].append(event)

    jobs, shortfalls, movable = [], [], {}
    chain_ends: dict[str, datetime] = {}
    for todo in todos:
        task, events = todo.task, [e for e in linked[todo.task.id] if _is_for_present_repeat(e, todo)]
        blocks = [coming.pop(event.id) for event in events if event.id in coming]
        movable[task.id] = [block for block in blocks if not _is_settled(block, todo, taken, calendar)]
        fixed = [event for event in events if event not in movable[task.id]]
        spent = [window for event in fixed for window in _find_time_spent(event, todo, calendar)]
        taken += [block.window(ANY_ZONE) for block in blocks if block not in movable[task.id]]
        earliest = max(todo.earliest, chain_ends.get(todo.chain, DAWN_OF_TIME))
        chain_ends[todo.chain] = max([earliest, *(window.end for window in spent)])
        left = NO_TIME if spent and not task.duration_minutes else task.length - total_length(spent)
        if todo.deadline <= calendar.now:
            shortfalls.append(Shortfall(task.id, max(left, NO_TIME), "overdue"))
        elif left <= NO_TIME and all(window.end <= calendar.now for window in spent):
            shortfalls.append(Shortfall(task.id, NO_TIME, "estimate_spent"))
        elif left > NO_TIME and (blocks or not task.recurrence or todo.deadline <= calendar.period.end):
            held = [block.window(ANY_ZONE) for block in movable[task.id]]
            waits = earliest == todo.earliest
            jobs.append(Job(task.id, left, todo.priority, earliest, todo.deadline, todo.chain, held, waits))

    planned = schedule(jobs, subtract(calendar.hours, taken), calendar.period)
    bookings, dropped = [], list(coming.values())  # what is left there has no task that needs it
    for task_id, blocks in movable.items():
        for block, window in _pair_changes(blocks, planned.blocks.get(task_id, [])):
            if window:
                bookings.append(Booking(task_id, window, block))
            elif block:
                dropped.append(block)
    return Revision(
        sorted(bookings, key=lambda booking: booking.window),
        sorted(dropped, key=lambda block: block.window(ANY_ZONE)),
        planned.shortfalls + shortfalls,
    )


def _is_for_present_repeat(event: Event, todo: Todo) -> bool:
    return event.placement is None or event.placement.repeat == todo.task.occurrence


def _is_settled(block: Event, todo: Todo, taken: Sequence[Window], calendar: Calendar) -> bool:
    """A block that the user put where it is, or that is outside the period, stays for as long as it can."""
    window = block.window(ANY_ZONE)
    if calendar.period.contains(window) and not block.is_moved_by_user:
        return False
    is_overlapped = window.overlaps(calendar.period) and any(map(window.overlaps, taken))
    return todo.earliest <= window.start and window.end <= todo.deadline and not is_overlapped


def _find_time_spent(event: Event, todo: Todo, calendar: Calendar) -> Iterator[Window]:
    """The time that it gives to the task. Of a series, or for a repeating task, only what is ahead is known to."""
    repeats = event.recurrence or (todo.task.recurrence and not event.is_block)
    start = calendar.now if repeats else DAWN_OF_TIME
    end = min(todo.deadline, calendar.period.end) if event.recurrence else todo.deadline
    return (
        one.window(ANY_ZONE) for one in event.occurrences(Window(start, end), ANY_ZONE) if not one.all_day
    )


def _pair_changes(
    blocks: Sequence[Event], windows: Sequence[Window]
) -> Iterator[tuple[Event | None, Window | None]]:
    """A task's blocks that do not stay as they are, each with its new time."""
    wanted, leaving = list(windows), []
    for block in sorted(blocks, key=lambda block: block.window(ANY_ZONE)):
        window = block.window(ANY_ZONE)
        if place := next((place for place in wanted if place.start == window.start), None):
            wanted.remove(place)
            if place != window:
                yield block, place
        else:
            leaving.append(block)
    yield from zip_longest(leaving, wanted)
