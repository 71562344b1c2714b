"""A toolset's actions as MCP tools. A call takes the same way through the gate as any other."""

import asyncio
from typing import Any

import structlog
from mcp import types
from pydantic import Field, TypeAdapter, ValidationError

from sayso.actions.arguments import Arguments
from sayso.app.app import App
from sayso.app.toolsets import Tool
from sayso.domain import values
from sayso.domain.errors import InvalidInput, SaysoError, internal_error
from sayso.domain.receipts import Receipt
from sayso.domain.users import Request
from sayso.mcp import results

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
    def __init__(self, app: App, caller: Request, toolset: str) -> None:
        self._toolsets = app.toolsets
        self._caller = caller
        self._toolset = toolset

    async def list_tools(self) -> types.ListToolsResult:
        tools = self._toolsets.list_tools(self._toolset)
        return types.ListToolsResult(tools=[*map(_declare_tool, tools), GET_RECEIPT])

    async def call_tool(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        try:
            return results.render_receipt(await self._run_tool(name, STORABLE.validate_python(arguments)))
        except ValidationError as error:
            return results.render_error(InvalidInput.from_validation(error))
        except SaysoError as error:
            return results.render_error(error)
        except Exception as error:  # the SDK would pass on its text, which is not written for a caller
            log.exception("an MCP call failed", action=name)
            return results.render_error(internal_error(error))

    async def _run_tool(self, name: str, arguments: dict[str, Any]) -> Receipt:
        if name == GET_RECEIPT.name:
            receipt_id = GetReceipt.parse(arguments).receipt_id
            return await asyncio.to_thread(
                self._toolsets.get_receipt, self._caller, self._toolset, receipt_id
            )
        return await self._toolsets.call_tool(self._caller, self._toolset, name, arguments)


def _declare_tool(tool: Tool) -> types.Tool:
    for part in (tool.schema, *tool.schema["properties"].values()):
        part.pop("title", None)  # it only repeats the name, at a cost in the client's window
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description + RISK_NOTES.get(tool.risk, ""),
        input_schema=tool.schema,
        annotations=types.ToolAnnotations(
            read_only_hint=not tool.writes,
            destructive_hint=tool.is_destructive,
            idempotent_hint=not tool.writes,
            open_world_hint=tool.reaches_outside,
        ),
    )
