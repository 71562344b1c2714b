"""What all records share: reading one by its id, and writing one through its action."""

import asyncio
from collections.abc import Container
from typing import Any, ClassVar, Generic, TypeVar

from sayso.actions.action import Action
from sayso.actions.services import Services
from sayso.app.actions import Actions
from sayso.domain.errors import InvalidInput, NotFound
from sayso.domain.receipts import Receipt
from sayso.domain.record import Kind, Record
from sayso.domain.users import Request

R = TypeVar("R", bound=Record)


def check_patch(fields: dict[str, Any], required: Container[str]) -> None:
    """A null clears a field, unless the record cannot do without it."""
    if not fields:
        raise InvalidInput("Give at least one field to change.")
    if cleared := [name for name, value in fields.items() if value is None and name in required]:
        raise InvalidInput(f"{', '.join(cleared)}: cannot be null")


class Records(Generic[R]):
    """A write returns its receipt, whose `result` is the record."""

    kind: ClassVar[Kind]
    required: ClassVar[tuple[str, ...]]
    _create: ClassVar[Action[Any]]
    _update: ClassVar[Action[Any]]
    _delete: ClassVar[Action[Any]]

    def __init__(self, services: Services, actions: Actions) -> None:
        self._services = services
        self._store = services.store
        self._actions = actions

    def find(self, caller: Request, record_id: str) -> R | None:
        with self._store.reading(caller.user_id) as data:
            return data.records(self.kind).get(record_id)

    def get(self, caller: Request, record_id: str) -> R:
        if record := self.find(caller, record_id):
            return record
        raise NotFound(f"There is no {self.kind} with that id.")

    async def create(self, caller: Request, fields: dict[str, Any]) -> Receipt:
        return await self._actions.call(caller, self._create.name, fields)

    async def update(self, caller: Request, record_id: str, fields: dict[str, Any]) -> Receipt:
        target = await self._resolve_target(caller, self._update, record_id)
        check_patch(fields, self.required)
        return await self._actions.call(caller, self._update.name, fields | target)

    async def delete(self, caller: Request, record_id: str, **args: Any) -> Receipt:
        target = await self._resolve_target(caller, self._delete, record_id)
        return await self._actions.call(caller, self._delete.name, args | target)

    async def _resolve_target(self, caller: Request, action: Action[Any], record_id: str) -> dict[str, str]:
        """An action would read an unknown id as a description, which might match another record."""
        record = await asyncio.to_thread(self.get, caller, record_id)
        assert action.target_argument
        return {action.target_argument: record.id}
