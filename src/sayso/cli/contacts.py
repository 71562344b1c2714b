"""`sayso contacts`."""

from sayso.cli.client import Client, connect
from sayso.cli.output import show, show_json, show_table
from sayso.domain.contacts import Contact, find_contacts
from sayso.domain.errors import InvalidInput, NotFound
from sayso.domain.values import short

DONE = {"add": "Added", "edit": "Updated", "delete": "Deleted"}
COLUMNS = ("name", "address", "phone", "birthday", "relation")


def list_contacts(*, as_json: bool) -> None:
    with connect() as client:
        items = sorted(client.fetch_all("/contacts/"), key=lambda item: item["name"].casefold())
    rows = ([short(item["contact_id"]), *(item[field] or "" for field in COLUMNS)] for item in items)
    headings = ["Id", *(field.capitalize() for field in COLUMNS)]
    show_json({"items": items}) if as_json else show_table(headings, rows, "No contacts.")


def change_contact(verb: str, who: str, fields: dict[str, str | None], *, as_json: bool) -> None:
    with connect() as client:
        if verb == "add":
            contact = client.call("POST", "/contacts/", fields | {"name": who})
        elif verb == "edit":
            contact = client.call("PATCH", f"/contacts/{_find_contact_id(client, who)}", fields)
        else:
            contact = client.call("DELETE", f"/contacts/{_find_contact_id(client, who)}")
    show_json(contact) if as_json else show(f"✓ {DONE[verb]} {_describe(Contact.model_validate(contact))}")


def _find_contact_id(client: Client, who: str) -> str:
    fitting = find_contacts(who, [Contact.model_validate(item) for item in client.fetch_all("/contacts/")])
    if not fitting:
        raise NotFound(f"No contact is called “{who}”.")
    if len(fitting) > 1:
        listed = ", ".join(f"{_describe(one)} [{short(one.contact_id)}]" for one in fitting)
        raise InvalidInput(f"Several fit: {listed}. Give the id of one.")
    return fitting[0].contact_id


def _describe(contact: Contact) -> str:
    return f"“{contact.name}” <{contact.address}>" if contact.address else f"“{contact.name}”"
