"""The registry's actions as MCP tools. A call takes the same way through the gate as any other."""

import asyncio
from typing import Any

import structlog
from mcp import types
from pydantic import Field, TypeAdapter, ValidationError

from sayso.actions.action import Action, Effect
from sayso.actions.arguments import Arguments
from sayso.assistant import Core
from sayso.domain import values
from sayso.domain.errors import InvalidInput, NotFound, SaysoError
from sayso.domain.receipts import Receipt
from sayso.domain.users import Request
from sayso.mcp import results
from sayso.mcp.toolsets import TOOLSETS
from sayso.runner.attempt import internal_error
from sayso.runner.decisions import receipt_named

STORABLE = TypeAdapter(values.Arguments)
RISK_NOTES = {
    "soft": " It may wait for the user's approval.",
    "hard": " It only makes a draft, which waits for the user's approval.",
}

log = structlog.get_logger(__name__)


class GetReceipt(Arguments):
    receipt_id: values.Name = Field(description="From an earlier result")


GET_RECEIPT = types.Tool(
    name="get_receipt",
    title="Get receipt",
    description="See what has become of an earlier call, such as one that waited for the user's approval.",
    input_schema=GetReceipt.model_json_schema(),
    annotations=types.ToolAnnotations(
        read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
    ),
)


class Tools:
    def __init__(self, core: Core, caller: Request, toolset: str) -> None:
        self._core = core
        self._caller = caller
        self._actions = {action.name: action for action in filter(TOOLSETS[toolset], core.registry)}

    async def listed(self) -> types.ListToolsResult:
        usable = (action for action in self._actions.values() if not action.lacks(self._core.services))
        return types.ListToolsResult(tools=[*map(_declared, usable), GET_RECEIPT])

    async def call(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        try:
            return results.of_receipt(await self._run(name, STORABLE.validate_python(arguments)))
        except ValidationError as error:
            return results.of_error(InvalidInput.from_validation(error))
        except SaysoError as error:
            return results.of_error(error)
        except Exception as error:  # the SDK would pass on its text, which is not written for a caller
            log.exception("an MCP call failed", action=name)
            return results.of_error(internal_error(error))

    async def _run(self, name: str, arguments: dict[str, Any]) -> Receipt:
        if name == GET_RECEIPT.name:
            return await asyncio.to_thread(self._receipt, GetReceipt.parse(arguments).receipt_id)
        if name not in self._actions:
            raise NotFound(f"There is no such tool here. There are: {', '.join(self._actions)}.")
        return await self._core.runner.call(self._caller, name, arguments)

    def _receipt(self, receipt_id: str) -> Receipt:
        """A toolset shows nothing of what lies outside it, by way of a receipt either."""
        with self._core.store.reading(self._caller.user_id) as data:
            receipt = receipt_named(data, receipt_id)
        if receipt.action not in self._actions:
            raise NotFound(f"There is no receipt {receipt_id} in this toolset.")
        return receipt


def _declared(action: Action[Any]) -> types.Tool:
    schema = action.arguments.model_json_schema()
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)  # it only repeats the name, at a cost in the client's window
    return types.Tool(
        name=action.name,
        title=action.label.capitalize(),
        description=action.description + RISK_NOTES.get(action.risk, ""),
        input_schema=schema,
        annotations=types.ToolAnnotations(
            read_only_hint=not action.writes,
            destructive_hint=action.risk == "hard" or action.effect in (Effect.CHANGE, Effect.DELETE),
            idempotent_hint=not action.writes,
            open_world_hint=action.area in ("lookup", "outbound"),
        ),
    )
