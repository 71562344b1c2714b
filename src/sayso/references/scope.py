"""What words are looked up in."""

from dataclasses import dataclass

from sayso.domain.users import Request
from sayso.store import UserData
from sayso.when import Clock


@dataclass(frozen=True)
class Scope:
    """A request, and an open transaction on its user's data."""

    request: Request
    data: UserData

    @property
    def clock(self) -> Clock:
        return self.request.clock
