"""Users and their tokens."""

import hashlib
import secrets
from collections.abc import Callable
from typing import Any

from sqlalchemy import Select, insert, select, update
from sqlalchemy.exc import IntegrityError

from sayso.domain.errors import WrongState
from sayso.domain.users import Profile, User
from sayso.domain.values import utc_now
from sayso.store.database import Database
from sayso.store.tables import tokens, users

OWNER_NAME = "owner"


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def ensure_owner(self, first_profile: Callable[[], Profile]) -> User:
        if owner := self._one(select(users).where(users.c.name == OWNER_NAME)):
            return owner
        try:
            return self.add(User(name=OWNER_NAME, is_owner=True, profile=first_profile()))
        except WrongState:  # another process started at the same moment
            return self.ensure_owner(first_profile)

    def add(self, user: User) -> User:
        try:
            with self._database.writing() as connection:
                connection.execute(insert(users), dict(user))
        except IntegrityError:
            raise WrongState(f"There is already a user named “{user.name}”.") from None
        return user

    def get(self, user_id: str) -> User | None:
        return self._one(select(users).where(users.c.user_id == user_id))

    def set_profile(self, user: User, profile: Profile) -> User:
        with self._database.writing() as connection:
            connection.execute(update(users).where(users.c.user_id == user.user_id).values(profile=profile))
        return user.model_copy(update={"profile": profile})

    def issue_token(self, user: User) -> str:
        """A new token. Only its hash is kept, so it cannot be shown again."""
        token = f"sayso_{secrets.token_urlsafe(32)}"
        row = {"token_hash": _hashed(token), "user_id": user.user_id, "created_at": utc_now()}
        with self._database.writing() as connection:
            connection.execute(insert(tokens), row)
        return token

    def holder_of(self, token: str) -> User | None:
        return self._one(select(users).join(tokens).where(tokens.c.token_hash == _hashed(token)))

    def _one(self, query: Select[Any]) -> User | None:
        with self._database.reading() as connection:
            row = connection.execute(query).mappings().first()
        return User.model_validate(dict(row)) if row else None


def _hashed(token: str) -> str:
    # A token is 256 random bits, so there is nothing for a slow hash to protect.
    return hashlib.sha256(token.encode()).hexdigest()
