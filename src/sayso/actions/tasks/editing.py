"""Adding, changing and completing tasks."""

from typing import Annotated, Any

from pydantic import Field

from sayso import when
from sayso.actions.action import Context, Effect, Outcome, Wording, action
from sayso.actions.arguments import (
    Arguments,
    Ask,
    NotForModels,
    NotInDrafts,
    QuotesMessage,
    Refers,
    Scope,
    Target,
    Urgency,
)
from sayso.actions.calendar.conflicts import refuse_overlap
from sayso.actions.calendar.series import NO_LATER_CHANGE
from sayso.actions.counted_times import takes_counted_time
from sayso.actions.reminders.timing import TakesReminders, with_reminders
from sayso.actions.tasks.lists import ListName, list_called
from sayso.actions.tasks.subtasks import ParentId, resolve_parent, restart_subtasks, update_relatives
from sayso.actions.tasks.timing import TIME_FIELDS, TaskTiming, time_fields
from sayso.domain.display import line
from sayso.domain.errors import InvalidInput, NotFound, WrongState
from sayso.domain.receipts import NeedsInput, Question
from sayso.domain.record import Change
from sayso.domain.tasks import Evidence, Status, Task, priority_in
from sayso.domain.values import Line, Metadata, Tags, Text
from sayso.references import targets

TaskId = Annotated[Target, Refers("task"), Ask("Which task?")]


class TaskDetails(TakesReminders, TaskTiming):
    description: Text | None = None
    priority: Urgency | None = None
    list_name: ListName = None
    parent_id: ParentId = None
    tags: Tags | None = None
    metadata: Annotated[Metadata | None, NotForModels()] = None
    status: Annotated[Status | None, NotForModels()] = None


class CreateTask(TaskDetails):
    title: Annotated[Line, Ask("What is the task?")]


class TaskChanges(TaskDetails):
    title: Line | None = None
    scope: Scope = None


class UpdateTask(TaskChanges):
    task_id: TaskId


class StartTask(Arguments):
    task_id: TaskId


class CompleteTask(StartTask):
    evidence: Annotated[
        Text | None, Field(description="The user's word that it is done"), QuotesMessage(), NotForModels()
    ] = None
    receipt_id: Annotated[
        Line | None, Field(description="The receipt of the step that did it"), NotForModels(), NotInDrafts()
    ] = None


@action("tasks", Effect.CREATE, Wording("Added", "Add"), target="task")
@takes_counted_time("task", "due_date")
def create_task(ctx: Context, args: CreateTask) -> Outcome:
    """Add a to-do, a reminder or an item on a list. It needs no time."""
    blank = Task(title=args.title, priority=priority_in(args.title) or "medium", timezone=ctx.clock.zone.key)
    task = _edited(ctx, blank, args, whole_series=True)
    return _saved(ctx, None, task, _resolved(task, args))


@action("tasks", Effect.CHANGE, Wording("Updated", "Update"), target="task")
@takes_counted_time("task", "due_date")
def update_task(ctx: Context, args: UpdateTask) -> Outcome:
    """Change a task: move it, rename it, or set its priority, list or tags."""
    match = targets.one(ctx, "task", args.task_id)
    old: Task = match.record
    if match.since:
        raise InvalidInput(NO_LATER_CHANGE)
    if not args.model_fields_set - {"task_id", "scope", "allow_overlap"}:
        question = Question(question=f"When should “{old.title}” be?", argument="due_date", expects="time")
        raise NeedsInput(question, {"task_id": old.task_id})
    task = _edited(ctx, old.changed(title=args.title or old.title), args, whole_series=args.scope == "series")
    once = task.recurrence and task.due_date not in (old.due_date, task.occurrence)
    resolved = {"task_id": task.task_id} | _resolved(task, args)
    return _saved(ctx, old, task, resolved, " (this time only)" if once else "")


@action("tasks", Effect.CHANGE, Wording("Started", "Start"), target="task")
def start_task(ctx: Context, args: StartTask) -> Outcome:
    """Mark a task as in progress."""
    old: Task = targets.one(ctx, "task", args.task_id).record
    task = old.started()
    return _saved(ctx, old, task, {"task_id": task.task_id})


@action("tasks", Effect.COMPLETE, Wording("Completed", "Complete"), target="task")
def complete_task(ctx: Context, args: CompleteTask) -> Outcome:
    """Mark a task as done, when the user says that it is."""
    old: Task = targets.finished(ctx, args.task_id).record
    task = old.completed(_evidence(ctx, args.evidence, args.receipt_id), ctx.clock)
    again = f". Next due {when.show(task.due_date, ctx.clock)}" if task.is_open and task.due_date else ""
    shown = old.changed(status="pending", due_date=None, recurrence=None)
    effects = restart_subtasks(ctx, old, task) if task.is_open else update_relatives(ctx, old, task)
    return Outcome(
        f"task {line(shown, ctx.clock)}{again}{effects.remark}",
        result=task.as_json(),
        resolved={"task_id": task.task_id},
        changes=[Change.replacing(old, task), *effects.changes],
        mentions=[task.mention()],
    )


def _edited(ctx: Context, task: Task, args: TaskDetails, *, whole_series: bool) -> Task:
    empty = {"description": "", "tags": [], "metadata": {}, "priority": "medium"}
    fields = {name: value or empty[name] for name, value in args.given(*empty).items()}
    if args.given("list_name"):
        fields["list_name"] = args.list_name and list_called(ctx, args.list_name)
    if args.given("parent_id"):
        fields["parent_id"] = args.parent_id and resolve_parent(ctx, task, args.parent_id)
    edited = task.changed(**fields, **time_fields(ctx.clock, args, task, whole_series=whole_series))
    edited = with_reminders(ctx, args, task, edited)
    if whole_series and task.recurrence and edited.is_overdue(ctx.clock) and not task.is_overdue(ctx.clock):
        edited = edited.advanced(ctx.clock) or edited  # its new hour has passed today
    if args.status == "done" and task.status != "done":
        edited = edited.completed(_evidence(ctx, None, None), ctx.clock)
    elif args.status == "in_progress":
        edited = edited.started()
    elif args.status in ("pending", "cancelled"):
        edited = edited.changed(status=args.status, evidence=None)
    takes_other_time = args.given(*TIME_FIELDS) and edited.extent() != task.extent()
    if (takes_other_time or not task.occupies_time) and not args.allow_overlap:
        # A repeating task that is moved once takes only that one new time.
        moved_once = task.recurrence and task.series_start == edited.series_start
        booking = edited.changed(recurrence=None) if moved_once else edited
        settled = _resolved(edited, args)
        if "recurrence" in settled and edited.series_start:
            settled["recurrence"] = when.loosen_rule(settled["recurrence"], edited.series_start)
        refuse_overlap(ctx, booking, "due_date", settled)
    return edited


def _resolved(task: Task, args: TaskDetails) -> dict[str, Any]:
    fields = task.as_json()
    names = [*TIME_FIELDS] if args.due_date or args.recurrence else []
    if isinstance(args, UpdateTask):
        names = [
            "task_id",
            *(name for name in names if name != "recurrence" or task.due_date == task.series_start),
        ]
    return {
        name: fields[name]
        for name in [*names, *args.given("priority", "list_name", "parent_id")]
        if fields[name]
    }


def _saved(ctx: Context, old: Task | None, task: Task, resolved: dict[str, Any], remark: str = "") -> Outcome:
    effects = update_relatives(ctx, old, task)
    changes = [Change.replacing(old, task) if old else Change.adding(task), *effects.changes]
    text = f"task {line(task, ctx.clock)}{remark}{effects.remark}"
    return Outcome(text, task.as_json(), resolved, changes=changes, mentions=[task.mention()])


def _evidence(ctx: Context, word: str | None, receipt_id: str | None) -> Evidence:
    now = ctx.clock.now
    if receipt_id is None:
        return Evidence(source="user", text=word or "Marked as done", at=now)
    receipt = ctx.data.receipts.get(receipt_id)
    if receipt is None:
        raise NotFound(f"Not found: there is no receipt {receipt_id}.")
    if receipt.status != "done":
        raise WrongState(
            f"That step is {receipt.status.replace('_', ' ')}, so it does not show that the task is done."
        )
    return Evidence(source="receipt", text=receipt.summary, receipt_id=receipt.id, at=now)
