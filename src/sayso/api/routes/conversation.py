"""/query, /plan and /history"""

from functools import partial

from fastapi.responses import StreamingResponse

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit
from sayso.api.streaming import streamed_reply
from sayso.app.preview import Preview
from sayso.assistant import Query
from sayso.domain.history import Interaction, Reply
from sayso.domain.paging import Page
from sayso.domain.values import Name

router = access.router("conversation")


class Said(Query, Body):
    pass


@router.post("/query")
async def query(body: Said, core: Sayso, caller: Caller) -> Reply:
    """Say something. `tool_calls` holds a receipt for each step."""
    return await core.team.answer(body.request_of(caller.user).made_by(caller))


@router.post("/query/stream", response_class=StreamingResponse)
async def query_stream(body: Said, core: Sayso, caller: Caller) -> StreamingResponse:
    """As `/query`, in server-sent events: any number of `text`, then the `reply` that counts, or an `error`."""
    return streamed_reply(partial(core.team.answer, body.request_of(caller.user).made_by(caller)))


@router.post("/plan")
def plan(body: Said, core: Sayso, caller: Caller) -> Preview:
    """What a message would do. Changes nothing."""
    return core.plan(body.request_of(caller.user).made_by(caller))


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


@router.delete("/history")
def forget(core: Sayso, caller: Caller, session_id: Name | None = None) -> dict[str, int]:
    """Forget one conversation, or all. Tasks, events, notes and receipts stay."""
    with core.store.writing(caller.user_id) as data:
        data.receipts.detach(session_id)
        return {"forgotten": data.history.clear(session_id)}
