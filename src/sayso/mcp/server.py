"""The protocol, over both transports."""

from typing import Any, Protocol

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from sayso import __version__

INSTRUCTIONS = (
    "Sayso keeps the user's tasks, calendar and notes. Give times in the user's own words (“next monday 2pm”) or "
    "as ISO 8601, and name a record by its id or by describing it. Only the status `done` means that something "
    "happened. Whatever would leave Sayso, such as a mail, waits for the user's approval, which no tool can give."
)


class ToolSource(Protocol):
    async def list_tools(self) -> types.ListToolsResult: ...

    async def call_tool(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult: ...


class HttpAnswer(Response):
    """With no sessions there is nothing to keep, so each request has a server of its own, for its own caller."""

    def __init__(self, tools: ToolSource, asked: bytes) -> None:
        super().__init__()
        self._manager = StreamableHTTPSessionManager(_build_server(tools), json_response=True, stateless=True)
        self._unread: list[Message] = [{"type": "http.request", "body": asked}]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def replay_body() -> Message:  # the route has read the body, under Sayso's own limit
            return self._unread.pop() if self._unread else await receive()

        async with self._manager.run():
            await self._manager.handle_request(scope, replay_body, send)


async def serve_on_stdio(tools: ToolSource) -> None:
    """Until standard input ends. Meanwhile the SDK turns any stray output to standard error."""
    server = _build_server(tools)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _build_server(tools: ToolSource) -> Server[Any]:
    return Server(
        "sayso",
        title="Sayso",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=lambda _, __: tools.list_tools(),
        on_call_tool=lambda _, call: tools.call_tool(call.name, call.arguments or {}),
    )
