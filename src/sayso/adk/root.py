"""Sayso as one ADK agent, for `adk web`, `adk run`, `adk eval` and other programs' runners."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from functools import partial

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from google.genai import types

from sayso.adk.brief import Consult
from sayso.adk.callbacks import CONSULTATION
from sayso.adk.consultation import Consultation
from sayso.adk.team import Team
from sayso.domain.errors import SaysoError
from sayso.domain.history import Reply
from sayso.domain.receipts import Receipt

Converse = Callable[[str, str, Consult | None], Awaitable[Reply]]
"""Answers a message in a session, and asks any specialist through the given function."""


def make_root_agent(converse: Converse, team: Team | None) -> BaseAgent:
    return RootAgent(
        name="sayso",
        description="Turns a request into tasks, events and notes, with a receipt for each.",
        sub_agents=[*team.make_agents()] if team else [],
        converse=converse,
        team=team,
    )


class RootAgent(BaseAgent):
    """Its events are a specialist's own, if one is asked, then the receipts, and last the reply."""

    converse: Converse
    team: Team | None

    async def _run_async_impl(self, ctx: InvocationContext) -> AsyncGenerator[Event, None]:
        message = " ".join(
            part.text for part in (ctx.user_content and ctx.user_content.parts) or () if part.text
        )
        events: asyncio.Queue[Event | None] = asyncio.Queue()
        consult = (
            partial(self.team.consult, run=partial(self._run_specialist, ctx, events)) if self.team else None
        )
        answering = asyncio.ensure_future(self.converse(message, ctx.session.id, consult))
        answering.add_done_callback(lambda _: events.put_nowait(None))
        called: list[types.FunctionCall] = []
        try:
            while event := await events.get():
                called += event.get_function_calls()
                yield event
                events.task_done()
            reply = answering.result()
        except SaysoError as error:
            yield self._make_event(ctx, types.Part(text=str(error)))
            return
        finally:
            answering.cancel()
        for event in self._report_receipts(ctx, reply, called):
            yield event
        yield self._make_event(ctx, types.Part(text=reply.response))

    async def _run_specialist(
        self, ctx: InvocationContext, events: asyncio.Queue[Event | None], consultation: Consultation
    ) -> None:
        specialist = self.find_sub_agent(consultation.brief.specialist)
        assert specialist is not None
        ctx.session.state[CONSULTATION] = consultation
        try:
            async with aclosing(specialist.run_async(ctx)) as own:
                async for event in own:
                    events.put_nowait(event)
                    await events.join()  # its next call is built from the events that the runner has stored
        finally:
            del ctx.session.state[CONSULTATION]

    def _report_receipts(
        self, ctx: InvocationContext, reply: Reply, called: list[types.FunctionCall]
    ) -> list[Event]:
        """A step that no specialist called for is shown as a call too, so that all read alike."""
        events, unanswered = [], [call.name for call in called]
        for receipt in reply.tool_calls:
            if receipt.action in unanswered:
                unanswered.remove(receipt.action)
            else:
                call = types.FunctionCall(id=receipt.id, name=receipt.action, args=receipt.args)
                events.append(self._make_event(ctx, types.Part(function_call=call)))
            events.append(self._make_event(ctx, _as_result(receipt)))
        return events

    def _make_event(self, ctx: InvocationContext, part: types.Part) -> Event:
        content = types.Content(role="user" if part.function_response else "model", parts=[part])
        return Event(invocation_id=ctx.invocation_id, author=self.name, branch=ctx.branch, content=content)


def _as_result(receipt: Receipt) -> types.Part:
    result = types.FunctionResponse(
        id=receipt.id, name=receipt.action, response=receipt.model_dump(mode="json")
    )
    return types.Part(function_response=result)
