"""Server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from fastapi.responses import StreamingResponse

from sayso.api.errors import ErrorReply, Problem
from sayso.domain.errors import SaysoError
from sayso.domain.history import Reply

_unfinished: set[asyncio.Future[Reply]] = set()  # the loop holds its tasks only weakly


def event(name: str, data: Any) -> str:
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"


def error_event(error: SaysoError) -> str:
    return event("error", ErrorReply(error=Problem(code=error.code, message=str(error))).model_dump())


def event_stream(events: AsyncIterator[str]) -> StreamingResponse:
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(events, media_type="text/event-stream", headers=headers)


def streamed_reply(answer: Callable[[Callable[[str], None]], Awaitable[Reply]]) -> StreamingResponse:
    """`text` events, then one `reply` or `error`. The request is carried out even if its caller hangs up."""
    pieces: asyncio.Queue[str | None] = asyncio.Queue()
    task = asyncio.ensure_future(answer(pieces.put_nowait))
    _unfinished.add(task)
    task.add_done_callback(_unfinished.discard)
    task.add_done_callback(lambda _: pieces.put_nowait(None))

    async def events() -> AsyncIterator[str]:
        while (piece := await pieces.get()) is not None:
            yield event("text", {"text": piece})
        try:
            yield event("reply", task.result().model_dump(mode="json"))
        except SaysoError as error:
            yield error_event(error)

    return event_stream(events())
