"""The usual shape of an ADK assistant: a model routes, a model plans with tools, and a model words the reply.

Its tools have Sayso's names and arguments but store nothing, and no HTTP server stands before it. Both favour it.
"""

import asyncio
import inspect

from google.adk import Workflow
from google.adk.agents import LlmAgent
from google.adk.models import Gemini
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.genai import types

from sayso.actions.registry import Registry

AREAS = ("tasks", "calendar", "knowledge", "lookup")


class UsualChain:
    def __init__(self, model_url):
        model = Gemini(model="gemini-3.5-flash", base_url=model_url, client_kwargs={"api_key": "dummy"})
        tools = [_tool(action) for action in Registry.built_in() if action.area in AREAS]
        router = LlmAgent(
            name="router", model=model, instruction=f"Restate the request under one of {AREAS}."
        )
        planner = LlmAgent(name="planner", model=model, instruction="Carry the request out.", tools=tools)
        formatter = LlmAgent(name="formatter", model=model, instruction="Tell the user what was done.")
        chain = Workflow(name="chain", edges=[("START", router, planner, formatter)])
        self._runner = Runner(
            app_name="agents", node=chain, session_service=InMemorySessionService(), auto_create_session=True
        )
        self._loop = asyncio.Runner()

    def say(self, message):
        self._loop.run(self._say(message))

    def close(self):
        self._loop.close()

    async def _say(self, message):
        content = types.UserContent(message)
        async for _ in self._runner.run_async(user_id="me", session_id="one", new_message=content):
            pass


def _tool(action):
    def tool(**args):
        return {"status": "done", **args}

    tool.__name__, tool.__doc__ = action.name, action.description
    tool.__annotations__ = dict.fromkeys(action.arguments.model_fields, str)
    tool.__signature__ = inspect.Signature(
        [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default="", annotation=str)
            for name in tool.__annotations__
        ]
    )
    return tool
