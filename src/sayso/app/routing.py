"""Whether a language model should plan a message, and which specialist. Choosing calls no model."""

from sayso import when
from sayso.actions.lookups.texts import research, translate
from sayso.actions.registry import Registry
from sayso.actions.services import Services
from sayso.actions.tasks.goals import plan_goal
from sayso.adk.brief import GENERAL, SPECIALIST_FOR, WORKFLOW
from sayso.adk.guardrails import Expectation
from sayso.adk.mcp_tools import is_for_a_server
from sayso.domain.moments import between
from sayso.domain.users import Request
from sayso.references.times import WEEK
from sayso.understanding.commands import Command
from sayso.understanding.interpreter import Interpretation

SURE = 0.9
"""A reading whose every command is this likely needs no second opinion."""
CLEAR = 0.85
"""From here, at least the kind of request can be trusted."""
LIKELY = 0.05
NEEDS_NO_MODEL = {"greeting", "thanks", "help", "no", "undo"}
JUST_TALK = {"greeting", "thanks", "help", "question", "unsupported"}
KNOWN_TO_MODELS = {translate.name, research.name}  # a model may well answer these with no tool


class Route:
    def __init__(self, registry: Registry, request: Request, local: Interpretation) -> None:
        self._registry = registry
        self._local = local
        self._actions = [registry[grounded.step.action] for grounded in local.requested]
        self._talk: set[str] = {command.verb for command in local.commands if not command.asks_for_action}
        goal = {plan_goal.name for command in local.commands if _may_be_a_goal(command, request)}
        self._likely = frozenset(self._talk | goal | {action.name for action in self._actions})
        is_beyond_it = goal or is_for_a_server(registry, request, self._likely)
        probability = local.readings[0].probability if local.readings and not is_beyond_it else 0
        self._is_clear = probability >= CLEAR
        self._is_sure = self._is_clear and all(map(_is_sure, local.commands))

    def is_settled(self, services: Services) -> bool:
        """Whether the local plan needs no second opinion."""
        is_possible = self._talk <= NEEDS_NO_MODEL and not any(
            action.lacks(services) for action in self._actions
        )
        return self._is_sure and is_possible and services.settings.planner != "model"

    @property
    def specialist(self) -> str:
        """A specialist cannot do what is outside its area, so any doubt goes to the one that sees everything."""
        agents = {SPECIALIST_FOR.get(action.area, WORKFLOW) for action in self._actions}
        if not self._is_clear or len(agents) > 1 or self._talk - (NEEDS_NO_MODEL if agents else JUST_TALK):
            return WORKFLOW
        return agents.pop() if agents else GENERAL

    @property
    def expectation(self) -> Expectation:
        writes = any(action.writes for action in self._actions)
        looks_up = any(action.name not in KNOWN_TO_MODELS for action in self._actions)
        return Expectation(
            asks_for_change=writes and self._is_clear,
            may_ask_for_change=writes or self._may_write(),
            needs_a_read=self._is_sure and looks_up and not writes,
            likely=self._likely,
        )

    def _may_write(self) -> bool:
        readings = self._local.readings
        if not (readings and readings[0].probability):
            return True
        likely = [readings[0], *(reading for reading in readings[1:] if reading.probability >= LIKELY)]
        return any(
            command.verb == "part" or (command.action and self._registry[command.action].writes)
            for reading in likely
            for command in reading.commands
        )


def _may_be_a_goal(command: Command, request: Request) -> bool:
    """An event with no day yet, only "next month", may well be something to organise."""
    if command.verb != "event" or "when" not in command.slots:
        return False
    try:
        said = when.resolve(command.slots["when"], request.clock)
    except when.UnclearTime:
        return False
    return bool(said.loose and said.start and said.end and between(said.start, said.end) > WEEK)


def _is_sure(command: Command) -> bool:
    return command.confidence >= SURE and not (command.has_condition or command.has_exception)
