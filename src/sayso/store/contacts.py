"""Queries on contacts."""

from sayso.domain.contacts import Contact
from sayso.domain.paging import Page
from sayso.store import tables
from sayso.store.records import Records


class Contacts(Records[Contact]):
    table = tables.contacts
    key_name = "contact_id"
    model = Contact

    def page(self, *, limit: int, cursor: str | None = None) -> Page[Contact]:
        return self._page(limit=limit, cursor=cursor, newest_first=False)

    def all(self) -> list[Contact]:
        return list(self._each(self._select().order_by(self.table.c.title)))

    def has_twin_of(self, contact: Contact) -> bool:
        """Whether another has the same name and address or, with no address, nothing else to tell them apart."""

        def gist(one: Contact) -> tuple[str | None, ...]:
            details = [one.address.casefold()] if one.address else [one.phone, one.birthday, one.relation]
            return one.name.casefold(), *details

        return any(gist(other) == gist(contact) and other.id != contact.id for other in self.all())
