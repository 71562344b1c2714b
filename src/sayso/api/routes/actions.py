"""/classes and /actions"""

from pydantic import Field

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.app.actions import ActionClass
from sayso.app.requests import Circumstances
from sayso.domain.paging import Page
from sayso.domain.receipts import Receipt
from sayso.domain.values import Arguments

router = access.make_router("actions")


class Call(Circumstances, Body):
    args: Arguments = Field(default_factory=dict)


@router.get("/classes")
def classes(app: Sayso, caller: Caller) -> Page[ActionClass]:
    """Every action, with its risk and whether it is ready."""
    return Page(items=app.actions.list_classes(caller))


@router.post("/actions/{name}")
async def call(name: str, app: Sayso, caller: Caller, body: Call | None = None) -> Receipt:
    """Run any action by name, through the same gate as a message."""
    body = body or Call()
    return await app.actions.call(body.make_request(caller), name, body.args)
