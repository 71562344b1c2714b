"""Take a write back, by applying its changes in reverse."""

from sayso.actions.action import Context
from sayso.actions.calendar.offers import NOT_TOLD
from sayso.domain.errors import WrongState
from sayso.domain.mcp_servers import server_of
from sayso.domain.receipts import Receipt
from sayso.domain.record import Change
from sayso.runner import changes
from sayso.runner.gate import TRUST_REMARK
from sayso.store import UserData


def undo(ctx: Context, receipt: Receipt) -> Receipt:
    data = ctx.data
    if receipt.is_irreversible:
        server = server_of(receipt.action)
        reached = f"the MCP server “{server}”" if server else "other people"
        raise WrongState(f"That has reached {reached}, and cannot be taken back.")
    if not receipt.undoable:
        reason = "changed nothing" if receipt.status == "done" else f"is {receipt.status.replace('_', ' ')}"
        raise WrongState(f"There is nothing to undo: that step {reason}.")
    for change in reversed(receipt.changes):
        _check_untouched(data, change)
        changes.apply(ctx, _without_dead_link(data, change.inverse()))
    what, not_told, _offer = receipt.summary.partition(TRUST_REMARK)[0].partition(NOT_TOLD)
    return receipt.settled("undone", f"Undone: {what}{not_told}")


def _check_untouched(data: UserData, change: Change) -> None:
    """An undo must not take a later write down with it."""
    records = data.records(change.kind)
    written = change.after and records.model.model_validate(change.after)
    if records.get(change.id) != written or (change.kind == "task" and _would_break_links(data, change)):
        title = (change.after or change.before or {})["title"]
        raise WrongState(f"“{title}” has changed since. Undo the later change first.")


def _would_break_links(data: UserData, change: Change) -> bool:
    """Whether its undo would remove a task that others point at, or put a task under its own subtask."""
    if change.before is None:
        return bool(data.events.linked_to(change.id) or data.tasks.children_of(change.id))
    parent_id = change.before.get("parent_id")
    return bool(parent_id) and any(task.id == parent_id for task in data.tasks.descendants_of(change.id))


def _without_dead_link(data: UserData, change: Change) -> Change:
    link = "parent_id" if change.kind == "task" else "linked_task_id"
    task_id = change.after and change.after.get(link)
    if change.after and task_id and not data.tasks.get(str(task_id)):
        return change.model_copy(update={"after": change.after | {link: None}})
    return change
