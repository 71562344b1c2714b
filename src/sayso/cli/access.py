"""`sayso open`, `sayso tokens` and `sayso users`."""

import webbrowser
from datetime import datetime
from typing import Any

import typer

from sayso.cli.browser import has_browser
from sayso.cli.client import Client, connect
from sayso.cli.discovery import find_server
from sayso.cli.output import show, show_json, show_table, strip_controls
from sayso.domain.errors import InvalidInput, NotFound, Unavailable
from sayso.domain.values import short
from sayso.settings import Settings


def open_web_app() -> None:
    if find_server(Settings.load()) is None:
        raise Unavailable("No server is running. `sayso serve` starts one, and signs you in.")
    with connect() as client:
        link = client.call("POST", "/tokens/link")["url"]
    print(link)
    if has_browser():
        webbrowser.open(link)


def list_tokens(*, as_json: bool) -> None:
    with connect() as client:
        page = client.call("GET", "/tokens/")
    rows = (
        [
            short(one["token_id"]),
            one["name"],
            one["purpose"],
            _format_day(one["created_at"]),
            _format_day(one["expires_at"]),
        ]
        for one in page["items"]
    )
    show_json(page) if as_json else show_table(["Id", "Name", "Kind", "Made", "Expires"], rows, "No tokens.")


def revoke_token(which: str, *, as_json: bool) -> None:
    with connect() as client:
        token = client.call(
            "DELETE", f"/tokens/{_find_by_name(client, 'token', '/tokens/', which)['token_id']}"
        )
    show_json(token) if as_json else show(f"✓ Revoked “{token['name']}”")


def list_users(*, as_json: bool) -> None:
    with connect() as client:
        page = client.call("GET", "/users")
    rows = ([short(one["user_id"]), one["name"], _format_day(one["created_at"])] for one in page["items"])
    show_json(page) if as_json else show_table(["Id", "Name", "Added"], rows, "No users.")


def add_user(name: str, *, as_json: bool) -> None:
    with connect() as client:
        user = client.call("POST", "/users", {"name": name})
    told = f"✓ Added “{user['name']}”. Their token, shown this once, also signs in to the web app:"
    show_json(user) if as_json else show(f"{told}\n{user['token']}")


def delete_user(who: str, *, asking: bool, as_json: bool) -> None:
    with connect() as client:
        user = _find_by_name(client, "user", "/users", who)
        if asking and not user["is_owner"]:  # which the API refuses
            question = f"Delete “{strip_controls(user['name'])}” and all their data? There is no undo."
            typer.confirm(question, abort=True, err=True)
        client.call("DELETE", f"/users/{user['user_id']}")
    show_json(user) if as_json else show(f"✓ Deleted “{user['name']}” and all their data")


def _find_by_name(client: Client, kind: str, path: str, words: str) -> Any:
    key = f"{kind}_id"
    items = client.call("GET", path)["items"]
    fitting = [one for one in items if words in (one["name"], one[key], short(one[key]))]
    if not fitting:
        raise NotFound(f"No {kind} has the name or id “{words}”. `sayso {kind}s` lists them.")
    if len(fitting) > 1:
        ids = ", ".join(short(one[key]) for one in fitting)
        raise InvalidInput(f"Several {kind}s are named “{words}”. Give the id of one: {ids}.")
    return fitting[0]


def _format_day(moment: str | None) -> str | None:
    return moment and datetime.fromisoformat(moment).astimezone().date().isoformat()
