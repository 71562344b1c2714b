"""The people whom the user knows."""

from sayso.actions.people.editing import delete_contact, save_contact, update_contact
from sayso.actions.people.listing import list_contacts

ACTIONS = (save_contact, update_contact, delete_contact, list_contacts)
