"""People whom the user writes to."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from sayso.domain.values import Line, Value, new_id, utc_now
from sayso.domain.words import words_of

# No "?", with which an address could pose as an encoded word, and no quotation mark at the start.
ADDRESS = re.compile(r"[\w+-][\w.!#$%&'*+/=^`{|}~-]*@[\w-]+(?:\.[\w-]+)+")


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


def called(name: str, contacts: Sequence[Contact]) -> list[Contact]:
    """Those with just this name, or else those whose name has all its words: "Kim" finds "Kim Lee"."""
    wanted = set(words_of(name)) - {"my"}
    named = [(contact, set(words_of(contact.name)) - {"my"}) for contact in contacts if wanted]
    exact = [contact for contact, words in named if words == wanted]
    return exact or [contact for contact, words in named if words > wanted]
