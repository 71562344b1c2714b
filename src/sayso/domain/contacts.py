"""People whom the user writes to."""

import re
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from sayso.domain.values import Line, Value, new_id, utc_now

ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(?:\.[\w-]+)+")


def _an_address(text: str) -> str:
    if not ADDRESS.fullmatch(text):
        raise ValueError("not an e-mail address")
    return text


Address = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=254), AfterValidator(_an_address)
]


class Contact(Value):
    contact_id: str = Field(default_factory=new_id)
    name: Line
    address: Address
    created_at: datetime = Field(default_factory=utc_now)
