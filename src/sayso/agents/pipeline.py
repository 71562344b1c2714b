"""The agents that need no model: the router, the on-device planner, the runner and the formatter."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable
from typing import Any

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from google.genai import types

from sayso.actions.action import Context
from sayso.actions.registry import Registry
from sayso.agents.formatter import render
from sayso.agents.turn import TURN, Turn, turn_of
from sayso.domain.errors import SaysoError
from sayso.domain.history import Interaction, Reply
from sayso.domain.users import Request
from sayso.planner.planner import OnDevicePlanner, Understanding
from sayso.runner import Runner
from sayso.store import Store

Events = AsyncGenerator[Event, None]


class Stage(BaseAgent):
    def report(self, ctx: InvocationContext, text: str | None = None, **trace: Any) -> Event:
        """An event of this agent's. What is traced shows in `adk web`."""
        content = types.Content(role="model", parts=[types.Part(text=text)]) if text else None
        return Event(
            invocation_id=ctx.invocation_id,
            author=self.name,
            branch=ctx.branch,
            content=content,
            custom_metadata=trace,
        )


class PlannerAgent(Stage):
    store: Store
    planner: OnDevicePlanner

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        turn = turn_of(ctx)
        understanding = await asyncio.to_thread(self._understand, turn.request)
        turn.plan, turn.planned_by = understanding.plan, self.name
        yield self.report(ctx, plan=turn.plan.model_dump(mode="json"), sure=understanding.sure)

    def _understand(self, request: Request) -> Understanding:
        with self.store.reading(request.user_id) as data:
            return self.planner.understand(Context(request, data))


class Router(Stage):
    """Chooses who plans, with no model call."""

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        async for event in self.sub_agents[0].run_async(ctx):
            yield event


class RunnerAgent(Stage):
    runner: Runner

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        turn = turn_of(ctx)
        turn.results = await self.runner.run(turn.request, turn.plan)
        yield self.report(
            ctx, receipts=[receipt.model_dump(mode="json") for receipt in turn.results.receipts]
        )


class FormatterAgent(Stage):
    store: Store
    registry: Registry

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        turn = turn_of(ctx)
        request, receipts = turn.request, turn.results.receipts
        interaction = Interaction(
            session_id=request.session_id or ctx.session.id,
            message=request.message,
            response=render(receipts, turn.results.remarks, self.registry),
            agent_used=turn.planned_by,
            receipt_ids=[receipt.id for receipt in receipts],
            latency_ms=round(1000 * (time.perf_counter() - turn.started)),
            sent_at=request.clock.now,
        )
        await asyncio.to_thread(self._remember, request, interaction)
        turn.reply = Reply.of(interaction, receipts)
        yield self.report(ctx, interaction.response)

    def _remember(self, request: Request, interaction: Interaction) -> None:
        with self.store.writing(request.user_id) as data:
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
            for stage in self.sub_agents:
                async for event in stage.run_async(ctx):
                    yield event
        except SaysoError as error:
            if not from_adk:
                raise
            yield self.report(ctx, str(error))
        finally:
            if from_adk:
                ctx.session.state.pop(TURN, None)
