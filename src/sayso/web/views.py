"""What each page shows, read from the store."""

from collections.abc import Mapping
from datetime import date, time
from itertools import groupby, islice
from typing import Any, get_args
from zoneinfo import available_timezones

from sayso.accounts import connecting
from sayso.actions.action import Context
from sayso.actions.automations import routines
from sayso.actions.calendar.agenda import on_day
from sayso.actions.calendar.conflicts import busy_in
from sayso.assistant import Core
from sayso.domain.errors import InvalidInput
from sayso.domain.moments import DAY, Window, day_of
from sayso.domain.receipts import Receipt
from sayso.domain.tasks import OPEN, Task
from sayso.domain.trust import APPROVALS_TO_EARN, ladder
from sayso.domain.values import check_year, from_iso
from sayso.domain.words import folded
from sayso.domain.workflows import Report
from sayso.store import TaskFilter
from sayso.web import sync_view
from sayso.web.week import Week, minute_of

Query = Mapping[str, str]
Shown = dict[str, Any]

SESSION = "web"
EXCHANGES = 30
MOST_ROWS = 300
USAGE_DAYS = 30
TASK_GROUPS = ("Overdue", "Today", "Upcoming", "Any time")
TASK_VIEWS = ("open", "today", "upcoming", "done")
# Arguments that say how a step runs, which are no part of the draft.
NOT_DRAFT = ("allow_overlap", "every_match", "scope", "pick_time", "all_day", "timezone", "metadata")


def home(core: Core, ctx: Context, query: Query) -> Shown:
    clock, data = ctx.clock, ctx.data
    past = data.history.page(SESSION, limit=EXCHANGES).items
    exchanges, shown = [], set()
    for turn in past:  # a receipt that a later answer moved on is shown there only
        receipts = [r for r in map(data.receipts.get, turn.receipt_ids) if r and r.id not in shown]
        shown |= set(turn.receipt_ids)
        exchanges.append((turn, [receipt for receipt in receipts if _is_news(receipt)]))
    today = on_day(ctx, clock.today, Window.of(clock.today, clock.today, clock.zone))
    late = (task for task in data.tasks.maybe_overdue(clock.now, MOST_ROWS) if task.is_overdue(clock))
    planned = {record.id for record in today}
    return {"exchanges": exchanges, "today": today, "overdue": [t for t in late if t.id not in planned][:10]}


def approvals(core: Core, ctx: Context, query: Query) -> Shown:
    receipts = ctx.data.receipts
    waiting = [
        r for s in ("pending_approval", "unknown", "drafted") for r in receipts.page(s, limit=MOST_ROWS).items
    ]
    outbound = [action.name for action in core.registry if action.area == "outbound"]
    return {
        "waiting": [(receipt, _draft_fields(receipt)) for receipt in waiting],
        "settled": [r for r in receipts.latest_of(outbound, limit=20) if r not in waiting],
    }


def tasks(core: Core, ctx: Context, query: Query) -> Shown:
    view = query.get("view") if query.get("view") in TASK_VIEWS else "open"
    wanted = TaskFilter(
        ("done",) if view == "done" else OPEN, list_name=query.get("list"), tag=query.get("tag")
    )
    words = folded(query.get("q", "")).split()
    found = ctx.data.tasks.by_urgency(wanted, None if words else 10 * MOST_ROWS)
    found = [task for task in found if all(word in folded(task.searchable) for word in words)]
    if view == "done":
        groups = [("Done", sorted(found, key=lambda task: task.updated_at, reverse=True)[:MOST_ROWS])]
    else:
        order = {"today": ("Overdue", "Today"), "upcoming": ("Upcoming",)}.get(str(view), TASK_GROUPS)
        placed = sorted(
            ((_group(ctx, task), task) for task in found), key=lambda pair: TASK_GROUPS.index(pair[0])
        )
        runs = groupby(placed, key=lambda pair: pair[0])
        groups = [(name, [task for _, task in run]) for name, run in runs if name in order]
    return {
        "view": view,
        "views": TASK_VIEWS,
        "groups": [(name, group[:MOST_ROWS], len(group)) for name, group in groups if group],
        "lists": ctx.data.tasks.list_names(),
        "editing": ctx.data.tasks.get(query.get("edit", "")),
    }


def calendar(core: Core, ctx: Context, query: Query) -> Shown:
    clock = ctx.clock
    day = day_of(_moment(query["week"]), clock.zone) if query.get("week") else clock.today
    monday = day - day.weekday() * DAY
    window = Window.of(monday, monday + 6 * DAY, clock.zone)
    events = islice(ctx.data.events.occurrences(window, clock.zone), 10 * MOST_ROWS)
    week = Week.laid_out(
        monday, busy_in(ctx, window), [event for event in events if event.all_day], clock.zone
    )
    editing = ctx.data.events.get(query.get("edit", ""))
    if editing and editing.recurrence and query.get("at"):
        editing = editing.occurrence_at(_moment(query["at"]))
    return {
        "week": week,
        "monday": monday,
        "earlier": monday - 7 * DAY,
        "later": monday + 7 * DAY,
        "hour_labels": [time(hour) for hour in week.hours],
        "minute_now": minute_of(clock.now, clock.zone),
        "editing": editing,
    }


def notes(core: Core, ctx: Context, query: Query) -> Shown:
    if words := query.get("q", "").strip():
        hits = core.services.notes.search(ctx.request.user_id, words, 30).hits
        found, more = [(hit.note, hit.excerpt) for hit in hits], None
    else:
        page = ctx.data.notes.page(limit=60, cursor=query.get("cursor"), newest_first=True)
        found, more = [(note, "") for note in page.items], page.next_cursor
    return {"notes": found, "more": more, "editing": ctx.data.notes.get(query.get("edit", ""))}


def activity(core: Core, ctx: Context, query: Query) -> Shown:
    data = ctx.data
    workflows = data.workflows.page(limit=20).items
    return {
        "workflows": [Report.of(one, data.receipts.of_workflow(one.workflow_id)) for one in workflows],
        "standing": [(one, routines.described(ctx, one)) for one in routines.everything(ctx)],
        "notifications": data.notifications.page(limit=15).items,
        "usage": data.history.usage_since(ctx.clock.now - USAGE_DAYS * DAY),
        "usage_days": USAGE_DAYS,
    }


def trust(core: Core, ctx: Context, query: Query) -> Shown:
    risks = {action.name: action.risk for action in core.registry.open_to(ctx.request.user)}
    log = ctx.data.trust.log(limit=30).items
    names = (*risks, *(entry.action for entry in log))
    return {
        "rungs": ladder(risks, ctx.data.trust.approvals()),
        # What follows a comma is a hint for models, such as "if named".
        "names": {name: core.registry[name].caption.partition(",")[0] for name in names},
        "needed": APPROVALS_TO_EARN,
        "log": log,
    }


def settings(core: Core, ctx: Context, query: Query) -> Shown:
    accounts = ctx.accounts
    return {
        "profile": ctx.request.user.profile,
        "zones": sorted(available_timezones()),
        "contacts": ctx.data.contacts.all(),
        "tokens": core.store.accounts.tokens_of(ctx.request.user),
        "connections": {
            name: connecting.standing(accounts, name) for name in get_args(connecting.ConnectionName)
        },
        "model": core.services.model,
        "planner": core.settings.planner,
        "sync": sync_view.shown(ctx),
    }


def _group(ctx: Context, task: Task) -> str:
    if task.due_date is None:
        return "Any time"
    day, today = day_of(task.due_date, ctx.clock.zone), ctx.clock.today
    return "Overdue" if day < today else "Today" if day == today else "Upcoming"


def _is_news(receipt: Receipt) -> bool:
    """A goal's bookkeeping, and steps that have not begun, belong on the activity page."""
    return (receipt.status != "waiting" or receipt.running) and not receipt.is_tracking


def _draft_fields(receipt: Receipt) -> dict[str, Any]:
    """What can be edited as text. The rest, and which records a step is about, is shown by its summary."""
    editable = {name: v for name, v in receipt.args.items() if isinstance(v, str) or _is_lines(v)}
    order = {"to": 0, "subject": 1, "title": 1, "body": 3, "content": 3}
    names = sorted(
        (n for n in editable if not n.endswith("_id") and n not in NOT_DRAFT), key=lambda n: order.get(n, 2)
    )
    return {name: editable[name] for name in names}


def _is_lines(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) and "\n" not in item for item in value)


def _moment(text: str) -> date:
    try:
        return check_year(from_iso(text))
    except ValueError:
        raise InvalidInput(f"“{text}” is not a date.") from None
