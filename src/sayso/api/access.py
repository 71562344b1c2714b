"""Who is calling. Every route under /api/v1 is a `GuardedRoute`, so none can forget to ask."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from sayso.api import idempotency
from sayso.api.browser import signed_in_user
from sayso.api.errors import ErrorReply
from sayso.assistant import Core
from sayso.domain import users
from sayso.domain.errors import Forbidden, Unauthorized
from sayso.domain.users import User

FOLDER_HEADER = "Sayso-Folder"


class Body(BaseModel):
    """Mixed into request bodies, which may repeat the caller's id."""

    user_id: str | None = Field(
        default=None, exclude=True, description="Refused unless it is the token's user"
    )

    def arguments(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)


class GuardedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            user = request.state.user = await asyncio.to_thread(_authenticate, request)
            await _refuse_other_users(request, user)
            return await idempotency.at_most_once(request, request.app.state.core.store, user, handle)

        return guarded


def router(tag: str, prefix: str = "") -> APIRouter:
    return APIRouter(
        prefix=f"/api/v1{prefix}",
        tags=[tag],
        route_class=GuardedRoute,
        # Declared for the docs' sake; GuardedRoute does the checking, before the body is read.
        dependencies=[Depends(HTTPBearer(auto_error=False, description="From `sayso token`"))],
        responses={"4XX": {"model": ErrorReply}, "5XX": {"model": ErrorReply}},
    )


def _authenticate(request: Request) -> User:
    core: Core = request.app.state.core
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if not scheme and (user := signed_in_user(request)):
        return user
    if scheme.lower() != "bearer" or not (token := token.strip()):
        raise Unauthorized("Send the header “Authorization: Bearer TOKEN”. `sayso token` prints a token.")
    if secrets.compare_digest(token.encode(), request.app.state.local_token.encode()):
        # Only the command line on this machine can add a folder: the one that it was run from.
        folder = Path(unquote(request.headers.get(FOLDER_HEADER, "")))
        request.state.folders = (folder,) if folder.is_absolute() else ()
        return core.owner()
    if user := core.store.accounts.holder_of(token):
        return user
    raise Unauthorized("That token is not valid. `sayso token` prints a new one.")


async def _refuse_other_users(request: Request, user: User) -> None:
    named: list[object] = [*request.query_params.getlist("user_id")]
    # Validation reports a body that is no JSON object.
    with suppress(ValueError, AttributeError, RecursionError):
        named.append((await request.json()).get("user_id"))
    if any(user_id not in (None, user.user_id) for user_id in named):
        raise Forbidden("user_id names another user than the token's. Leave it out.")


async def _core(request: Request) -> Core:
    core: Core = request.app.state.core
    return core


async def _caller(request: Request) -> users.Request:
    user: User = request.state.user
    return users.Request(user, user.profile.clock(), folders=getattr(request.state, "folders", ()))


Sayso = Annotated[Core, Depends(_core)]
Caller = Annotated[users.Request, Depends(_caller)]
