"""The actions on tasks."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from sayso import when
from sayso.actions import anchors, targets
from sayso.actions.action import Context, Outcome, Wording, action
from sayso.actions.arguments import (
    Arguments,
    Ask,
    EveryMatch,
    NotForModels,
    Scope,
    Target,
    Targets,
    Time,
    Urgency,
)
from sayso.actions.conflicts import refuse_overlap
from sayso.actions.deleting import AND_LATER, deletion
from sayso.actions.descriptions import Description
from sayso.actions.display import MAX_LINES, line, listing, show_window
from sayso.actions.matching import Match
from sayso.actions.series_moves import NO_LATER_CHANGE
from sayso.actions.task_timing import TIME_FIELDS, TaskTiming, time_fields
from sayso.actions.times import read_window
from sayso.domain.errors import InvalidInput, NotFound, WrongState
from sayso.domain.moments import Window, instant
from sayso.domain.receipts import NeedsInput, Question
from sayso.domain.record import Change
from sayso.domain.tasks import OPEN, PRIORITIES, Evidence, Status, Task, priority_in
from sayso.domain.values import Line, Metadata, Name, Tags, Text
from sayso.domain.words import counted, stems
from sayso.store import TaskFilter
from sayso.store.records import MAX_CANDIDATES

TaskId = Annotated[Target, Ask("Which task?")]
ListName = Annotated[Name | None, Field(description="A named list, such as 'shopping'")]
SAME_LIST = {"groceri": "shop"}
WORDS_FOR_ANY_LIST = {"list", "task", "todo", "remind", "thing", "item"}


class TaskDetails(TaskTiming):
    description: Text | None = None
    priority: Urgency | None = None
    list_name: ListName = None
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
    evidence: Annotated[Text | None, Field(description="The user's word that it is done"), NotForModels()] = (
        None
    )
    receipt_id: Annotated[
        Line | None, Field(description="The receipt of the step that did it"), NotForModels()
    ] = None


class DeleteTask(Arguments):
    task_id: Targets = None
    list_name: ListName = None
    scope: Scope = None
    every_match: EveryMatch = False


class ListTasks(Arguments):
    status: Literal["open", "overdue", "all"] | Status = "open"
    due_date: Annotated[Time, Field(description="When they are due, or when done ones were done")] = None
    list_name: ListName = None
    tag: Name | None = None
    priority: Urgency | None = None
    query: Line | None = None


@action("tasks", "local", Wording("Added", "Add"))
@anchors.counted("task")
def create_task(ctx: Context, args: CreateTask) -> Outcome:
    """Add a to-do, a reminder or an item on a list. It needs no time."""
    blank = Task(title=args.title, priority=priority_in(args.title) or "medium", timezone=ctx.clock.zone.key)
    task = _edited(ctx, blank, args, whole_series=True)
    return _saved(ctx, task, Change.adding(task), _resolved(task, args))


@action("tasks", "local", Wording("Updated", "Update"))
@anchors.counted("task")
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
    return _saved(ctx, task, Change.replacing(old, task), resolved, " (this time only)" if once else "")


@action("tasks", "local", Wording("Started", "Start"))
def start_task(ctx: Context, args: StartTask) -> Outcome:
    """Mark a task as in progress."""
    old: Task = targets.one(ctx, "task", args.task_id).record
    task = old.started()
    return _saved(ctx, task, Change.replacing(old, task), {"task_id": task.task_id})


@action("tasks", "local", Wording("Completed", "Complete"))
def complete_task(ctx: Context, args: CompleteTask) -> Outcome:
    """Mark a task as done, when the user says that it is."""
    old: Task = targets.finished(ctx, args.task_id).record
    task = old.completed(_evidence(ctx, args.evidence, args.receipt_id), ctx.clock)
    again = f". Next due {when.show(task.due_date, ctx.clock)}" if task.is_open and task.due_date else ""
    shown = old.changed(status="pending", due_date=None, recurrence=None)
    return Outcome(
        f"task {line(shown, ctx.clock)}{again}",
        result=task.as_json(),
        resolved={"task_id": task.task_id},
        changes=[Change.replacing(old, task)],
        mentions=[task.mention()],
    )


@action("tasks", "local", Wording("Deleted", "Delete"))
def delete_task(ctx: Context, args: DeleteTask) -> Outcome:
    """Delete a task, or take an item off a list."""
    matches = _to_delete(ctx, args)
    if any(match.since for match in matches):
        return _ending(ctx, matches)
    # "Today's walk" is one repeat, and the task goes on.
    names_a_day = isinstance(args.task_id, str) and _names_a_day(ctx, args.task_id, matches[0].record)
    once = args.scope == "occurrence" or (args.scope is None and names_a_day)
    changes = [change for match in matches for change in _removal(ctx, match.record, once=once)]
    goes_on = any(change.kind == "task" and change.after for change in changes)
    outcome = deletion(ctx, matches, changes, " (this time only)" if goes_on else "")
    return replace(outcome, resolved=outcome.resolved | {"scope": "occurrence" if goes_on else None})


@action("tasks", "read")
def list_tasks(ctx: Context, args: ListTasks) -> Outcome:
    """Show tasks, reminders or a named list."""
    clock = ctx.clock
    statuses: dict[str, Any] = {"open": OPEN, "overdue": OPEN, "all": ()}
    is_done = args.status == "done"
    if is_done and args.due_date:  # a repeating task that was done then is open again
        statuses["done"] = ()
    wanted = TaskFilter(
        statuses=statuses.get(args.status, (args.status,)),
        # Asking for the important ones includes those that are more so.
        priorities=PRIORITIES[:2] if args.priority == "high" else list(filter(None, [args.priority])),
        list_name=args.list_name and list_called(ctx, args.list_name),
        tag=args.tag,
    )
    window = read_window(clock, "due_date", args.due_date, looking_back=is_done) if args.due_date else None
    if window or args.query or args.status == "overdue":
        tasks = _narrowed(ctx, ctx.data.tasks.by_urgency(wanted), args, window)
        if not tasks and args.query and "status" not in args.model_fields_set:  # "did I pay the rent?"
            tasks = _narrowed(
                ctx, ctx.data.tasks.by_urgency(replace(wanted, statuses=("done",))), args, window
            )
        total = len(tasks)
    else:
        tasks, total = ctx.data.tasks.by_urgency(wanted, MAX_LINES), ctx.data.tasks.count(wanted)
    tasks = tasks[:MAX_LINES]
    qualities = [
        None if args.status in ("open", "all") else args.status.replace("_", " "),
        wanted.list_name and f"on the {wanted.list_name} list",
        args.tag and f"tagged {args.tag}",
        args.priority and f"of {args.priority} priority",
        args.query and f"matching “{args.query}”",
        f"{'during' if is_done else 'due'} {show_window(window, clock)}" if window else None,
    ]
    heading = " ".join(filter(None, [counted(total, "task") if total else "No tasks", *qualities]))
    return Outcome(
        listing(f"{heading}:", [line(task, clock) for task in tasks], total) if total else f"{heading}.",
        result={"items": [task.as_json() for task in tasks], "count": total},
        mentions=[task.mention() for task in tasks],
    )


def list_called(ctx: Context, name: str) -> str | None:
    """The list that a name means: "Groceries" is the "grocery" list, and "my to-do list" is no named list."""

    def essence(words: str) -> set[str]:
        return {SAME_LIST.get(word, word) for word in stems(words) - WORDS_FOR_ANY_LIST}

    if not essence(name):
        return None
    known = (existing for existing in ctx.data.tasks.list_names() if essence(existing) == essence(name))
    return next(known, name.lower().removesuffix(" list"))


def _edited(ctx: Context, task: Task, args: TaskDetails, *, whole_series: bool) -> Task:
    empty = {"description": "", "tags": [], "metadata": {}, "priority": "medium"}
    fields = {name: value or empty[name] for name, value in args.given(*empty).items()}
    if args.given("list_name"):
        fields["list_name"] = args.list_name and list_called(ctx, args.list_name)
    edited = task.changed(**fields, **time_fields(ctx.clock, args, task, whole_series=whole_series))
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
    return {name: fields[name] for name in [*names, *args.given("priority", "list_name")] if fields[name]}


def _saved(ctx: Context, task: Task, change: Change, resolved: dict[str, Any], remark: str = "") -> Outcome:
    text = f"task {line(task, ctx.clock)}{remark}"
    return Outcome(text, task.as_json(), resolved, changes=[change], mentions=[task.mention()])


def _evidence(ctx: Context, word: str | None, receipt_id: str | None) -> Evidence:
    now = ctx.clock.now
    if receipt_id is None:
        # The message comes first: a model's account of what the user said is not their own word.
        return Evidence(source="user", text=ctx.request.message or word or "Marked as done", at=now)
    receipt = ctx.data.receipts.get(receipt_id)
    if receipt is None:
        raise NotFound(f"Not found: there is no receipt {receipt_id}.")
    if receipt.status != "done":
        raise WrongState(
            f"That step is {receipt.status.replace('_', ' ')}, so it does not show that the task is done."
        )
    return Evidence(source="receipt", text=receipt.summary, receipt_id=receipt.id, at=now)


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
    linked = ctx.data.events.linked_to(task.id)
    return [*(Change.replacing(e, e.changed(linked_task_id=None)) for e in linked), Change.removing(task)]


def _narrowed(ctx: Context, tasks: list[Task], args: ListTasks, window: Window | None) -> list[Task]:
    """The filters that need the user's zone or the words. A repeat is shown at its time in the window."""
    if args.status == "overdue":
        tasks = [task for task in tasks if task.is_overdue(ctx.clock)]
    if args.query and (described := Description.literal(args.query)).words:
        tasks = [task for task in tasks if described.finds(task)]
    if window is None:
        return tasks
    if args.status == "done":
        return [task for task in tasks if task.evidence and window.holds(instant(task.evidence.at))]
    due = [(next(task.due_in(window, ctx.clock.zone), None), task) for task in tasks]
    inside = sorted(
        ((instant(at, ctx.clock.zone), at, task) for at, task in due if at), key=lambda row: row[0]
    )
    return [task.model_copy(update={"due_date": at}) for _, at, task in inside]
