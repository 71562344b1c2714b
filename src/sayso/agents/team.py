"""Put the agents together under one root, and send turns through them."""

from collections.abc import Callable

from google.adk.agents import BaseAgent
from google.adk.runners import Runner as AdkRunner
from google.adk.sessions import InMemorySessionService
from google.genai import types

from sayso.actions.registry import Registry
from sayso.actions.services import Services
from sayso.agents.pipeline import FormatterAgent, PlannerAgent, RootAgent, Router, RunnerAgent
from sayso.agents.turn import TURN, Turn
from sayso.domain.history import Reply
from sayso.domain.users import Request
from sayso.planner.planner import OnDevicePlanner
from sayso.runner import Runner

APP_NAME = "sayso"


class Team:
    def __init__(
        self,
        services: Services,
        registry: Registry,
        planner: OnDevicePlanner,
        runner: Runner,
        request_for: Callable[[str, str], Request],
    ) -> None:
        store = services.store
        on_device = PlannerAgent(name="on_device_planner", store=store, planner=planner)
        stages: list[BaseAgent] = [
            Router(name="router", sub_agents=[on_device]),
            RunnerAgent(name="runner", runner=runner),
            FormatterAgent(name="formatter", store=store, registry=registry),
        ]
        self.root_agent = RootAgent(
            name=APP_NAME,
            description="Turns a request into tasks, events and notes, with a receipt for each.",
            sub_agents=stages,
            request_for=request_for,
        )
        self._sessions = InMemorySessionService()
        self._adk = AdkRunner(app_name=APP_NAME, agent=self.root_agent, session_service=self._sessions)

    async def answer(self, request: Request) -> Reply:
        """Each turn gets an ADK session of its own. The memory is Sayso's store, so it costs the same at any age."""
        turn, user_id = Turn(request), request.user_id
        session = await self._sessions.create_session(app_name=APP_NAME, user_id=user_id)
        message = types.Content(role="user", parts=[types.Part(text=request.message)])
        try:
            events = self._adk.run_async(
                user_id=user_id, session_id=session.id, new_message=message, state_delta={TURN: turn}
            )
            async for _ in events:
                pass
        finally:
            await self._sessions.delete_session(app_name=APP_NAME, user_id=user_id, session_id=session.id)
        assert turn.reply is not None
        return turn.reply
