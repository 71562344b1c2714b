"""The `Idempotency-Key` header: a repeated POST gets the first one's reply, and does nothing again."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Any, TypeVar

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from python_multipart.multipart import parse_options_header

from sayso.domain import users
from sayso.domain.errors import InvalidInput, SaysoError, Unavailable, WrongState
from sayso.domain.values import utc_now
from sayso.store import Store
from sayso.store.idempotency import Attempt, IdempotencyKeys

T = TypeVar("T")

HEADER = "Idempotency-Key"
MAX_KEY = 255
DOCUMENTED: dict[str, Any] = {
    "name": HEADER,
    "in": "header",
    "description": "Any unique text. A repeat within 7 days gets the first reply and does nothing again.",
    "schema": {"type": "string", "maxLength": MAX_KEY},
}


async def at_most_once(
    request: Request, store: Store, caller: users.Request, handle: Callable[[Request], Awaitable[Response]]
) -> Response:
    key = request.headers.get(HEADER)
    if request.method != "POST" or not key:
        return await handle(request)
    if len(key) > MAX_KEY:
        raise InvalidInput(f"{HEADER}: at most {MAX_KEY} characters")

    def stored(work: Callable[[IdempotencyKeys], T]) -> T:
        with store.writing(caller.user_id) as data:
            return work(data.idempotency_keys)

    fingerprint = await asyncio.to_thread(_fingerprint, request, caller, await request.body())
    if earlier := await asyncio.to_thread(stored, lambda keys: keys.claim(key, fingerprint)):
        return _replayed(earlier, fingerprint)
    began = utc_now()
    try:
        response = await handle(request)
    except (SaysoError, RequestValidationError) as error:
        # A refused request wrote nothing, so it may be tried again. But the database can fail it halfway.
        is_cut_off = isinstance(error, Unavailable) and await asyncio.to_thread(_wrote, store, caller, began)
        if not is_cut_off:
            await asyncio.to_thread(stored, lambda keys: keys.release(key))
        raise
    keepable = "no-store" not in response.headers.get("Cache-Control", "")
    body = bytes(response.body) if keepable else None
    await asyncio.to_thread(stored, lambda keys: keys.finish(key, response.status_code, body))
    return response


def _wrote(store: Store, caller: users.Request, since: datetime) -> bool:
    with store.reading(caller.user_id) as data:
        return any(receipt.created_at >= since for receipt in data.receipts.page(limit=1).items)


def _fingerprint(request: Request, caller: users.Request, body: bytes) -> str:
    """A form's boundary is left out, as a client makes up a new one for each try."""
    kind, options = parse_options_header(request.headers.get("Content-Type"))
    if kind == b"multipart/form-data" and (boundary := options.get(b"boundary")):
        body = body.replace(b"--" + boundary, b"--")
    # An agent's reply must never be replayed to the user, as if it were their own.
    digest = hashlib.sha256(f"{caller.by_agent} {request.url.path}?{request.url.query}\n".encode())
    digest.update(body)
    return digest.hexdigest()


def _replayed(earlier: Attempt, fingerprint: str) -> Response:
    if earlier.fingerprint != fingerprint:
        raise InvalidInput(f"This {HEADER} was used for a different request.")
    if earlier.status is None:
        raise WrongState(
            f"The first request with this {HEADER} is still running, or was cut off. See /receipts/."
        )
    if earlier.body is None:
        raise WrongState(f"The request with this {HEADER} was carried out. Its reply is not kept.")
    return Response(earlier.body, earlier.status, {"Idempotent-Replayed": "true"}, "application/json")
