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

    def has_twin_of(self, contact: Contact) -> bool:
        """Whether another has the same name and address."""

        def gist(one: Contact) -> tuple[str, str]:
            return one.name.casefold(), one.address.casefold()

        return any(
            gist(other) == gist(contact) and other.contact_id != contact.contact_id for other in self.all()
        )
