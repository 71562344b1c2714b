"""Queries on the versions that lost in a sync."""

from sayso.domain.paging import Page
from sayso.domain.sync import Conflict
from sayso.store.rows import Rows
from sayso.store.sync_tables import conflicts


class Conflicts(Rows[Conflict]):
    table = conflicts
    key_name = "conflict_id"
    model = Conflict

    def page(self, *, limit: int, cursor: str | None = None) -> Page[Conflict]:
        return self._page(limit=limit, cursor=cursor, newest_first=True)
