"""Choose who plans a request: the on-device planner, or which specialist. Choosing calls no model."""

import asyncio
from dataclasses import replace

from google.adk.agents.invocation_context import InvocationContext

from sayso.actions.action import Context
from sayso.actions.registry import Registry
from sayso.actions.services import Services
from sayso.adk.guardrails import NOTHING_SAVED, Stakes
from sayso.adk.mcp_tools import is_for_a_server
from sayso.app.stage import Events, Stage
from sayso.app.turn import Turn, turn_of
from sayso.app.voice import kept_as_note
from sayso.domain.errors import InvalidInput, Unavailable
from sayso.domain.plans import Plan, Step
from sayso.domain.users import Request
from sayso.planner.planner import OnDevicePlanner, Understanding

GENERAL, WORKFLOW = "general_agent", "workflow_agent"
SPECIALIST_FOR = {
    "tasks": "task_agent",
    "calendar": "calendar_agent",
    "knowledge": "knowledge_agent",
    "lookup": GENERAL,
}
NEEDS_NO_MODEL = {"greeting", "thanks", "help", "dismiss", "undo"}
JUST_TALK = {"greeting", "thanks", "help", "question", "unsupported"}
KNOWN_TO_MODELS = {"translate", "research"}  # a model may well answer these with no tool
BEARS_ON_A_QUESTION = 0.45  # more than a search needs, since nobody asked for one


class PlannerAgent(Stage):
    services: Services
    planner: OnDevicePlanner

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        turn = turn_of(ctx)
        turn.understanding = understanding = await asyncio.to_thread(self._understand, turn.request)
        turn.plan, turn.planned_by = understanding.plan, self.name
        yield self.report(ctx, plan=turn.plan.model_dump(mode="json"), sure=understanding.sure)

    def _understand(self, request: Request) -> Understanding:
        with self.services.store.reading(request.user_id) as data:
            understanding = self.planner.understand(Context(request, data, self.services))
        is_unanswered = understanding.intents == {"question"} and all(
            s.doubt for s in understanding.plan.steps
        )
        if is_unanswered and self._is_in_the_notes(request):
            search = Step(action="search_notes", args={"query": request.message})
            return replace(understanding, plan=Plan(steps=[search]))
        return understanding

    def _is_in_the_notes(self, request: Request) -> bool:
        """With no model to ask, a question that the user's own notes bear on is answered from them."""
        if self.services.model and self.services.settings.planner != "local":
            return False
        found = self.services.notes.search(request.user_id, request.message, 1)
        return any(hit.score >= BEARS_ON_A_QUESTION for hit in found.hits)


class Router(Stage):
    """Its first sub-agent is the on-device planner. The others, if a model is set up, are the specialists."""

    services: Services
    registry: Registry

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        turn, (on_device, *specialists) = turn_of(ctx), self.sub_agents
        if turn.planned_by:  # the voice agent found nothing to plan
            return
        try:
            async for event in on_device.run_async(ctx):
                yield event
        except (
            Unavailable
        ):  # the on-device model could not be downloaded, which a language model can do without
            if not specialists:
                raise
        except InvalidInput:  # more requests than one plan holds
            if not turn.request.by_voice:
                raise
            turn.plan = kept_as_note(turn.request.message)
            return
        if turn.understanding and is_for_a_server(self.registry, turn.request, turn.understanding):
            turn.understanding = replace(turn.understanding, sure=False, clear=False)
        if specialists and not turn.fault and not self._is_settled(turn):
            turn.stakes = self._stakes(turn.understanding)
            name = WORKFLOW if turn.first_answer else self._specialist(turn.understanding)
            async for event in next(agent for agent in specialists if agent.name == name).run_async(ctx):
                yield event
        if turn.fault:
            self._fall_back(turn)

    def _is_settled(self, turn: Turn) -> bool:
        if (understanding := turn.understanding) is None:
            return False
        if understanding.is_answer:  # approvals and undos are never a model's to read
            return True
        if turn.first_answer or self.services.settings.planner == "model" or not understanding.sure:
            return False
        return all(
            not self.registry[intent].lacks(self.services)
            if intent in self.registry
            else intent in NEEDS_NO_MODEL
            for intent in understanding.intents
        )

    def _specialist(self, understanding: Understanding | None) -> str:
        """A specialist cannot do what is outside its area, so any doubt goes to the one that sees everything."""
        if understanding is None or not understanding.clear:
            return WORKFLOW
        agents = {
            SPECIALIST_FOR.get(self.registry[step.action].area, WORKFLOW) for step in understanding.plan.steps
        }
        others = {intent for intent in understanding.intents if intent not in self.registry}
        if len(agents) > 1 or others - (NEEDS_NO_MODEL if agents else JUST_TALK):
            return WORKFLOW
        return agents.pop() if agents else GENERAL

    def _stakes(self, understanding: Understanding | None) -> Stakes:
        if understanding is None:
            return Stakes()
        writes = any(self.registry[step.action].writes for step in understanding.plan.steps)
        looks_up = any(step.action not in KNOWN_TO_MODELS for step in understanding.plan.steps)
        return Stakes(
            asks_for_change=writes and understanding.clear,
            may_ask_for_change=writes or understanding.may_write,
            needs_a_read=understanding.sure and looks_up and not writes,
        )

    def _fall_back(self, turn: Turn) -> None:
        assert turn.fault
        if turn.understanding is None:
            turn.plan = Plan(remarks=[f"{turn.fault} {NOTHING_SAVED}"])
            return
        plan = turn.understanding.plan
        if turn.reads and not any(self.registry[step.action].writes for step in plan.steps):
            plan = Plan()  # what was asked for has been read already
        notice = f"(The model {turn.fault.reason}, so the on-device planner handled this.)"
        turn.plan = plan.model_copy(update={"remarks": [*plan.remarks, notice]})
