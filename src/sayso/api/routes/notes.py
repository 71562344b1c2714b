"""/notes"""

from typing import Annotated, Any

from fastapi import Depends, Response
from pydantic import BaseModel, Field

from sayso.actions.notes.editing import CreateNote, NoteChanges
from sayso.actions.notes.search import found_as_json
from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit, patch_of, stored, written
from sayso.domain.notes import Note
from sayso.domain.paging import MAX_PAGE, Page
from sayso.domain.values import Message, Value

router = access.router("notes", "/notes")


class NewNote(CreateNote, Body):
    pass


class NotePatch(NoteChanges, Body):
    pass


class Search(Value, Body):
    query: Message
    limit: int = Field(default=10, ge=1, le=MAX_PAGE)


class FoundNote(Note):
    score: float = Field(description="From 0 to 1")
    excerpt: str = Field(description="The passage that matched")


class SearchResults(BaseModel):
    items: list[FoundNote]
    by_meaning: bool = Field(
        description="False when the embedding model is missing, and only keywords counted"
    )


def _note(note_id: str, core: Sayso, caller: Caller) -> Any:
    return stored(core, caller, "note", note_id)


StoredNote = Annotated[Note, Depends(_note)]


@router.post("/", status_code=201, response_model=Note)
async def create_note(body: NewNote, core: Sayso, caller: Caller, response: Response) -> Any:
    return await written(core, caller, response, "create_note", body.arguments())


@router.get("/")
def list_notes(
    core: Sayso, caller: Caller, limit: Limit = DEFAULT_LIMIT, cursor: str | None = None
) -> Page[Note]:
    with core.store.reading(caller.user_id) as data:
        return data.notes.page(limit=limit, cursor=cursor)


@router.post("/search", response_model=SearchResults)
def search_notes(body: Search, core: Sayso, caller: Caller) -> Any:
    return found_as_json(core.services.notes.search(caller.user_id, body.query, body.limit))


@router.get("/{note_id}")
def get_note(note: StoredNote) -> Note:
    return note


@router.patch("/{note_id}", response_model=Note)
async def update_note(
    note: StoredNote, body: NotePatch, core: Sayso, caller: Caller, response: Response
) -> Any:
    fields = patch_of(body, required=("content",))
    return await written(core, caller, response, "update_note", fields | {"note_id": note.id})


@router.delete("/{note_id}", response_model=Note)
async def delete_note(note: StoredNote, core: Sayso, caller: Caller, response: Response) -> Any:
    return await written(core, caller, response, "delete_note", {"note_id": note.id})
