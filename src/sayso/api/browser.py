"""A browser's sign-in: its cookie, and the proof that a write comes from Sayso's own pages."""

import hashlib
import secrets

from fastapi import Request

from sayso.assistant import Core
from sayso.domain.errors import Forbidden
from sayso.domain.users import User

COOKIE = "sayso_session"
CSRF_HEADER = "X-CSRF-Token"


def csrf_token(session: str) -> str:
    """Another site can make a browser send the cookie, but can read neither it nor the page that holds this."""
    return hashlib.sha256(f"csrf:{session}".encode()).hexdigest()


def signed_in_user(request: Request) -> User | None:
    core: Core = request.app.state.core
    session = request.cookies.get(COOKIE)
    user = core.store.accounts.holder_of(session, "browser") if session else None
    if session and user and request.method not in ("GET", "HEAD"):
        proof = request.headers.get(CSRF_HEADER, "")
        if not secrets.compare_digest(proof.encode(), csrf_token(session).encode()):
            raise Forbidden("This request did not come from Sayso's own page. Reload the page and try again.")
    return user


def sign_in_link(core: Core, user: User, base_url: str) -> str:
    code = core.store.accounts.issue_token(user, "sign_in")
    return f"{str(core.settings.public_url or base_url).rstrip('/')}/signin?code={code}"
