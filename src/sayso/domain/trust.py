"""The trust ladder: how a kind of action earns the right to run unasked."""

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
