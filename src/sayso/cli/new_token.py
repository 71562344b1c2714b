"""`sayso token`. It does without the API, as no route gives anyone a token of another user's."""

from pydantic import TypeAdapter, ValidationError

from sayso.app.tokens import issue_token_offline
from sayso.domain.errors import InvalidInput
from sayso.domain.tokens import Purpose
from sayso.domain.values import Name
from sayso.settings import Settings


def issue_token(purpose: Purpose, name: str | None, user_name: str | None) -> str:
    name, user_name = _parse_name("--name", name), _parse_name("--user", user_name)
    return issue_token_offline(Settings.load(), purpose, name, user_name)


def _parse_name(flag: str, name: str | None) -> str | None:
    try:
        return None if name is None else TypeAdapter[str](Name).validate_python(name)
    except ValidationError as error:
        raise InvalidInput(f"{flag}: {InvalidInput.from_validation(error)}") from None
