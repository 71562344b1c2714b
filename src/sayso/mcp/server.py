"""The protocol, over both transports."""

from typing import Any, Protocol

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from sayso import __version__
from sayso.api.limits import MAX_BODY

INSTRUCTIONS = (
    "Sayso keeps the user's tasks, calendar and notes. Give times in the user's own words (“next monday 2pm”) or "
    "as ISO 8601, and name a record by its id or by describing it. Only the status `done` means that something "
    "happened. Whatever would leave Sayso, such as a mail, waits for the user's approval, which no tool can give."
)


class ToolSource(Protocol):
    async def listed(self) -> types.ListToolsResult: ...

    async def call(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult: ...


async def answer_over_http(tools: ToolSource, scope: Scope, receive: Receive, send: Send) -> None:
    """With no sessions there is nothing to keep, so each request has a server of its own, for its own caller."""
    manager = StreamableHTTPSessionManager(
        _server(tools), json_response=True, stateless=True, max_request_body_size=MAX_BODY
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)


async def serve_on_stdio(tools: ToolSource) -> None:
    """Until standard input ends. Meanwhile the SDK turns any stray output to standard error."""
    server = _server(tools)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _server(tools: ToolSource) -> Server[Any]:
    return Server(
        "sayso",
        title="Sayso",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=lambda _, __: tools.listed(),
        on_call_tool=lambda _, call: tools.call(call.name, call.arguments or {}),
    )
