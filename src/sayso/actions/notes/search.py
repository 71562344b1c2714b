"""Searching notes and past conversation."""

import asyncio
from typing import Annotated, Any

from pydantic import Field

from sayso import when
from sayso.actions.action import Context, Effect, Outcome, action
from sayso.actions.arguments import Arguments, NotForModels, Time
from sayso.actions.services import Services
from sayso.domain.display import EXCERPT_LENGTH, line, listing
from sayso.domain.notes import Note, clipped
from sayso.domain.values import Line, Message
from sayso.domain.words import content_words, counted
from sayso.references.note_index import Found, Hit
from sayso.references.times import read_window

Limit = Annotated[int, Field(ge=1, le=100)]


class SearchNotes(Arguments):
    query: Annotated[Message | None, Field(description="Leave out for the latest notes")] = None
    limit: Annotated[Limit, NotForModels()] = 5


class GetHistory(Arguments):
    query: Line | None = None
    date: Time = None
    limit: Annotated[Limit, NotForModels()] = 10


@action("knowledge", Effect.READ, target="note")
def search_notes(ctx: Context, args: SearchNotes) -> Outcome:
    """Search the user's notes by meaning. Use it for any question about their own life or facts."""
    clock, user_id, query = ctx.clock, ctx.request.user_id, args.query
    if query is None:
        notes = ctx.data.notes.page(limit=args.given("limit").get("limit", 10), newest_first=True).items
        return Outcome(
            listing("Your latest notes:", [line(n, clock) for n in notes])
            if notes
            else "You have no notes yet.",
            result={"items": [note.as_json() for note in notes]},
            mentions=[note.mention() for note in notes],
        )

    async def search(services: Services) -> Outcome:
        found = await asyncio.to_thread(services.notes.search, user_id, query, args.limit)
        lines = [line(_as_excerpt(hit), clock) for hit in found.hits]
        text = (
            listing(f"Found {counted(len(lines), 'note')}:", lines)
            if lines
            else "Nothing found in your notes."
        )
        caveat = "" if found.by_meaning else "\nOnly keywords were compared: the on-device model is missing."
        return Outcome(
            text + caveat, found_as_json(found), mentions=[hit.note.mention() for hit in found.hits]
        )

    return Outcome(fetch=search)


@action("knowledge", Effect.READ, brings_outside_text=True)
def get_history(ctx: Context, args: GetHistory) -> Outcome:
    """Show what the user asked earlier, and what came of it."""
    clock = ctx.clock
    window = read_window(clock, "date", args.date, looking_back=True) if args.date else None
    past = ctx.data.history.search(content_words(args.query or ""), window, args.limit)[::-1]
    lines = [
        f"{when.show(turn.sent_at, clock)} · “{clipped(turn.message, 120)}” → {clipped(turn.response, 120)}"
        for turn in past
    ]
    return Outcome(
        listing("You said:", lines) if past else "Nothing found in our earlier conversation.",
        result={
            "items": [t.model_dump(mode="json", include={"message", "response", "sent_at"}) for t in past]
        },
    )


def found_as_json(found: Found) -> dict[str, Any]:
    items = [hit.note.as_json() | {"score": hit.score, "excerpt": hit.excerpt} for hit in found.hits]
    return {"items": items, "by_meaning": found.by_meaning}


def _as_excerpt(hit: Hit) -> Note:
    """A long note is shown by the passage that matched, which may be its last."""
    is_short = len(hit.note.content) <= EXCERPT_LENGTH
    return hit.note if is_short else hit.note.model_copy(update={"content": hit.excerpt})
