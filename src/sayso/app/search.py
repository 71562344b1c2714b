"""Search every kind of record."""

from pydantic import BaseModel, ConfigDict, Field

from sayso.actions.search.results import found_as_json
from sayso.actions.services import Services
from sayso.domain.passages import SearchedKind
from sayso.domain.users import Request


class Match(BaseModel):
    score: float = Field(description="From 0 to 1. Only an exact title scores 1")
    excerpt: str = Field(description="The passage that matched")


class FoundRecord(Match):
    """It also has all the fields of its record."""

    model_config = ConfigDict(extra="allow")

    kind: SearchedKind
    id: str
    title: str


class Results(BaseModel):
    more: int = Field(description="At least this many further records match")
    by_meaning: bool = Field(
        description="False when the embedding model is missing, and only keywords counted"
    )
    catching_up: bool = Field(description="True while some new records can be found only by their words")


class FoundRecords(Results):
    items: list[FoundRecord]


class Search:
    def __init__(self, services: Services) -> None:
        self._index = services.index

    def find(self, caller: Request, query: str, limit: int) -> FoundRecords:
        return FoundRecords.model_validate(found_as_json(self._index.search(caller.user_id, query, limit)))
