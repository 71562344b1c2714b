"""What the routes of tasks, events and notes share."""

from typing import Annotated, Any

from fastapi import Query, Response

from sayso.api.access import Body
from sayso.assistant import Core
from sayso.domain.errors import InvalidInput, NotFound
from sayso.domain.paging import MAX_PAGE
from sayso.domain.record import Kind
from sayso.domain.users import Request

Limit = Annotated[int, Query(ge=1, le=MAX_PAGE)]
DEFAULT_LIMIT = 100


def stored(core: Core, caller: Request, kind: Kind, record_id: str) -> Any:
    """By id alone. A path never holds a description, which might match something else."""
    with core.store.reading(caller.user_id) as data:
        if record := data.records(kind).get(record_id):
            return record
    raise NotFound(f"There is no {kind} with that id.")


def patch_of(body: Body, *, required: tuple[str, ...]) -> dict[str, Any]:
    """The fields to change. A null clears a field, unless the record cannot do without it."""
    fields = body.arguments()
    if not fields:
        raise InvalidInput("Give at least one field to change.")
    if cleared := [name for name in required if name in fields and fields[name] is None]:
        raise InvalidInput(f"{', '.join(cleared)}: cannot be null")
    return fields


async def written(core: Core, caller: Request, response: Response, action: str, args: dict[str, Any]) -> Any:
    """The record that an action wrote. Its receipt, by which it can be undone, is named in a header."""
    receipt = await core.runner.call(caller, action, args)
    response.headers["Sayso-Receipt"] = receipt.id
    return receipt.result
