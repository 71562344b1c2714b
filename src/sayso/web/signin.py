"""Signing a browser in and out."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from sayso.api.access import Sayso
from sayso.api.browser import COOKIE, signed_in_user
from sayso.assistant import Core
from sayso.domain.tokens import LIFETIMES
from sayso.domain.users import User
from sayso.web.rendering import render

router = APIRouter(include_in_schema=False)


@router.get("/signin")
def by_link(request: Request, core: Sayso, code: str | None = None) -> Response:
    if code and (user := core.store.accounts.redeem(code)):
        return _signed_in(request, core, user)
    if signed_in_user(request):
        return RedirectResponse("/", 303)
    problem = "That link has been used, or has expired." if code else None
    return render("signin", 401 if code else 200, problem=problem)


@router.post("/signin")
def by_token(request: Request, core: Sayso, token: Annotated[str, Form()] = "") -> Response:
    # Another site must not be able to sign a browser in to an account of its own choosing.
    origin = request.headers.get("Origin", "").partition("://")[2]
    if request.headers.get("Sec-Fetch-Site") != "same-origin" and origin != request.headers.get("Host"):
        return render("signin", 403, problem="That form came from another site.")
    if user := core.store.accounts.holder_of(token.strip()):
        return _signed_in(request, core, user)
    return render("signin", 401, problem="That token is not valid.")


@router.post("/signout")
def sign_out(request: Request, core: Sayso) -> Response:
    if signed_in_user(request):
        core.store.accounts.revoke_secret(request.cookies[COOKIE])
    response = Response(status_code=204)
    response.delete_cookie(COOKIE)
    return response


def _signed_in(request: Request, core: Core, user: User) -> Response:
    response = RedirectResponse("/", 303, {"Cache-Control": "no-store"})
    public = core.settings.public_url
    response.set_cookie(
        COOKIE,
        core.store.accounts.issue_token(user, "browser", "Browser"),
        max_age=int(LIFETIMES["browser"].total_seconds()),
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https" or bool(public and public.scheme == "https"),
    )
    return response
