"""/sync. Remotes are added under /connections."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from pydantic import Field

from sayso.actions.action import Context
from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit
from sayso.domain.paging import Page
from sayso.domain.sync import Conflict, Remote
from sayso.domain.values import Line, Value
from sayso.sync import conflicts, remotes
from sayso.sync.remotes import Report, Status

router = access.router("sync", "/sync")


class Which(Value, Body):
    remote: Line | None = Field(default=None, description="A name or an id. All, unless given")


class Decision(Value, Body):
    decision: Literal["keep", "delete"] = Field(description="What is kept is sent again")


@router.post("")
def sync_now(core: Sayso, caller: Caller, body: Which | None = None) -> Page[Report]:
    """Answers when it is done. A remote that failed has a `problem`, and does not stop the others."""
    return Page(items=core.syncer.run_now(caller.user, body.remote if body else None))


@router.get("/remotes/")
def list_remotes(core: Sayso, caller: Caller) -> Page[Status]:
    with core.store.reading(caller.user_id) as data:
        return Page(items=[remotes.status(data, remote) for remote in data.remotes.all()])


@router.post("/remotes/{remote_id}/use")
def use_remote(remote_id: str, core: Sayso, caller: Caller) -> Remote:
    """Send new events or tasks to this calendar. Those that are in another stay there."""
    with _writing(core, caller) as ctx:
        return remotes.use(ctx.data, remote_id)


@router.post("/remotes/{remote_id}/missing")
def settle_missing(remote_id: str, body: Decision, core: Sayso, caller: Caller) -> Remote:
    """Decide about the records that an empty or partial listing left out."""
    with _writing(core, caller) as ctx:
        return remotes.settle_missing(ctx, remote_id, body.decision)


@router.delete("/remotes/{remote_id}")
def disconnect_remote(remote_id: str, core: Sayso, caller: Caller) -> Remote:
    """Its records stay, in Sayso and there."""
    with _writing(core, caller) as ctx:
        remote = remotes.named(ctx.data, remote_id)
        ctx.accounts.forget(remote)
        return remote


@router.get("/conflicts/")
def list_sync_conflicts(
    core: Sayso, caller: Caller, limit: Limit = DEFAULT_LIMIT, cursor: str | None = None
) -> Page[Conflict]:
    """The versions that lost, newest first."""
    with core.store.reading(caller.user_id) as data:
        return data.conflicts.page(limit=limit, cursor=cursor)


@router.post("/conflicts/{conflict_id}/restore")
def restore_lost_version(conflict_id: str, core: Sayso, caller: Caller) -> Conflict:
    with _writing(core, caller) as ctx:
        conflict = conflicts.restore(ctx, conflict_id)
    if conflict.kind == "note":
        core.services.notes.catch_up_if_ready(caller.user_id)
    return conflict


@router.delete("/conflicts/{conflict_id}")
def dismiss_lost_version(conflict_id: str, core: Sayso, caller: Caller) -> Conflict:
    with _writing(core, caller) as ctx:
        return conflicts.dismiss(ctx.data, conflict_id)


@contextmanager
def _writing(core: Sayso, caller: Caller) -> Iterator[Context]:
    with core.store.writing(caller.user_id) as data:
        yield Context(caller, data, core.services)
