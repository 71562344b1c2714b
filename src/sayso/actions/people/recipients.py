"""From the names and addresses that the user gave, to addresses, or to a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StringConstraints

from sayso.actions.action import Context
from sayso.actions.arguments import NotForModels, Words
from sayso.connectors.mail import check_header
from sayso.domain.contacts import ADDRESS, Contact, called
from sayso.domain.errors import InvalidInput
from sayso.domain.receipts import NeedsInput, Option, Question
from sayso.domain.values import Storable

MAX_RECIPIENTS = 100
MYSELF = ("me", "myself")
# These mean someone else each time, so they are not remembered.
NOT_NAMES = frozenset("him her them us everyone everybody someone somebody all".split())
ENTRY = re.compile(r'(?:"[^"]*"|(?!\s(?:and|&)\s)[^,;])+')
JOINING = re.compile(r"^\s*(?:and|&)\s")
NAMED = re.compile(r'"(?P<name>[^"]+)" <(?P<address>[^<>]+)>')


def _unbroken(value: object) -> object:
    # Before white space is stripped, which would let a break at either end pass.
    return check_header(value) if isinstance(value, str) else value


def _joined(value: object) -> object:
    is_list = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return _unbroken(", ".join(value) if is_list and isinstance(value, list) else value)


HeaderText = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=500), Storable, BeforeValidator(_unbroken)
]
People = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=5000),
    Storable,
    BeforeValidator(_joined, json_schema_input_type=str | list[str]),
]
Answer = Annotated[
    Words | None, NotForModels(), Field(description="Answers the question for someone's address")
]


@dataclass(frozen=True)
class Recipients:
    addresses: list[str]
    learnt: list[Contact]


def resolve(
    ctx: Context, argument: str, people: str, answer: str | None, settled: dict[str, Any] | None = None
) -> Recipients:
    """`answer` is for the first name that needs one.

    While more are asked for, an answer is kept in the argument, as `"Kim" <kim@example.org>`.
    """
    contacts = ctx.data.contacts.all()
    entries = [entry for found in ENTRY.findall(people) if (entry := JOINING.sub("", found).strip())]
    was_asked = answer is not None
    for index, entry in enumerate(entries):
        if ADDRESS.search(entry):
            continue
        name = entry.replace('"', "")
        fitting = _addresses_of(ctx, name, contacts)
        if len(fitting) == 1:
            entries[index] = next(iter(fitting))
        elif answer and (address := _address_in(answer, contacts)):
            entries[index], answer = f'"{name}" <{address}>', None
        else:
            progress = {argument: ", ".join(entries), "address": None}
            raise NeedsInput(_question(name, fitting), (settled or {}) | progress)
    addresses = {address.lower(): address for entry in entries for address in ADDRESS.findall(entry)}
    if len(addresses) > MAX_RECIPIENTS or any(len(address) > 254 for address in addresses):
        raise InvalidInput(f"{argument}: at most {MAX_RECIPIENTS} addresses, of 254 characters each")
    return Recipients(list(addresses.values()), _new_contacts(entries, contacts) if was_asked else [])


def _addresses_of(ctx: Context, name: str, contacts: Sequence[Contact]) -> dict[str, str]:
    """Each address that the name may mean, with whose it is."""
    if _is_me(name) and (own := ctx.accounts.own_address()):
        return {own: name}
    if "@" in name:  # a mistyped address
        return {}
    return {contact.address: contact.name for contact in called("me" if _is_me(name) else name, contacts)}


def _address_in(answer: str, contacts: Sequence[Contact]) -> str | None:
    found = set(ADDRESS.findall(answer)) or {contact.address for contact in called(answer, contacts)}
    return found.pop() if len(found) == 1 else None


def _question(name: str, fitting: dict[str, str]) -> Question:
    if fitting:
        options = [Option(label=f"{who} <{to}>", args={"address": to}) for to, who in fitting.items()]
        return Question(question=f"Which “{name}”?", argument="address", options=options)
    if "@" in name:
        return Question(question=f"“{name}” is not an e-mail address. What should it be?", argument="address")
    whose = "your e-mail address" if _is_me(name) else f"the e-mail address of “{name}”"
    return Question(question=f"What is {whose}?", argument="address")


def _new_contacts(entries: Sequence[str], contacts: Sequence[Contact]) -> list[Contact]:
    pairs = (named for entry in entries if (named := NAMED.fullmatch(entry)))
    given = {"me" if _is_me(pair["name"]) else pair["name"]: pair["address"] for pair in pairs}
    return [
        Contact(name=name, address=address)
        for name, address in given.items()
        if not ("@" in name or name.lower() in NOT_NAMES or called(name, contacts))
    ]


def _is_me(name: str) -> bool:
    return name.lower() in MYSELF
