"""What several groups of routes share."""

from typing import Annotated, Any

from fastapi import Depends, Query, Response

from sayso.domain.errors import InvalidInput
from sayso.domain.paging import MAX_PAGE
from sayso.domain.receipts import Receipt
from sayso.domain.values import check_year, from_iso
from sayso.when import Moment

Limit = Annotated[int, Query(ge=1, le=MAX_PAGE)]
DEFAULT_LIMIT = 100
Bound = Annotated[str | None, Query(description="ISO 8601. A bare date is a whole day, and is included.")]


async def _forbid_storing(response: Response) -> None:
    response.headers["Cache-Control"] = "no-store"


NO_STORE = Depends(_forbid_storing)
"""For a reply that neither a cache nor an Idempotency-Key may keep."""


def render_record(receipt: Receipt, response: Response) -> Any:
    """The record that an action wrote. Its receipt, by which it can be undone, is named in a header."""
    response.headers["Sayso-Receipt"] = receipt.id
    return receipt.result


def parse_bound(name: str, text: str | None) -> Moment | None:
    try:
        return None if text is None else check_year(from_iso(text))
    except ValueError:
        raise InvalidInput(f"{name}: expected an ISO 8601 time or date. In a URL, write + as %2B.") from None
