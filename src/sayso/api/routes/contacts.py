"""/contacts"""

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit, patch_of
from sayso.domain.contacts import Address, Contact
from sayso.domain.errors import NotFound, WrongState
from sayso.domain.paging import Page
from sayso.domain.values import Line, Value
from sayso.store import UserData

router = access.router("contacts", "/contacts")


class NewContact(Value, Body):
    name: Line
    address: Address


class ContactPatch(Value, Body):
    name: Line | None = None
    address: Address | None = None


@router.post("/", status_code=201)
def create_contact(body: NewContact, core: Sayso, caller: Caller) -> Contact:
    with core.store.writing(caller.user_id) as data:
        return _saved(data, Contact(name=body.name, address=body.address))


@router.get("/")
def list_contacts(
    core: Sayso, caller: Caller, limit: Limit = DEFAULT_LIMIT, cursor: str | None = None
) -> Page[Contact]:
    with core.store.reading(caller.user_id) as data:
        return data.contacts.page(limit=limit, cursor=cursor)


@router.get("/{contact_id}")
def get_contact(contact_id: str, core: Sayso, caller: Caller) -> Contact:
    with core.store.reading(caller.user_id) as data:
        return _stored(data, contact_id)


@router.patch("/{contact_id}")
def update_contact(contact_id: str, body: ContactPatch, core: Sayso, caller: Caller) -> Contact:
    fields = patch_of(body, required=("name", "address"))
    with core.store.writing(caller.user_id) as data:
        return _saved(data, _stored(data, contact_id).model_copy(update=fields))


@router.delete("/{contact_id}")
def delete_contact(contact_id: str, core: Sayso, caller: Caller) -> Contact:
    with core.store.writing(caller.user_id) as data:
        contact = _stored(data, contact_id)
        data.contacts.remove(contact.contact_id)
    return contact


def _stored(data: UserData, contact_id: str) -> Contact:
    if contact := data.contacts.get(contact_id):
        return contact
    raise NotFound("There is no contact with that id.")


def _saved(data: UserData, contact: Contact) -> Contact:
    if data.contacts.has_twin_of(contact):
        raise WrongState(f"“{contact.name}” is a contact with that address already.")
    data.contacts.put(contact)
    return contact
