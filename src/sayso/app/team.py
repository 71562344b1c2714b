"""Put the agents together under one root, and send turns through them."""

import base64
from collections.abc import Callable
from dataclasses import replace

from google.adk.agents import BaseAgent
from google.adk.runners import Runner as AdkRunner
from google.adk.sessions import InMemorySessionService
from google.genai import types

from sayso.actions.registry import Registry
from sayso.actions.services import Services
from sayso.adk.specialists import Specialist
from sayso.adk.tools import Toolset
from sayso.app.pipeline import FormatterAgent, RootAgent, RunnerAgent
from sayso.app.router import GENERAL, SPECIALIST_FOR, WORKFLOW, PlannerAgent, Router
from sayso.app.turn import TURN, Turn, VoiceNote
from sayso.app.voice import SpeakerAgent, VoiceAgent
from sayso.domain.history import Reply
from sayso.domain.users import Request
from sayso.domain.values import new_id
from sayso.domain.voice import VoiceReply
from sayso.inference.synthesis import Synthesizer
from sayso.inference.transcriber import Transcriber
from sayso.planner.planner import OnDevicePlanner
from sayso.replies.speech import triage
from sayso.runner import Runner

APP_NAME = "agents"  # ADK warns unless an app is named after its root agent's folder
ROLES = {
    SPECIALIST_FOR["tasks"]: "You keep the user's tasks, reminders and lists.",
    SPECIALIST_FOR["calendar"]: "You keep the user's calendar.",
    SPECIALIST_FOR["knowledge"]: "You keep the user's notes.",
    GENERAL: "You talk, reason and look things up. You cannot save or change anything.",
    WORKFLOW: "You do whatever the user asks, or just talk.",
}


class Team:
    def __init__(
        self,
        services: Services,
        registry: Registry,
        planner: OnDevicePlanner,
        runner: Runner,
        transcriber: Transcriber,
        synthesizer: Synthesizer,
        request_for: Callable[[str, str], Request],
    ) -> None:
        store = services.store
        on_device = PlannerAgent(name="on_device_planner", services=services, planner=planner)
        specialists = _specialists(services, registry, runner)
        planners: list[BaseAgent] = [on_device, *specialists.values()]
        gemini_listens = services.model and services.model.is_gemini and services.settings.sends_audio
        listener = specialists[WORKFLOW] if gemini_listens else None
        stages: list[BaseAgent] = [
            VoiceAgent(name="voice_agent", store=store, transcriber=transcriber, listener=listener),
            Router(name="router", sub_agents=planners, services=services, registry=registry),
            RunnerAgent(name="runner", runner=runner, registry=registry, store=store),
            SpeakerAgent(name="speaker", registry=registry, synthesizer=synthesizer),
            FormatterAgent(name="formatter", store=store, registry=registry),
        ]
        self.root_agent = RootAgent(
            name="sayso",
            description="Turns a request into tasks, events and notes, with a receipt for each.",
            sub_agents=stages,
            request_for=request_for,
        )
        self._sessions = InMemorySessionService()
        self._adk = AdkRunner(app_name=APP_NAME, agent=self.root_agent, session_service=self._sessions)

    async def answer(
        self, request: Request, on_text: Callable[[str], None] | None = None, *, background: bool = False
    ) -> Reply:
        return await self._take(Turn(request, on_text, background))

    async def hear(self, request: Request, audio: bytes, *, speak: bool = False) -> VoiceReply:
        """Answer a voice note. Raises `InvalidInput` if it is broken or too long."""
        note = VoiceNote(audio, speak)
        turn = Turn(replace(request, session_id=request.session_id or new_id()), note=note)
        reply = await self._take(turn)
        return VoiceReply(
            **dict(reply),
            transcript=turn.request.message,
            triage=triage(reply.tool_calls),
            spoken=note.spoken,
            speech=base64.b64encode(note.speech).decode() if note.speech else None,
        )

    async def _take(self, turn: Turn) -> Reply:
        """Each turn gets an ADK session of its own. The memory is Sayso's store, so it costs the same at any age."""
        user_id = turn.request.user_id
        session = await self._sessions.create_session(app_name=APP_NAME, user_id=user_id)
        message = types.Content(role="user", parts=[types.Part(text=turn.request.message)])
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


def _specialists(services: Services, registry: Registry, runner: Runner) -> dict[str, Specialist]:
    if services.model is None or services.settings.planner == "local":
        return {}
    usable = [action for action in registry.own if action.for_models and not action.lacks(services)]
    return {
        name: Specialist(
            name=name,
            description=role,
            role_with_loan=ROLES[WORKFLOW],
            toolset=Toolset(
                (action for action in usable if name in (WORKFLOW, SPECIALIST_FOR.get(action.area))),
                terse=name == WORKFLOW,
            ),
            model=services.model,
            store=services.store,
            runner=runner,
            registry=registry,
        )
        for name, role in ROLES.items()
    }
