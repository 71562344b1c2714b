"""Showing contacts."""

from typing import Annotated

from pydantic import Field

from sayso.actions.action import Context, Effect, Outcome, action
from sayso.actions.arguments import Arguments
from sayso.domain.display import MAX_LINES, line, listing
from sayso.domain.values import Line
from sayso.domain.words import counted
from sayso.references import matching


class ListContacts(Arguments):
    query: Annotated[Line | None, Field(description="A name, or a relation")] = None


@action("knowledge", Effect.READ, target="contact")
def list_contacts(ctx: Context, args: ListContacts) -> Outcome:
    """Show contacts, with their numbers and birthdays."""
    if args.query:
        found = [match.record for match in matching.search(ctx, "contact", args.query).found]
    else:
        found = ctx.data.contacts.all()
    shown, about = found[:MAX_LINES], f" matching “{args.query}”" if args.query else ""
    lines = [line(contact, ctx.clock) for contact in shown]
    heading = f"{counted(len(found), 'contact')}{about}:"
    return Outcome(
        listing(heading, lines, len(found)) if found else f"No contacts{about}.",
        result={"items": [contact.as_json() for contact in shown], "total": len(found)},
        mentions=[contact.mention() for contact in shown],
    )
