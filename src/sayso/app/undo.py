"""Take back the user's last request, whichever door it came through."""

import asyncio
import time

from sayso.actions.registry import Registry
from sayso.app.receipts import Receipts
from sayso.domain.errors import SaysoError
from sayso.domain.history import Interaction, Reply
from sayso.domain.plans import Decision
from sayso.domain.receipts import Receipt
from sayso.domain.users import Request
from sayso.domain.values import new_id
from sayso.replies.text import render
from sayso.store import Store


class Undo:
    def __init__(self, store: Store, registry: Registry, receipts: Receipts) -> None:
        self._store = store
        self._registry = registry
        self._receipts = receipts

    async def undo_last_request(self, request: Request) -> Reply:
        """A refusal is told in the reply, as it is for a message."""
        started = time.perf_counter()
        targets = await asyncio.to_thread(self._find_targets, request)
        undone, remarks = [], [] if targets else ["There is nothing to undo."]
        for receipt_id in targets:
            try:
                undone.append(
                    await self._receipts.decide(request, Decision(verb="undo", receipt_id=receipt_id))
                )
            except SaysoError as error:
                remarks.append(str(error))
        interaction = Interaction(
            session_id=request.session_id or new_id(),
            message="undo",
            response=render(undone, remarks, self._registry),
            agent_used="on_device_planner",
            receipt_ids=[receipt.id for receipt in undone],
            remarks=remarks,
            latency_ms=round(1000 * (time.perf_counter() - started)),
            sent_at=request.clock.now,
        )
        await asyncio.to_thread(self._remember_exchange, request, interaction, undone)
        return Reply.of(interaction, undone)

    def _find_targets(self, request: Request) -> list[str]:
        """The ids of the receipts to undo, last first."""
        with self._store.reading(request.user_id) as data:
            writes, sent = data.receipts.latest_undoable(), data.receipts.latest_irreversible()
            exchange = data.history.latest_by_user()
            shown = list(filter(None, map(data.receipts.get, exchange.receipt_ids if exchange else ())))
        if sent and _is_last_request(sent, writes, exchange):
            return [sent.id]  # the user must hear that it cannot be undone, and nothing older may go instead
        latest = [receipt.id for receipt in writes]
        # One reply may span two workflows, as it does after "both".
        replied = [receipt.id for receipt in reversed(shown) if receipt.undoable]
        return list(dict.fromkeys(latest + replied)) if set(latest) & set(replied) else latest

    def _remember_exchange(self, request: Request, interaction: Interaction, undone: list[Receipt]) -> None:
        with self._store.writing(request.user_id) as data:
            is_outside = any(self._registry.brings_outside_text(receipt, data) for receipt in undone)
            data.history.put(interaction.model_copy(update={"brings_outside_text": is_outside}))


def _is_last_request(sent: Receipt, writes: list[Receipt], exchange: Interaction | None) -> bool:
    """Whether the user has neither written nor said anything since the request that sent it."""
    if any(write.updated_at > sent.updated_at and write.workflow_id != sent.workflow_id for write in writes):
        return False
    return exchange is None or sent.id in exchange.receipt_ids or exchange.created_at < sent.updated_at
