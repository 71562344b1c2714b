"""/search"""

from pydantic import Field

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.app.search import FoundRecords
from sayso.domain.paging import MAX_PAGE
from sayso.domain.values import Message, Value

router = access.make_router("search")


class Search(Value, Body):
    query: Message
    limit: int = Field(default=10, ge=1, le=MAX_PAGE)


@router.post("/search")
def search_records(body: Search, app: Sayso, caller: Caller) -> FoundRecords:
    return app.search.find(caller, body.query, body.limit)
