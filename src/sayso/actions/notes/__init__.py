"""Notes, and past conversation."""

from sayso.actions.notes.editing import create_note, delete_note, update_note
from sayso.actions.notes.search import get_history, search_notes

ACTIONS = (create_note, update_note, delete_note, search_notes, get_history)
