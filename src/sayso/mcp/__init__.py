"""Sayso as an MCP server. The SDK is slow to import, so nothing here loads it until /mcp is called."""

from fastapi import FastAPI

from sayso.mcp.endpoint import Endpoint


def mount(app: FastAPI) -> None:
    for path in ("/mcp", "/mcp/", "/mcp/{toolset}"):
        app.router.add_route(path, Endpoint(), methods=["POST"], include_in_schema=False)  # type: ignore[arg-type]
