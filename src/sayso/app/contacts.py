"""Keep the people whom a user can mail by name."""

from typing import Any

from sayso.app.records import check_patch
from sayso.domain.contacts import Contact
from sayso.domain.errors import NotFound, WrongState
from sayso.domain.paging import Page
from sayso.domain.users import Request
from sayso.store import Store, UserData


class Contacts:
    def __init__(self, store: Store) -> None:
        self._store = store

    def list_page(self, caller: Request, *, limit: int, cursor: str | None) -> Page[Contact]:
        with self._store.reading(caller.user_id) as data:
            return data.contacts.page(limit=limit, cursor=cursor)

    def list_all(self, caller: Request) -> list[Contact]:
        with self._store.reading(caller.user_id) as data:
            return data.contacts.all()

    def get(self, caller: Request, contact_id: str) -> Contact:
        with self._store.reading(caller.user_id) as data:
            return _get_contact(data, contact_id)

    def create(self, caller: Request, name: str, address: str) -> Contact:
        with self._store.writing(caller.user_id) as data:
            return _save_contact(data, Contact(name=name, address=address))

    def update(self, caller: Request, contact_id: str, fields: dict[str, Any]) -> Contact:
        check_patch(fields, required=("name", "address"))
        with self._store.writing(caller.user_id) as data:
            return _save_contact(data, _get_contact(data, contact_id).model_copy(update=fields))

    def delete(self, caller: Request, contact_id: str) -> Contact:
        with self._store.writing(caller.user_id) as data:
            contact = _get_contact(data, contact_id)
            data.contacts.remove(contact.contact_id)
        return contact


def _get_contact(data: UserData, contact_id: str) -> Contact:
    if contact := data.contacts.get(contact_id):
        return contact
    raise NotFound("There is no contact with that id.")


def _save_contact(data: UserData, contact: Contact) -> Contact:
    if data.contacts.has_twin_of(contact):
        raise WrongState(f"“{contact.name}” is a contact with that address already.")
    data.contacts.put(contact)
    return contact
