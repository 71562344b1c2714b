"""The trust ladder: how a kind of action earns the right to run unasked."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from pydantic import Field

from sayso.domain.values import Value, new_id, utc_now

Risk = Literal["read", "local", "soft", "hard"]
Event = Literal["approved", "rejected", "undone", "promoted", "reset"]

APPROVALS_TO_EARN = 3


def is_trusted(risk: Risk, approvals: int) -> bool:
    """Trust is capped by how reversible an action is: no count lifts a hard one."""
    return risk in ("read", "local") or (risk == "soft" and approvals >= APPROVALS_TO_EARN)


class Rung(Value):
    action: str
    risk: Risk
    approvals: int
    runs_unasked: bool


class AuditEntry(Value):
    entry_id: str = Field(default_factory=new_id)
    action: str
    event: Event
    approvals: int = Field(description="The count after it")
    receipt_id: str | None = None
    created_at: datetime = Field(default_factory=utc_now)


def ladder(risks: Mapping[str, Risk], approvals: Mapping[str, int]) -> list[Rung]:
    """A rung for each action that writes to another service."""
    counted = (
        (name, risk, approvals.get(name, 0)) for name, risk in risks.items() if risk in ("soft", "hard")
    )
    return [
        Rung(action=name, risk=risk, approvals=n, runs_unasked=is_trusted(risk, n))
        for name, risk, n in counted
    ]
