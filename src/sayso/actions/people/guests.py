"""An event's guests, where the user calls one by a relation."""

from collections.abc import Sequence

from sayso.actions.action import Context
from sayso.domain.contacts import find_contacts, is_related_as
from sayso.domain.display import line
from sayso.domain.receipts import NeedsInput, Option, Question


def name_guests(ctx: Context, argument: str, guests: Sequence[str]) -> list[str]:
    """With "my sister" as her name. Any other guest stays as given, as a guest need not be a contact."""
    contacts, named = ctx.data.contacts.all() if guests else [], list(guests)
    for index, guest in enumerate(guests):
        fitting = find_contacts(guest, contacts)
        if not any(is_related_as(contact, guest) and contact.name != guest for contact in fitting):
            continue
        if len(fitting) > 1:
            before, after = named[:index], named[index + 1 :]
            options = [
                Option(label=line(one, ctx.clock), args={argument: [*before, one.name, *after]})
                for one in fitting
            ]
            raise NeedsInput(Question(question=f"Which “{guest}”?", expects="choice", options=options))
        named[index] = fitting[0].name
    return named
