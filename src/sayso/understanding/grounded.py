"""What grounding hands to the policy."""

from dataclasses import dataclass, replace

from sayso.actions.action import Effect
from sayso.domain.plans import Step


@dataclass(frozen=True)
class Footprint:
    """What a step would touch, by which two steps in different words can be compared."""

    records: frozenset[str] = frozenset()
    """Each a whole record or one occurrence. Empty if that cannot be told."""
    arguments: frozenset[str] = frozenset()
    """What it would overwrite."""

    def includes(self, other: "Footprint") -> bool:
        return bool(other.records) and other.records == self.records and other.arguments <= self.arguments


@dataclass(frozen=True)
class GroundedStep:
    step: Step
    effect: Effect
    score: float = 1
    """How sure its planner is. A language model gives no such figure."""
    has_condition: bool = False
    has_exception: bool = False
    footprint: Footprint = Footprint()
    words: str = ""
    """The user's words for it, to ask about or to keep."""
    alternatives: tuple[Step, ...] = ()
    """What other readings make of those words."""

    def covers(self, other: "GroundedStep") -> bool:
        """Whether asking for this one is asking for the other too."""
        return self is other or (self.effect is other.effect and self.footprint.includes(other.footprint))

    def with_step(self, step: Step) -> "GroundedStep":
        return replace(self, step=step)
