"""What words are looked up in."""

from dataclasses import dataclass, field

from sayso.domain.users import Request
from sayso.references.focus import Focus
from sayso.store import UserData
from sayso.when import Clock


@dataclass(frozen=True)
class Scope:
    """A request, and an open transaction on its user's data."""

    request: Request
    data: UserData
    focus: Focus = field(default=Focus(), kw_only=True)
    """Empty for a handler: by then, grounding has turned "it" into an id."""

    @property
    def clock(self) -> Clock:
        return self.request.clock
