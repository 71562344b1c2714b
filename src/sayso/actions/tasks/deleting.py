"""Deleting tasks, or some of their repeats."""

from dataclasses import replace
from typing import Annotated

from sayso.actions.action import Context, Effect, Outcome, Wording, action
from sayso.actions.arguments import MAX_TARGETS, Arguments, EveryMatch, NotForModels, Refers, Scope, Targets
from sayso.actions.deletion import AND_LATER, deletion
from sayso.actions.tasks.lists import ListName, list_called
from sayso.actions.tasks.subtasks import remove_tasks
from sayso.domain.errors import NotFound
from sayso.domain.moments import Window, instant
from sayso.domain.record import Change
from sayso.domain.tasks import OPEN, Task
from sayso.references import targets
from sayso.references.descriptions import Description
from sayso.references.matching import Match
from sayso.store import TaskFilter
from sayso.store.records import MAX_CANDIDATES


class DeleteTask(Arguments):
    task_id: Annotated[Targets, Refers("task")] = None
    list_name: ListName = None
    scope: Scope = None
    every_match: EveryMatch = False
    keep_subtasks: Annotated[bool, NotForModels()] = False


@action("tasks", Effect.DELETE, Wording("Deleted", "Delete"), target="task")
def delete_task(ctx: Context, args: DeleteTask) -> Outcome:
    """Delete a task, or take an item off a list."""
    matches = _to_delete(ctx, args)
    if any(match.since for match in matches):
        return _ending(ctx, matches)
    # "Today's walk" is one repeat, and the task goes on.
    names_a_day = isinstance(args.task_id, str) and _names_a_day(ctx, args.task_id, matches[0].record)
    once = args.scope == "occurrence" or (args.scope is None and names_a_day)
    if not (once and any(m.record.is_open and m.record.advanced(ctx.clock) for m in matches)):
        return _delete_whole(ctx, [match.record for match in matches], keep_subtasks=args.keep_subtasks)
    changes = [change for match in matches for change in _removal(ctx, match.record, once=once)]
    outcome = deletion(ctx, matches, changes, " (this time only)")
    return replace(outcome, resolved=outcome.resolved | {"scope": "occurrence"})


def _delete_whole(ctx: Context, named: list[Task], *, keep_subtasks: bool) -> Outcome:
    below = (
        [] if keep_subtasks else [step for task in named for step in ctx.data.tasks.descendants_of(task.id)]
    )
    tasks = list({task.id: task for task in (*named, *below)}.values())
    removal = remove_tasks(ctx, tasks)
    outcome = deletion(ctx, list(map(Match, tasks)), removal.changes)
    resolved = outcome.resolved | {"scope": None}
    if len(tasks) > MAX_TARGETS:  # too many to list in an argument
        resolved["task_id"] = [task.id for task in named]
    elif len(tasks) > 1:  # a yes covers those that were shown, and no subtask that is added meanwhile
        resolved["keep_subtasks"] = True
    return replace(outcome, text=outcome.text + removal.remark, resolved=resolved)


def _to_delete(ctx: Context, args: DeleteTask) -> list[Match]:
    list_name = args.list_name and list_called(ctx, args.list_name)
    if not list_name or isinstance(args.task_id, list):
        return targets.several(ctx, "task", args.task_id, every_match=args.every_match)
    described = Description.literal(args.task_id or "")
    on_list = ctx.data.tasks.by_urgency(TaskFilter(OPEN, list_name=list_name), MAX_CANDIDATES)
    if not described.words and args.task_id and not args.every_match:
        return [targets.one(ctx, "task", args.task_id)]
    fitting = [
        Match(task)
        for task in on_list
        if not described.words or described.fit(task) >= 1 or task.id == args.task_id
    ]
    if not fitting:
        what = f"“{args.task_id}” is not" if described.words else "there is nothing"
        raise NotFound(f"Not found: {what} on the {list_name} list.")
    if args.every_match:
        return fitting
    best = max(described.fit(match.record) for match in fitting)
    closest = [match for match in fitting if described.fit(match.record) == best]
    if len(closest) > 1:
        raise targets.which(ctx, "task", closest, "task_id")
    return closest


def _names_a_day(ctx: Context, description: str, task: Task) -> bool:
    """A day in its title, as in "Friday drinks", names the task and not one repeat."""
    has_time = Description.read(description, ctx.clock).time is not None
    return has_time and Description.literal(description).fit(task) < 1


def _ending(ctx: Context, matches: list[Match]) -> Outcome:
    """Each repeating task stops before its day, and is shown at the first repeat that goes."""
    zone, changes, shown = ctx.clock.zone, list[Change](), []
    for match in matches:
        task: Task = match.record
        rest = match.since and task.ended_before(match.since, zone)
        changes += [Change.replacing(task, rest)] if rest else _removal(ctx, task, once=False)
        going = task.due_in(Window.onward(instant(match.since, zone)), zone) if match.since else iter(())
        shown.append(replace(match, record=task.model_copy(update={"due_date": next(going, task.due_date)})))
    return deletion(ctx, shown, changes, AND_LATER)


def _removal(ctx: Context, task: Task, *, once: bool) -> list[Change]:
    if once and task.is_open and (advanced := task.advanced(ctx.clock)):
        return [Change.replacing(task, advanced)]
    return list(remove_tasks(ctx, [task]).changes)
