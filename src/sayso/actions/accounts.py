"""A user's connections to other services, which the store holds sealed."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, TypeVar

import structlog
from pydantic import BaseModel

from sayso.actions.action import Context
from sayso.actions.services import Services
from sayso.connectors import smtp, vault
from sayso.domain.delivery import NotConnected
from sayso.domain.errors import InvalidInput, SaysoError
from sayso.domain.users import User
from sayso.settings import Settings
from sayso.store import UserData

log = structlog.get_logger(__name__)


class Connection(BaseModel, frozen=True):
    name: ClassVar[str]

    def __repr_args__(self) -> list[tuple[str, object]]:
        return []  # keeps secrets out of logs


class Smtp(Connection, frozen=True):
    name = "smtp"
    url: str
    mail_from: str | None = None


class Notify(Connection, frozen=True):
    name = "notify"
    urls: list[str]


Kind = TypeVar("Kind", bound=Connection)
T = TypeVar("T")


@dataclass(frozen=True)
class Accounts:
    """One user's connections, within a transaction."""

    settings: Settings
    user: User
    data: UserData

    @classmethod
    def of(cls, ctx: Context) -> "Accounts":
        return cls(ctx.services.settings, ctx.request.user, ctx.data)

    def get(self, kind: type[Kind]) -> Kind | None:
        return _opened(self.settings, self.data, self.user.user_id, kind)

    def put(self, connection: Connection) -> None:
        plain = connection.model_dump_json().encode()
        sealed = vault.seal(self.settings, self.user.user_id, connection.name, plain)
        self.data.secrets.put(connection.name, sealed)

    def _smtp(self) -> smtp.Account | None:
        """The account that the user connected. The one in the settings is the owner's alone."""
        if stored := self.get(Smtp):
            return smtp.Account.parse(stored.url, stored.mail_from, public_only=not self.user.is_owner)
        if not (self.user.is_owner and self.settings.smtp_url):
            return None
        try:
            url = self.settings.smtp_url.get_secret_value()
            return smtp.Account.parse(url, self.settings.mail_from, public_only=False)
        except InvalidInput as error:
            raise InvalidInput(f"SAYSO_SMTP_URL or SAYSO_MAIL_FROM is wrong. {error}") from None

    def mail(self) -> smtp.Account:
        if account := self._smtp():
            return account
        raise NotConnected(
            "No mail account is connected. Run `sayso connect smtp` or `sayso connect google`."
        )

    def own_address(self) -> str | None:
        try:
            return self.mail().sender.address
        except SaysoError:
            return None


async def look_up(services: Services, user: User, find: Callable[[Accounts], T]) -> T:
    """For a delivery, which runs in no transaction."""

    def read() -> T:
        with services.store.reading(user.user_id) as data:
            return find(Accounts(services.settings, user, data))

    return await asyncio.to_thread(read)


def lacking(find: Callable[[Accounts], object]) -> Callable[[Context], str | None]:
    """An action's `unconnected`, from the look-up that its delivery makes."""

    def unconnected(ctx: Context) -> str | None:
        try:
            find(Accounts.of(ctx))
        except SaysoError as error:
            return str(error)
        return None

    return unconnected


def notify_urls(services: Services, user_id: str) -> list[str]:
    """Where the user's reminders are pushed to. Nowhere, if that cannot be unsealed."""
    try:
        with services.store.reading(user_id) as data:
            stored = _opened(services.settings, data, user_id, Notify)
    except NotConnected as error:
        log.warning(str(error), user_id=user_id)
        return []
    return stored.urls if stored else []


def _opened(settings: Settings, data: UserData, user_id: str, kind: type[Kind]) -> Kind | None:
    sealed = data.secrets.get(kind.name)
    return kind.model_validate_json(vault.unseal(settings, user_id, kind.name, sealed)) if sealed else None
