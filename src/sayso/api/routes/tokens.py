"""/tokens"""

from typing import Literal

from fastapi import Request, Response
from pydantic import BaseModel, Field

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.browser import sign_in_link
from sayso.domain.errors import NotFound
from sayso.domain.paging import Page
from sayso.domain.tokens import Token
from sayso.domain.values import Name, Value

router = access.router("users", "/tokens")


class NewToken(Value, Body):
    name: Name | None = Field(default=None, description="What it is for")
    purpose: Literal["api", "agent"] = Field(default="api", description="An agent's can never approve")


class Issued(BaseModel):
    token: str


class Link(BaseModel):
    url: str


@router.get("/")
def list_tokens(core: Sayso, caller: Caller) -> Page[Token]:
    """The caller's tokens of every kind, signed-in browsers included."""
    return Page(items=core.store.accounts.tokens_of(caller.user))


@router.post("/", status_code=201)
def create_token(body: NewToken, core: Sayso, caller: Caller, response: Response) -> Issued:
    """It is shown this once."""
    response.headers["Cache-Control"] = "no-store"
    return Issued(token=core.store.accounts.issue_token(caller.user, body.purpose, body.name))


@router.post("/link", status_code=201)
def create_link(core: Sayso, caller: Caller, request: Request, response: Response) -> Link:
    """A link that signs one browser in, within fifteen minutes."""
    response.headers["Cache-Control"] = "no-store"
    return Link(url=sign_in_link(core, caller.user, str(request.base_url)))


@router.delete("/{token_id}")
def revoke_token(token_id: str, core: Sayso, caller: Caller) -> Token:
    """It stops working at once."""
    for token in core.store.accounts.tokens_of(caller.user):
        if token.token_id == token_id:
            core.store.accounts.revoke(token_id)
            return token
    raise NotFound("There is no token with that id.")
