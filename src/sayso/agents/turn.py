"""One message on its way through the agents."""

import time
from dataclasses import dataclass, field

from google.adk.agents.invocation_context import InvocationContext

from sayso.domain.history import Reply
from sayso.domain.plans import Plan
from sayso.domain.users import Request
from sayso.runner import Results

# ADK keeps `temp:` state for one invocation and never stores it, so it can hold a live object.
TURN = "temp:turn"


@dataclass
class Turn:
    request: Request
    started: float = field(default_factory=time.perf_counter)
    plan: Plan = field(default_factory=Plan)
    planned_by: str = ""
    results: Results = field(default_factory=Results)
    reply: Reply | None = None


def turn_of(ctx: InvocationContext) -> Turn:
    turn: Turn = ctx.session.state[TURN]
    return turn
