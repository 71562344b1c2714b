"""From a request's token or cookie, to who is calling and with what rights."""

import secrets
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from fastapi import Request

from sayso.api.browser import signed_in_user
from sayso.assistant import Core
from sayso.domain import users
from sayso.domain.errors import Unauthorized
from sayso.domain.users import User

FOLDER_HEADER = "Sayso-Folder"


def by_token_or_cookie(request: Request) -> users.Request:
    if not request.headers.get("Authorization") and (user := signed_in_user(request)):
        return _as(user)
    return by_token(request)


def by_token(request: Request) -> users.Request:
    core: Core = request.app.state.core
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not (token := token.strip()):
        raise Unauthorized("Send the header “Authorization: Bearer TOKEN”. `sayso token` prints a token.")
    if secrets.compare_digest(token.encode(), request.app.state.local_token.encode()):
        # Only the command line on this machine can add a folder: the one that it was run from.
        folder = Path(unquote(request.headers.get(FOLDER_HEADER, "")))
        return replace(_as(core.owner()), folders=(folder,) if folder.is_absolute() else ())
    if user := core.store.accounts.holder_of(token):
        return _as(user)
    if user := core.store.accounts.holder_of(token, "agent"):
        return _as(user).as_agent()
    raise Unauthorized("That token is not valid. `sayso token` prints a new one.")


def _as(user: User) -> users.Request:
    return users.Request(user, user.profile.clock())
