"""Signing a browser in and out."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from sayso.api.access import Sayso
from sayso.api.browser import COOKIE, identify_by_cookie
from sayso.app.app import App
from sayso.domain.tokens import LIFETIMES
from sayso.web.rendering import render

router = APIRouter(include_in_schema=False)


@router.get("/signin")
def sign_in_by_link(request: Request, app: Sayso, code: str | None = None) -> Response:
    if code and (session := app.tokens.sign_in_with_code(code)):
        return _set_session_cookie(request, app, session)
    if identify_by_cookie(request):
        return RedirectResponse("/", 303)
    problem = "That link has been used, or has expired." if code else None
    return render("signin", 401 if code else 200, problem=problem)


@router.post("/signin")
def sign_in_by_token(request: Request, app: Sayso, token: Annotated[str, Form()] = "") -> Response:
    # Another site must not be able to sign a browser in to an account of its own choosing.
    origin = request.headers.get("Origin", "").partition("://")[2]
    if request.headers.get("Sec-Fetch-Site") != "same-origin" and origin != request.headers.get("Host"):
        return render("signin", 403, problem="That form came from another site.")
    if session := app.tokens.sign_in_with_token(token.strip()):
        return _set_session_cookie(request, app, session)
    return render("signin", 401, problem="That token is not valid.")


@router.post("/signout")
def sign_out(request: Request, app: Sayso) -> Response:
    if identify_by_cookie(request):
        app.tokens.sign_out(request.cookies[COOKIE])
    response = Response(status_code=204)
    response.delete_cookie(COOKIE)
    return response


def _set_session_cookie(request: Request, app: App, session: str) -> Response:
    response = RedirectResponse("/", 303, {"Cache-Control": "no-store"})
    public = app.settings.public_url
    response.set_cookie(
        COOKIE,
        session,
        max_age=int(LIFETIMES["browser"].total_seconds()),
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https" or bool(public and public.scheme == "https"),
    )
    return response
