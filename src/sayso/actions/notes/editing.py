"""Adding, changing and deleting notes."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from sayso.actions.action import Context, Effect, Outcome, Wording, action
from sayso.actions.arguments import Arguments, Ask, EveryMatch, Refers, Target, Targets, Verbatim
from sayso.actions.deletion import deletion
from sayso.domain.display import line
from sayso.domain.moments import instant
from sayso.domain.notes import Note, title_from
from sayso.domain.receipts import NeedsInput, Question
from sayso.domain.record import Change
from sayso.domain.values import Line, Tags, Text
from sayso.references import targets


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("cannot be empty")
    return text


Content = Annotated[Text, AfterValidator(_not_blank)]


class CreateNote(Arguments):
    content: Annotated[Content, Verbatim(), Ask("What should the note say?")]
    title: Line | None = None
    tags: Tags | None = None


class NoteChanges(Arguments):
    title: Line | None = None
    content: Annotated[Content | None, Verbatim(), Field(description="Replaces the whole text")] = None
    append: Annotated[Content | None, Verbatim(), Field(description="Is added at the end")] = None
    tags: Tags | None = None


class UpdateNote(NoteChanges):
    note_id: Annotated[Target, Refers("note"), Ask("Which note?")]


class DeleteNote(Arguments):
    note_id: Annotated[Targets, Refers("note")] = None
    every_match: EveryMatch = False


@action("knowledge", Effect.CREATE, Wording("Saved", "Save"), target="note")
def create_note(ctx: Context, args: CreateNote) -> Outcome:
    """Keep a fact, an idea or any text as a note."""
    title = args.title or title_from(args.content)
    note = Note(title=title, content=args.content, tags=args.tags or [], written_at=instant(ctx.clock.now))
    return _saved(ctx, note, Change.adding(note), {})


@action("knowledge", Effect.CHANGE, Wording("Updated", "Update"), target="note")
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


@action("knowledge", Effect.DELETE, Wording("Deleted", "Delete"), target="note")
def delete_note(ctx: Context, args: DeleteNote) -> Outcome:
    """Delete a note."""
    matches = targets.several(ctx, "note", args.note_id, every_match=args.every_match)
    return deletion(ctx, matches, [Change.removing(match.record) for match in matches])


def _saved(ctx: Context, note: Note, change: Change, resolved: dict[str, Any]) -> Outcome:
    text = f"note {line(note, ctx.clock)}"
    return Outcome(text, note.as_json(), resolved, changes=[change], mentions=[note.mention()])
