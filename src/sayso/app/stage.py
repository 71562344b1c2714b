"""The base of Sayso's agents."""

from collections.abc import AsyncGenerator
from typing import Any

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from google.genai import types

Events = AsyncGenerator[Event, None]


class Stage(BaseAgent):
    def report(self, ctx: InvocationContext, text: str | None = None, **trace: Any) -> Event:
        """An event of this agent's. What is traced shows in `adk web`."""
        return Event(
            invocation_id=ctx.invocation_id,
            author=self.name,
            branch=ctx.branch,
            content=types.Content(role="model", parts=[types.Part(text=text)]) if text else None,
            custom_metadata=trace,
        )
