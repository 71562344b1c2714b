"""A plan: what a planner, a model or a form proposes. It is plain data, and has changed nothing."""

from typing import Any, Literal

from pydantic import Field

from sayso.domain.receipts import Question
from sayso.domain.values import Value

MAX_STEPS = 100


class Step(Value):
    action: str
    args: dict[str, Any] = Field(default_factory=dict)
    doubt: Question | None = Field(
        default=None, description="Set when the step is only a guess, to ask first"
    )


class Decision(Value):
    """The user's word on an earlier receipt. Only code reads these from a message; a model never does."""

    verb: Literal["answer", "approve", "reject", "undo"]
    receipt_id: str
    action: str | None = None
    args: dict[str, Any] = Field(default_factory=dict)


class Plan(Value):
    steps: list[Step] = Field(default_factory=list, max_length=MAX_STEPS)
    decisions: list[Decision] = Field(default_factory=list)
    remarks: list[str] = Field(default_factory=list, description="What is said besides the receipts")
