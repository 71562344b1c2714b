"""Queries on notes."""

from sayso.domain.moments import Window
from sayso.domain.notes import Note
from sayso.domain.paging import Page
from sayso.store import tables
from sayso.store.records import Records


class Notes(Records[Note]):
    table = tables.notes
    key_name = "note_id"
    model = Note

    def page(self, *, limit: int, cursor: str | None = None, newest_first: bool = False) -> Page[Note]:
        return self._page(limit=limit, cursor=cursor, newest_first=newest_first)

    def written_in(self, window: Window, limit: int) -> list[Note]:
        written = self.table.c.written_at
        query = self._select(written >= window.start, written < window.end).order_by(written).limit(limit)
        return list(self._each(query))
