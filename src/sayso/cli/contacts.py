"""`sayso contacts`."""

from sayso.cli.client import Client, connect
from sayso.cli.output import show, show_json, show_table
from sayso.domain.contacts import Contact, called
from sayso.domain.errors import InvalidInput, NotFound
from sayso.domain.values import short

DONE = {"add": "Added", "edit": "Updated", "delete": "Deleted"}


def list_contacts(*, as_json: bool) -> None:
    with connect() as client:
        items = sorted(client.fetch_all("/contacts/"), key=lambda item: item["name"].casefold())
    rows = ([short(item["contact_id"]), item["name"], item["address"]] for item in items)
    show_json({"items": items}) if as_json else show_table(["Id", "Name", "Address"], rows, "No contacts.")


def change_contact(verb: str, who: str, address: str | None, name: str | None, *, as_json: bool) -> None:
    with connect() as client:
        if verb == "add":
            contact = client.call("POST", "/contacts/", {"name": who, "address": address})
        elif verb == "edit":
            fields = {field: value for field, value in {"name": name, "address": address}.items() if value}
            contact = client.call("PATCH", f"/contacts/{_find_contact_id(client, who)}", fields)
        else:
            contact = client.call("DELETE", f"/contacts/{_find_contact_id(client, who)}")
    show_json(contact) if as_json else show(f"✓ {DONE[verb]} “{contact['name']}” <{contact['address']}>")


def _find_contact_id(client: Client, who: str) -> str:
    contacts = [Contact.model_validate(item) for item in client.fetch_all("/contacts/")]
    exact = [one for one in contacts if who in (one.contact_id, short(one.contact_id), one.address)]
    fitting = exact or called(who, contacts)
    if not fitting:
        raise NotFound(f"No contact is called “{who}”.")
    if len(fitting) > 1:
        listed = ", ".join(f"{one.name} <{one.address}> [{short(one.contact_id)}]" for one in fitting)
        raise InvalidInput(f"Several fit: {listed}. Give the id of one.")
    return fitting[0].contact_id
