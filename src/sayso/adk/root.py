"""Sayso as one ADK agent, for `adk web`, `adk run`, `adk eval` and other programs' runners."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing
from functools import partial

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.run_config import StreamingMode  # type: ignore[attr-defined]  # its documented home
from google.adk.events import Event
from google.genai import types

from sayso.adk.brief import Consult
from sayso.adk.callbacks import CONSULTATION
from sayso.adk.consultation import Consultation
from sayso.adk.team import Team
from sayso.domain.errors import SaysoError
from sayso.domain.history import Reply
from sayso.domain.receipts import Receipt

OnText = Callable[[str], None]
Converse = Callable[[str, str, OnText | None, Consult | None], Awaitable[Reply]]
"""Answers a message in a session. It streams words to the first function, and asks specialists through the second."""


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
        streams = ctx.run_config and ctx.run_config.streaming_mode is StreamingMode.SSE
        on_text = (lambda words: events.put_nowait(self._say(ctx, words, partial=True))) if streams else None
        answering = asyncio.ensure_future(self.converse(message, ctx.session.id, on_text, consult))
        answering.add_done_callback(lambda _: events.put_nowait(None))
        answered: list[types.FunctionResponse] = []
        try:
            while event := await events.get():
                answered += event.get_function_responses()
                yield event
                events.task_done()
            reply = answering.result()
        except SaysoError as error:
            yield self._say(ctx, str(error))
            return
        finally:
            answering.cancel()
        for part in _report_receipts(reply.tool_calls, answered):
            yield self._make_event(ctx, part)
        yield self._say(ctx, reply.response)

    async def _run_specialist(
        self, ctx: InvocationContext, events: asyncio.Queue[Event | None], consultation: Consultation
    ) -> None:
        specialist = self.find_sub_agent(consultation.brief.specialist)
        assert specialist is not None
        ctx.session.state[CONSULTATION] = consultation
        try:
            async with aclosing(specialist.run_async(ctx)) as own:
                async for event in own:
                    if event.partial:  # empty: a model's words stream through the guardrails instead
                        continue
                    events.put_nowait(event)
                    await events.join()  # its next call is built from the events that the runner has stored
        finally:
            del ctx.session.state[CONSULTATION]

    def _say(self, ctx: InvocationContext, text: str, *, partial: bool | None = None) -> Event:
        """`adk web` reads text as Markdown, which joins lines unless they end in two spaces."""
        event = self._make_event(ctx, types.Part(text=text.replace("\n", "  \n")))
        event.partial = partial
        return event

    def _make_event(self, ctx: InvocationContext, part: types.Part) -> Event:
        content = types.Content(role="user" if part.function_response else "model", parts=[part])
        return Event(invocation_id=ctx.invocation_id, author=self.name, branch=ctx.branch, content=content)


def _report_receipts(
    receipts: Sequence[Receipt], answered: Sequence[types.FunctionResponse]
) -> Iterator[types.Part]:
    """Each receipt is the last response to its call. A step that no specialist called for gets a call too."""
    unclaimed = list(answered)
    for receipt in receipts:
        if earlier := next((response for response in unclaimed if _led_to(response, receipt)), None):
            unclaimed.remove(earlier)
        else:
            call = types.FunctionCall(id=receipt.id, name=receipt.action, args=receipt.args)
            yield types.Part(function_call=call)
        result = types.FunctionResponse(
            id=earlier.id if earlier else receipt.id,
            name=receipt.action,
            response=receipt.model_dump(mode="json"),
        )
        yield types.Part(function_response=result)


def _led_to(response: types.FunctionResponse, receipt: Receipt) -> bool:
    """A call that was sent back for repair has no receipt. A read that failed has one, with the same words."""
    return response.name == receipt.action and (response.response or {}).get("error") in (
        None,
        receipt.summary,
    )
