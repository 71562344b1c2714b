"""/mcp: streamable HTTP with no sessions, so any node can answer any request."""

import asyncio
from importlib import import_module
from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response

from sayso.api import access, credentials
from sayso.api.access import Sayso
from sayso.domain.errors import Forbidden
from sayso.settings import Settings

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")

router = APIRouter(prefix="/mcp", include_in_schema=False)


@router.post("")
@router.post("/")
@router.post("/{toolset}")
async def serve(request: Request, app: Sayso, toolset: str = "full") -> Response:
    _check_origin(request, app.settings)
    # Whatever the token, a caller over MCP is an agent. A browser's cookie counts for nothing here.
    caller = (await asyncio.to_thread(credentials.identify_by_token, request)).as_agent()
    access.admit_caller(request, caller)
    app.toolsets.check_name(toolset)
    await asyncio.to_thread(import_module, "sayso.mcp.server")  # the first time, it would stall the loop
    from sayso.mcp.server import HttpAnswer
    from sayso.mcp.tools import Tools

    return HttpAnswer(Tools(app, caller, toolset), await request.body())


def _check_origin(request: Request, settings: Settings) -> None:
    """The protocol asks for this against DNS rebinding. The Host header is left alone, as a proxy may set any."""
    origin = request.headers.get("Origin")
    known = [str(address).rstrip("/") for address in (settings.public_url, *settings.cors_origins) if address]
    if origin is None or origin in known or "*" in known:
        return
    try:
        is_local = urlsplit(origin).hostname in LOOPBACK_NAMES
    except ValueError:
        is_local = False
    if not is_local:
        raise Forbidden("A page of that origin may not use /mcp. Add it to SAYSO_CORS_ORIGINS.")
