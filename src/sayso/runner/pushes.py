"""Pass a notification on to the user's own services, each at most once."""

import asyncio
from collections.abc import Callable
from typing import Any

import structlog

from sayso.accounts.connections import notify_urls
from sayso.actions.services import Services
from sayso.connectors.notify import push
from sayso.domain.delivery import RetryableError
from sayso.domain.errors import SaysoError
from sayso.domain.notifications import Notification

log = structlog.get_logger(__name__)


async def push_notification(services: Services, user_id: str, notification_id: str, *, last: bool) -> None:
    """Raises RetryableError when another attempt should follow. The inbox keeps it whatever happens here."""

    def change(fields: Callable[[Notification], dict[str, Any]]) -> Notification | None:
        """Returns it as it was before."""
        with services.store.writing(user_id) as data:
            if notification := data.notifications.get(notification_id):
                data.notifications.put(notification.model_copy(update=fields(notification)))
            return notification

    async def pushed(place: int, url: str) -> bool:
        # Marked first: after a crash, one missed push is better than two.
        before = await asyncio.to_thread(change, lambda n: {"pushed_to": sorted({*n.pushed_to, place})})
        if before is None or place in before.pushed_to or await push([url], before.title, before.text):
            return True
        await asyncio.to_thread(change, lambda n: {"pushed_to": sorted({*n.pushed_to} - {place})})
        return False

    try:
        urls = await asyncio.to_thread(notify_urls, services, user_id)
        all_went = all([await pushed(place, url) for place, url in enumerate(urls)])
    except SaysoError as error:
        log.warning("a notification could not be pushed", reason=str(error))
    else:
        if not (all_went or last):
            raise RetryableError("A notification service did not take the message.")
        if not all_went:
            log.warning("a notification service did not take a message")
    await asyncio.to_thread(change, lambda _: {"push_due": False})
