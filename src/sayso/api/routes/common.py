"""What several groups of routes share."""

from typing import Annotated, Any

from fastapi import Depends, Query, Response

from sayso.domain.paging import MAX_PAGE
from sayso.domain.receipts import Receipt

Limit = Annotated[int, Query(ge=1, le=MAX_PAGE)]
DEFAULT_LIMIT = 100


async def _forbid_storing(response: Response) -> None:
    response.headers["Cache-Control"] = "no-store"


NO_STORE = Depends(_forbid_storing)
"""For a reply that neither a cache nor an Idempotency-Key may keep."""


def render_record(receipt: Receipt, response: Response) -> Any:
    """The record that an action wrote. Its receipt, by which it can be undone, is named in a header."""
    response.headers["Sayso-Receipt"] = receipt.id
    return receipt.result
