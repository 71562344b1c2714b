"""Where Google sends the user's browser back. A browser has no token, so this is outside /api/v1."""

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from sayso.api.access import Sayso
from sayso.api.errors import STATUSES
from sayso.domain.errors import SaysoError

CALLBACK = "/oauth/google/callback"
PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}

router = APIRouter(tags=["connections"])


@router.get(CALLBACK, response_class=PlainTextResponse)
async def google_callback(app: Sayso, state: str = "", code: str | None = None) -> PlainTextResponse:
    """Needs no token: `state` is its proof, and works once."""
    try:
        user = await app.connections.finish_google_consent(state, code)
    except SaysoError as error:
        return PlainTextResponse(str(error), STATUSES.get(error.code, 400), PRIVATE)
    return PlainTextResponse(f"Google is connected for “{user.name}”. You can close this page.", 200, PRIVATE)
