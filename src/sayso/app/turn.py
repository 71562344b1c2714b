"""One message on its way through the agents."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from google.adk.agents.invocation_context import InvocationContext

from sayso.adk.guardrails import Stakes
from sayso.domain.history import Reply
from sayso.domain.plans import Plan
from sayso.domain.receipts import Receipt
from sayso.domain.users import Request
from sayso.inference.language_model import Answer, Meter
from sayso.inference.model_errors import ModelError
from sayso.planner.planner import Understanding
from sayso.runner import Results

# ADK keeps `temp:` state for one invocation and never stores it, so it can hold a live object.
TURN = "temp:turn"


@dataclass
class VoiceNote:
    audio: bytes = field(repr=False)
    speak: bool
    """Whether its confirmation is wanted as sound too."""
    spoken: str = ""
    speech: bytes | None = field(default=None, repr=False)


@dataclass
class Turn:
    request: Request
    on_text: Callable[[str], None] | None = None
    """Takes the reply's beginning in pieces, as a model writes it."""
    background: bool = False
    """Whether the plan is a workflow that nobody waits for."""
    note: VoiceNote | None = None
    started: float = field(default_factory=time.perf_counter)
    meter: Meter = field(default_factory=Meter)

    understanding: Understanding | None = None
    stakes: Stakes = field(default_factory=Stakes)
    plan: Plan = field(default_factory=Plan)
    planned_by: str = ""

    first_answer: Answer | None = None
    """What the model that heard a voice note made of it, in the same call."""
    reads: list[Receipt] = field(default_factory=list)
    """What a model had run in order to plan."""
    tainted: bool = False
    """Whether that model has seen text that is not the user's own."""
    model_spoke: bool = False
    fault: ModelError | None = None

    results: Results = field(default_factory=Results)
    reply: Reply | None = None

    @property
    def shown(self) -> list[Receipt]:
        """What a model read on its way to a write is not what the user asked to see, unless it failed."""
        written = self.results.receipts
        return [read for read in self.reads if read.status != "done" or not written] + written

    @property
    def a_read_failed(self) -> bool:
        return any(receipt.status != "done" for receipt in self.reads)


def turn_of(ctx: InvocationContext) -> Turn:
    turn: Turn = ctx.session.state[TURN]
    return turn
