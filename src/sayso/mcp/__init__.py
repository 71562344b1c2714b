"""Sayso as an MCP server. `sayso mcp` needs only the protocol, and `sayso serve` no SDK until /mcp is called."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi import FastAPI


def mount(api: "FastAPI") -> None:
    from sayso.mcp.endpoint import router

    api.include_router(router)
