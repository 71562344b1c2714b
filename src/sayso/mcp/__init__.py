"""Sayso as an MCP server."""

from fastapi import FastAPI


def mount(app: FastAPI) -> None:
    """Serve /mcp."""
