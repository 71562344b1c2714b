"""/notifications, and /cron/deferred, which makes them on a host that sleeps."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from itertools import count
from typing import Annotated

from fastapi import APIRouter, Header, Request
from fastapi.responses import StreamingResponse

from sayso.api import access, credentials
from sayso.api.access import Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit
from sayso.api.streaming import event, event_stream
from sayso.domain.errors import Forbidden, Unauthorized, Unavailable
from sayso.domain.notifications import Notification
from sayso.domain.paging import Page
from sayso.domain.values import utc_now
from sayso.store import Store

POLL_SECONDS = 0.5
POLLS_PER_KEEPALIVE = 30
CRON_PATIENCE_SECONDS = 50

router = access.router("notifications", "/notifications")
cron = APIRouter(prefix="/api/v1/cron", tags=["server"])


@router.get("/")
def list_notifications(
    core: Sayso, caller: Caller, limit: Limit = DEFAULT_LIMIT, cursor: str | None = None
) -> Page[Notification]:
    """Reminders, routines' results, price drops and background outcomes. Latest first."""
    with core.store.reading(caller.user_id) as data:
        return data.notifications.page(limit=limit, cursor=cursor)


@router.get("/stream", response_class=StreamingResponse)
def stream_notifications(
    core: Sayso, caller: Caller, request: Request, last_event_id: Annotated[str, Header()] = ""
) -> StreamingResponse:
    """Server-sent `notification` events, beginning with those that no listener has had."""
    with core.store.reading(caller.user_id) as data:
        last = data.notifications.get(last_event_id)
    connected = last.created_at if last else utc_now()

    async def events() -> AsyncIterator[str]:
        after = connected
        for poll in count():
            if request.app.state.is_stopping():
                return
            if poll % POLLS_PER_KEEPALIVE == 0:
                await asyncio.to_thread(credentials.by_token_or_cookie, request)  # it may have been revoked
                yield ": listening\n\n"
            for news in await asyncio.to_thread(_unsent, core.store, caller.user_id, after):
                yield f"id: {news.notification_id}\n{event('notification', news.model_dump(mode='json'))}"
                await asyncio.to_thread(_mark_streamed, core.store, caller.user_id, news.notification_id)
                after = max(after, news.created_at)
            await asyncio.sleep(POLL_SECONDS)

    async def while_possible() -> AsyncIterator[str]:
        with suppress(Unauthorized, Unavailable):  # the listener connects again, and is then told why
            async for sent in events():
                yield sent

    return event_stream(while_possible())


@cron.post("/deferred")
def run_deferred(core: Sayso, x_cron_secret: Annotated[str, Header()] = "") -> dict[str, int]:
    """Runs what is due, for every user, and waits for it. Takes SAYSO_CRON_SECRET in place of a token."""
    if (secret := core.settings.cron_secret) is None:
        raise Forbidden("This route is off until SAYSO_CRON_SECRET is set.")
    if not secrets.compare_digest(x_cron_secret.encode(), secret.get_secret_value().encode()):
        raise Unauthorized("The X-Cron-Secret header is missing or wrong.")
    return core.engine.run_due(CRON_PATIENCE_SECONDS)


def _unsent(store: Store, user_id: str, after: datetime) -> list[Notification]:
    with store.reading(user_id) as data:
        return data.notifications.to_stream(after)


def _mark_streamed(store: Store, user_id: str, notification_id: str) -> None:
    with store.writing(user_id) as data:
        if notification := data.notifications.get(notification_id):
            data.notifications.put(notification.model_copy(update={"streamed": True}))
