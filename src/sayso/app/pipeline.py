"""The root agent, and the stages that follow the router: the runner and the formatter."""

import asyncio
import time
from collections.abc import Callable

import structlog
from google.adk.agents.invocation_context import InvocationContext

from sayso.actions.registry import Registry
from sayso.app.goals import tracked
from sayso.app.stage import Events, Stage
from sayso.app.turn import TURN, Turn, turn_of
from sayso.domain.errors import SaysoError
from sayso.domain.history import Interaction, Reply
from sayso.domain.receipts import Receipt
from sayso.domain.users import Request
from sayso.inference.language_model import metered
from sayso.replies.text import render
from sayso.runner import Runner
from sayso.store import Store
from sayso.telemetry import metrics
from sayso.telemetry.context import span

log = structlog.get_logger(__name__)


class RunnerAgent(Stage):
    runner: Runner
    registry: Registry
    store: Store

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        turn = turn_of(ctx)
        plan = tracked(turn.plan, self.registry)
        if turn.background:  # a goal is never an approval or an undo
            plan = plan.model_copy(update={"decisions": []})
        agent = turn.planned_by or "router"
        metrics.MESSAGES.labels(agent).inc()
        log.info(
            "triage",
            agent=agent,
            actions=[step.action for step in plan.steps],
            model_calls=turn.meter.calls,
            text=turn.request.message,
        )
        turn.results = await self.runner.run(turn.request, plan, background=turn.background)
        if turn.request.by_voice and not turn.results.receipts:
            turn.results.receipts = await asyncio.to_thread(self._still_waiting, turn)
        yield self.report(
            ctx, receipts=[receipt.model_dump(mode="json") for receipt in turn.results.receipts]
        )

    def _still_waiting(self, turn: Turn) -> list[Receipt]:
        """A draft that a voice could not approve is shown again, so that a typed yes can."""
        with self.store.reading(turn.request.user_id) as data:
            meant = [data.receipts.get(decision.receipt_id) for decision in turn.plan.decisions]
        return [receipt for receipt in meant if receipt and receipt.status == "pending_approval"]


class FormatterAgent(Stage):
    store: Store
    registry: Registry

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        turn = turn_of(ctx)
        request, results = turn.request, turn.results
        receipts = [*turn.reads, *results.receipts]
        interaction = Interaction(
            session_id=request.session_id or ctx.session.id,
            message=request.message,
            response=render(
                turn.shown,
                results.remarks,
                self.registry,
                briefly=turn.model_spoke,
                workflow=results.workflow,
            ),
            agent_used=turn.planned_by or "router",
            receipt_ids=[receipt.id for receipt in receipts],
            remarks=results.remarks,
            latency_ms=round(1000 * (time.perf_counter() - turn.started)),
            model_calls=turn.meter.calls,
            usage=turn.meter.usage,
            brings_outside_text=turn.tainted,
            sent_at=request.clock.now,
        )
        if request.message:  # a silent note is no exchange, so an open question stays open
            await asyncio.to_thread(self._remember, request, interaction, receipts)
        turn.reply = Reply.of(interaction, receipts)
        yield self.report(ctx, interaction.response)

    def _remember(self, request: Request, interaction: Interaction, receipts: list[Receipt]) -> None:
        with self.store.writing(request.user_id) as data:
            if any(self.registry.brings_outside_text(receipt, data) for receipt in receipts):
                interaction = interaction.model_copy(update={"brings_outside_text": True})
            data.history.put(interaction)


class RootAgent(Stage):
    """Runs its stages in order."""

    request_for: Callable[[str, str], Request]
    """Makes the request for a message and session that come from ADK's own tools."""

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        from_adk = TURN not in ctx.session.state
        try:
            if from_adk:
                parts = ctx.user_content.parts if ctx.user_content else None
                message = " ".join(part.text for part in parts or () if part.text)
                ctx.session.state[TURN] = Turn(self.request_for(message, ctx.session.id))
            with metered(turn_of(ctx).meter):
                for stage in self.sub_agents:
                    with span(stage.name):
                        async for event in stage.run_async(ctx):
                            yield event
        except SaysoError as error:
            if not from_adk:
                raise
            yield self.report(ctx, str(error))
        finally:
            if from_adk:
                ctx.session.state.pop(TURN, None)
