"""HTTP to an outside service, with a wall-clock deadline and errors that name the service."""

import asyncio
import ssl
from functools import cache
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from sayso import __version__
from sayso.domain.errors import Unavailable

Shape = TypeVar("Shape", bound=BaseModel)

DEADLINE_SECONDS = 20


class ServiceError(Unavailable):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


@cache
def trusted_certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def client(**options: Any) -> httpx.AsyncClient:
    headers = {"User-Agent": f"Sayso/{__version__}"}
    return httpx.AsyncClient(
        headers=headers, timeout=DEADLINE_SECONDS, verify=trusted_certificates(), **options
    )


async def get(service: str, url: str, params: dict[str, Any], shape: type[Shape]) -> Shape:
    try:
        async with asyncio.timeout(DEADLINE_SECONDS), client(follow_redirects=True) as http:
            response = await http.get(url, params=params)
    except (httpx.HTTPError, TimeoutError) as error:
        raise ServiceError(
            f"{service} could not be reached ({str(error) or 'no answer in time'})."
        ) from error
    if response.is_error:
        raise ServiceError(f"{service} answered with HTTP {response.status_code}.", response.status_code)
    try:
        return shape.model_validate_json(response.content)
    except ValidationError:
        raise ServiceError(f"{service} sent a reply that could not be read.") from None
