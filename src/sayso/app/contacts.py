"""Browse and edit contacts."""

from typing import Any

from sayso.actions.people.editing import delete_contact, save_contact, update_contact
from sayso.app.records import Records
from sayso.domain.contacts import Contact
from sayso.domain.paging import Page
from sayso.domain.receipts import Receipt
from sayso.domain.users import Request


class Contacts(Records[Contact]):
    kind = "contact"
    required = ("name",)
    _create, _update, _delete = save_contact, update_contact, delete_contact

    def list_page(self, caller: Request, *, limit: int, cursor: str | None) -> Page[Contact]:
        with self._store.reading(caller.user_id) as data:
            return data.contacts.page(limit=limit, cursor=cursor)

    def list_all(self, caller: Request) -> list[Contact]:
        with self._store.reading(caller.user_id) as data:
            return data.contacts.all()

    async def create(self, caller: Request, fields: dict[str, Any]) -> Receipt:
        return await super().create(caller, fields | {"as_new": True})
