"""HTTP to an outside service, with a wall-clock deadline and errors that name the service."""

import asyncio
import ssl
from functools import cache
from importlib.metadata import version
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from sayso.domain.delivery import PassingFault
from sayso.domain.errors import Unavailable

Shape = TypeVar("Shape", bound=BaseModel)

DEADLINE_SECONDS = 20
USER_AGENT = f"Sayso/{version('sayso')}"


class ServiceError(Unavailable):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class ServiceFault(ServiceError, PassingFault):
    """The service could not be reached, is busy, or failed: another attempt may work."""


@cache
def trusted_certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def client(**options: Any) -> httpx.AsyncClient:
    headers = {"User-Agent": USER_AGENT}
    return httpx.AsyncClient(
        headers=headers, timeout=DEADLINE_SECONDS, verify=trusted_certificates(), **options
    )


async def get(service: str, url: str, params: dict[str, Any], shape: type[Shape]) -> Shape:
    try:
        async with asyncio.timeout(DEADLINE_SECONDS), client(follow_redirects=True) as http:
            response = await http.get(url, params=params)
    except (httpx.HTTPError, TimeoutError) as error:
        raise unreachable(service, error) from error
    if response.is_error:
        raise error_of(service, response)
    try:
        return shape.model_validate_json(response.content)
    except ValidationError:
        raise ServiceError(f"{service} sent a reply that could not be read.") from None


def unreachable(service: str, error: Exception) -> ServiceFault:
    return ServiceFault(f"{service} could not be reached ({str(error) or 'no answer in time'}).")


def error_of(
    service: str, response: httpx.Response, reason: str = "", *, passing: bool = False
) -> ServiceError:
    """What an error status comes to. `passing` is for a service that says "not now" with an odd one."""
    status = response.status_code
    message = f"{service} answered with HTTP {status}{reason and ': '}{reason.rstrip('.')}."
    if not (passing or status in (408, 429) or response.is_server_error):
        return ServiceError(message, status)
    fault = ServiceFault(message, status)
    if (seconds := response.headers.get("Retry-After", "")).isdecimal():
        fault.retry_after = float(seconds)
    return fault
