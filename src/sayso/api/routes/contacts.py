"""/contacts"""

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit
from sayso.domain.contacts import Address, Contact
from sayso.domain.paging import Page
from sayso.domain.values import Line, Value

router = access.make_router("contacts", "/contacts")


class NewContact(Value, Body):
    name: Line
    address: Address


class ContactPatch(Value, Body):
    name: Line | None = None
    address: Address | None = None


@router.post("/", status_code=201)
def create_contact(body: NewContact, app: Sayso, caller: Caller) -> Contact:
    return app.contacts.create(caller, body.name, body.address)


@router.get("/")
def list_contacts(
    app: Sayso, caller: Caller, limit: Limit = DEFAULT_LIMIT, cursor: str | None = None
) -> Page[Contact]:
    return app.contacts.list_page(caller, limit=limit, cursor=cursor)


@router.get("/{contact_id}")
def get_contact(contact_id: str, app: Sayso, caller: Caller) -> Contact:
    return app.contacts.get(caller, contact_id)


@router.patch("/{contact_id}")
def update_contact(contact_id: str, body: ContactPatch, app: Sayso, caller: Caller) -> Contact:
    return app.contacts.update(caller, contact_id, body.dump_given())


@router.delete("/{contact_id}")
def delete_contact(contact_id: str, app: Sayso, caller: Caller) -> Contact:
    return app.contacts.delete(caller, contact_id)
