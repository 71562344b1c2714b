"""What Sayso does by itself: routines on a schedule, and watches on a price."""

from decimal import Decimal
from typing import Any, ClassVar

from pydantic import Field

from sayso.domain.record import Kind, Record
from sayso.domain.values import Moment, ZoneName, new_id


class Routine(Record):
    kind: ClassVar[Kind] = "routine"

    routine_id: str = Field(default_factory=new_id)
    recurrence: str
    series_start: Moment
    timezone: ZoneName
    steps: list[dict[str, Any]] = Field(description="Planned once, so that running it needs no model")

    @property
    def searchable(self) -> str:
        return self.title


class Watch(Record):
    kind: ClassVar[Kind] = "watch"

    watch_id: str = Field(default_factory=new_id)
    url: str
    below: Decimal | None = Field(description="With none, any drop from the first price seen")
    currency: str | None = None

    @property
    def searchable(self) -> str:
        return self.url
