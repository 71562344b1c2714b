"""The actions on notes, and on past conversation."""

import asyncio
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from sayso import when
from sayso.actions import targets
from sayso.actions.action import Context, Outcome, Wording, action
from sayso.actions.arguments import Arguments, Ask, EveryMatch, NotForModels, Target, Targets, Time
from sayso.actions.deleting import deletion
from sayso.actions.display import EXCERPT_LENGTH, line, listing
from sayso.actions.note_index import Found, Hit
from sayso.actions.services import Services
from sayso.actions.times import read_window
from sayso.domain.moments import instant
from sayso.domain.notes import Note, clipped, title_from
from sayso.domain.receipts import NeedsInput, Question
from sayso.domain.record import Change
from sayso.domain.values import Line, Message, Tags, Text
from sayso.domain.words import content_words, counted

Limit = Annotated[int, Field(ge=1, le=100)]


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("cannot be empty")
    return text


Content = Annotated[Text, AfterValidator(_not_blank)]


class CreateNote(Arguments):
    content: Annotated[Content, Ask("What should the note say?")]
    title: Line | None = None
    tags: Tags | None = None


class NoteChanges(Arguments):
    title: Line | None = None
    content: Annotated[Content | None, Field(description="Replaces the whole text")] = None
    append: Annotated[Content | None, Field(description="Is added at the end")] = None
    tags: Tags | None = None


class UpdateNote(NoteChanges):
    note_id: Annotated[Target, Ask("Which note?")]


class DeleteNote(Arguments):
    note_id: Targets = None
    every_match: EveryMatch = False


class SearchNotes(Arguments):
    query: Annotated[Message | None, Field(description="Leave out for the latest notes")] = None
    limit: Annotated[Limit, NotForModels()] = 5


class GetHistory(Arguments):
    query: Line | None = None
    date: Time = None
    limit: Annotated[Limit, NotForModels()] = 10


@action("knowledge", "local", Wording("Saved", "Save"))
def create_note(ctx: Context, args: CreateNote) -> Outcome:
    """Keep a fact, an idea or any text as a note."""
    title = args.title or title_from(args.content)
    note = Note(title=title, content=args.content, tags=args.tags or [], written_at=instant(ctx.clock.now))
    return _saved(ctx, note, Change.adding(note), {})


@action("knowledge", "local", Wording("Updated", "Update"))
def update_note(ctx: Context, args: UpdateNote) -> Outcome:
    """Add to a note, replace its text, or rename it."""
    old: Note = targets.one(ctx, "note", args.note_id).record
    target = {"note_id": old.note_id}
    if not args.model_fields_set - {*target}:
        raise NeedsInput(Question(question=f"What should I add to “{old.title}”?", argument="append"), target)
    content = "\n".join(filter(None, [args.content or old.content, args.append]))
    keeps_title = old.is_titled and not args.given("title")
    title = old.title if keeps_title else args.title or title_from(content)
    note = old.changed(title=title, content=content, tags=args.given("tags").get("tags", old.tags) or [])
    return _saved(ctx, note, Change.replacing(old, note), target)


@action("knowledge", "local", Wording("Deleted", "Delete"))
def delete_note(ctx: Context, args: DeleteNote) -> Outcome:
    """Delete a note."""
    matches = targets.several(ctx, "note", args.note_id, every_match=args.every_match)
    return deletion(ctx, matches, [Change.removing(match.record) for match in matches])


@action("knowledge", "read")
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

    return Outcome(effect=search)


@action("knowledge", "read", brings_outside_text=True)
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


def _saved(ctx: Context, note: Note, change: Change, resolved: dict[str, Any]) -> Outcome:
    text = f"note {line(note, ctx.clock)}"
    return Outcome(text, note.as_json(), resolved, changes=[change], mentions=[note.mention()])
