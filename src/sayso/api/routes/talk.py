"""/query, /plan and /history"""

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit
from sayso.assistant import Query
from sayso.domain.history import Interaction, Reply
from sayso.domain.paging import Page
from sayso.domain.values import Name
from sayso.runner.preview import Preview

router = access.router("conversation")


class Said(Query, Body):
    pass


@router.post("/query")
async def query(body: Said, core: Sayso, caller: Caller) -> Reply:
    """Say something. `tool_calls` holds a receipt for each step."""
    return await core.team.answer(body.request_of(caller.user))


@router.post("/plan")
def plan(body: Said, core: Sayso, caller: Caller) -> Preview:
    """What a message would do. Changes nothing."""
    return core.plan(body.request_of(caller.user))


@router.get("/history")
def history(
    core: Sayso,
    caller: Caller,
    session_id: Name | None = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: str | None = None,
) -> Page[Interaction]:
    """Past exchanges, latest first."""
    with core.store.reading(caller.user_id) as data:
        return data.history.page(session_id, limit=limit, cursor=cursor)
