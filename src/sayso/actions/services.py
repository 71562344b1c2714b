"""What an action's effect may use."""

from dataclasses import dataclass

from sayso.actions.note_index import NoteIndex
from sayso.settings import Settings
from sayso.store import Store


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    notes: NoteIndex
