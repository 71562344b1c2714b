"""/users and /me"""

from typing import Any

from fastapi import Response
from pydantic import BaseModel, ValidationError

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.domain.errors import Forbidden, InvalidInput
from sayso.domain.users import Profile, User
from sayso.domain.values import Name, Value

router = access.router("users")


class NewUser(Value, Body):
    name: Name


class Credentials(BaseModel):
    user_id: str
    name: str
    token: str


@router.post("/users", status_code=201)
def create_user(body: NewUser, core: Sayso, caller: Caller, response: Response) -> Credentials:
    """For the owner only. The token is shown this once. The user starts in the owner's zone."""
    if not caller.user.is_owner:
        raise Forbidden("Only the owner can add users.")
    profile = caller.user.profile.model_copy(update={"home_place": None})
    user = core.store.accounts.add(User(name=body.name, profile=profile))
    response.headers["Cache-Control"] = "no-store"
    return Credentials(user_id=user.user_id, name=user.name, token=core.store.accounts.issue_token(user))


@router.get("/me")
def me(caller: Caller) -> User:
    return caller.user


@router.patch("/me/profile")
def update_profile(changes: dict[str, Any], core: Sayso, caller: Caller) -> Profile:
    """Takes any of the fields that it returns, and keeps the rest."""
    try:
        profile = Profile.model_validate(dict(caller.user.profile) | changes)
    except ValidationError as error:
        raise InvalidInput.from_validation(error) from None
    return core.store.accounts.set_profile(caller.user, profile).profile
