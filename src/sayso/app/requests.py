"""What a caller may say about a request, and the `Request` that it comes to."""

from dataclasses import replace
from datetime import datetime
from typing import Any, Self

from pydantic import Field, ValidationError

from sayso.domain.errors import InvalidInput
from sayso.domain.users import Request, User
from sayso.domain.values import Message, Name, Value, ZoneName, new_id


def start_request(user: User) -> Request:
    """A request made now, in no conversation."""
    return Request(user, user.profile.clock())


class Circumstances(Value):
    session_id: Name | None = Field(default=None, description="Continues that conversation")
    timezone: ZoneName | None = Field(default=None, description="In place of the profile's")
    sent_at: datetime | None = Field(default=None, description="This request's “now”")

    @classmethod
    def parse(cls, **fields: Any) -> Self:
        try:
            return cls(**fields)
        except ValidationError as error:
            raise InvalidInput.from_validation(error) from None

    def make_request(self, caller: Request) -> Request:
        """It has the caller's rights, whichever conversation it names."""
        clock = caller.user.profile.clock(self.sent_at, self.timezone)
        return Request(caller.user, clock, session_id=self.session_id).made_by(caller)


class Query(Circumstances):
    message: Message

    def make_request(self, caller: Request) -> Request:
        request = super().make_request(caller)
        return replace(request, message=self.message, session_id=request.session_id or new_id())
