"""`sayso token`. It goes to the database itself, as no route gives anyone a token of another user's."""

from contextlib import closing

from pydantic import TypeAdapter, ValidationError

from sayso.domain.errors import InvalidInput, NotFound
from sayso.domain.tokens import Purpose
from sayso.domain.values import Name
from sayso.machine import machine_profile
from sayso.settings import Settings
from sayso.store import Store


def issued(purpose: Purpose, name: str | None, user_name: str | None) -> str:
    name, user_name = _checked("--name", name), _checked("--user", user_name)
    settings = Settings.load()
    settings.make_home()
    with closing(Store(settings.database)) as store:
        accounts = store.accounts
        owner = accounts.ensure_owner(machine_profile)
        if (user := accounts.named(user_name) if user_name else owner) is None:
            raise NotFound(f"There is no user named “{user_name}”. `sayso users` lists them.")
        return accounts.issue_token(user, purpose, name)


def _checked(flag: str, name: str | None) -> str | None:
    try:
        return None if name is None else TypeAdapter[str](Name).validate_python(name)
    except ValidationError as error:
        raise InvalidInput(f"{flag}: {InvalidInput.from_validation(error)}") from None
