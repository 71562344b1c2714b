"""Queries on contacts."""

from sayso.domain.contacts import Contact
from sayso.domain.paging import Page
from sayso.store import tables
from sayso.store.rows import Rows


class Contacts(Rows[Contact]):
    table = tables.contacts
    key_name = "contact_id"
    model = Contact

    def page(self, *, limit: int, cursor: str | None = None) -> Page[Contact]:
        return self._page(limit=limit, cursor=cursor, newest_first=False)

    def all(self) -> list[Contact]:
        return list(self._each(self._select().order_by(self.table.c.name)))
