"""Which open tasks need time, by when, and in which order."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from itertools import groupby, takewhile

from sayso.domain.events import Event
from sayso.domain.moments import DAWN_OF_TIME, END_OF_TIME, Window, instant
from sayso.domain.tasks import PRIORITIES, Priority, Task
from sayso.when import Clock


@dataclass(frozen=True)
class Todo:
    """A task with the deadline and priority that its parents and its later steps give it."""

    task: Task
    earliest: datetime
    """When the event that it follows up is over."""
    deadline: datetime
    priority: Priority
    chain: str
    """The id of its topmost parent, or its own."""


def list_todos(
    open_tasks: Sequence[Task], parent_ids: Collection[str], followed: Mapping[str, Event], clock: Clock
) -> list[Todo]:
    """The steps of one parent come together, in the order in which they are to be done."""
    by_id = {task.id: task for task in open_tasks}
    lineages = [trace_lineage(task, by_id) for task in open_tasks if task.id not in parent_ids]
    lineages.sort(key=lambda lineage: [(task.created_at, task.id) for task in lineage])
    todos = filter(_needs_time, (_make_todo(lineage, followed, clock) for lineage in lineages))
    chains = (list(steps) for _, steps in groupby(todos, key=lambda todo: todo.chain))
    return [todo for steps in chains for todo in _order_steps(steps, clock.now)]


def find_deadline(lineage: Sequence[Task], zone: tzinfo) -> datetime:
    """The first of a task's and its parents'. A whole day lasts to its end."""
    dues = (task.due_date for task in lineage if task.due_date and task.due_kind != "reminder")
    return min((Window.of(due, due, zone).end for due in dues), default=END_OF_TIME)


def find_earliest(lineage: Sequence[Task], followed: Mapping[str, Event], clock: Clock) -> datetime:
    """The end of the events, given by id, that a task and its parents follow up."""
    events = ((followed.get(task.after_event_id or ""), task) for task in lineage)
    return max((_find_end(event, task, clock) for event, task in events if event), default=DAWN_OF_TIME)


def trace_lineage(task: Task, by_id: Mapping[str, Task]) -> list[Task]:
    """From the topmost parent down to the task. An imported file may have made a circle of parents."""
    lineage = [task]
    while (parent := by_id.get(lineage[0].parent_id or "")) and parent not in lineage:
        lineage.insert(0, parent)
    return lineage


def _find_end(event: Event, follow_up: Task, clock: Clock) -> datetime:
    """A follow-up does not name its occurrence. None can be later than the last before it is due."""
    zone = clock.zone
    if not event.recurrence:
        return event.window(zone).end
    due = Window.of(follow_up.due_date, follow_up.due_date, zone).end if follow_up.due_date else DAWN_OF_TIME
    ends = (one.window(zone).end for one in event.occurrences(Window.onward(clock.now), zone))
    return max(takewhile(lambda end: end <= due, ends), default=DAWN_OF_TIME)


def _make_todo(lineage: Sequence[Task], followed: Mapping[str, Event], clock: Clock) -> Todo:
    priority = min((task.priority for task in lineage), key=PRIORITIES.index)
    earliest, deadline = find_earliest(lineage, followed, clock), find_deadline(lineage, clock.zone)
    return Todo(lineage[-1], earliest, deadline, priority, lineage[0].id)


def _needs_time(todo: Todo) -> bool:
    task = todo.task
    is_list_item = task.list_name and not task.duration_minutes and todo.deadline == END_OF_TIME
    return not (task.due_kind == "reminder" or task.occupies_time or is_list_item)


def _order_steps(steps: list[Todo], now: datetime) -> list[Todo]:
    """Their own dates outrank their order. A step is as pressing as any that waits for it."""
    following = END_OF_TIME
    for index, step in reversed(list(enumerate(steps))):
        if step.task.due_date is None:
            steps[index] = replace(step, deadline=min(step.deadline, following))
        elif step.deadline > instant(now):
            following = step.deadline
    steps.sort(key=lambda step: step.deadline)
    for index in reversed(range(len(steps) - 1)):
        priority = min(steps[index].priority, steps[index + 1].priority, key=PRIORITIES.index)
        steps[index] = replace(steps[index], priority=priority)
    return steps
