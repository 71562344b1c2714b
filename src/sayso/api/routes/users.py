"""/users and /me"""

from typing import Any

from fastapi import Response
from pydantic import BaseModel, ValidationError

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.app.users import remove_user
from sayso.domain.errors import Forbidden, InvalidInput, NotFound
from sayso.domain.paging import Page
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
    _require_owner(caller.user, "add users")
    profile = caller.user.profile.model_copy(update={"home_place": None})
    user = core.store.accounts.add(User(name=body.name, profile=profile))
    response.headers["Cache-Control"] = "no-store"
    return Credentials(user_id=user.user_id, name=user.name, token=core.store.accounts.issue_token(user))


@router.get("/users")
def list_users(core: Sayso, caller: Caller) -> Page[User]:
    """For the owner only."""
    _require_owner(caller.user, "list users")
    return Page(items=core.store.accounts.everyone())


@router.delete("/users/{user_id}")
def delete_user(user_id: Name, core: Sayso, caller: Caller) -> User:
    """With all their data, for good. Users may delete themselves, and the owner anyone else."""
    if user_id != caller.user_id:
        _require_owner(caller.user, "delete another user")
    if (user := core.store.accounts.get(user_id)) is None:
        raise NotFound("There is no user with that id.")
    remove_user(core.services, user)
    return user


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


def _require_owner(user: User, deed: str) -> None:
    if not user.is_owner:
        raise Forbidden(f"Only the owner can {deed}.")
