"""/classes and /actions"""

from typing import Any

from pydantic import BaseModel, Field

from sayso.actions import phrasings
from sayso.actions.action import Area, Context
from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.assistant import Circumstances
from sayso.domain.errors import NotFound
from sayso.domain.paging import Page
from sayso.domain.receipts import Receipt
from sayso.domain.trust import Risk
from sayso.domain.values import Arguments

router = access.router("actions")


class ActionClass(BaseModel):
    action: str
    area: Area
    risk: Risk
    ready: bool
    lacks: str | None = Field(description="What to set up, if it is not ready")
    description: str
    examples: list[str]
    arguments: dict[str, Any] = Field(description="A JSON Schema")


class Call(Circumstances, Body):
    args: Arguments = Field(default_factory=dict)


@router.get("/classes")
def classes(core: Sayso, caller: Caller) -> Page[ActionClass]:
    """Every action, with its risk and whether it is ready."""
    actions = core.registry.open_to(caller.user)
    with core.store.reading(caller.user_id) as data:
        ctx = Context(caller, data, core.services)
        lacking = {action.name: action.lacks(core.services) or action.unconnected(ctx) for action in actions}
    items = [
        ActionClass(
            action=action.name,
            area=action.area,
            risk=action.risk,
            ready=not lacking[action.name],
            lacks=lacking[action.name],
            description=action.description,
            examples=phrasings.examples(action.name),
            arguments=action.arguments.model_json_schema(),
        )
        for action in actions
    ]
    return Page(items=items)


@router.post("/actions/{name}")
async def call(name: str, core: Sayso, caller: Caller, body: Call | None = None) -> Receipt:
    """Run any action by name, through the same gate as a message."""
    await core.external.load(caller.user, name)
    if name not in core.registry:
        raise NotFound("There is no such action. /classes lists them.")
    body = body or Call()
    return await core.runner.call(body.request_of(caller.user).made_by(caller), name, body.args)
