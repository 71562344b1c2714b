"""When a task or an event rings."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import AfterValidator, AwareDatetime, Field, TypeAdapter, model_validator

from sayso.domain.moments import instant
from sayso.domain.paging import Position
from sayso.domain.values import Moment, Value, check_year

MAX_REMINDERS = 100
MAX_MINUTES_BEFORE = 366 * 24 * 60

MinutesBefore = Annotated[int, Field(ge=0, le=MAX_MINUTES_BEFORE)]


def check_one_time(minutes_before: object, at: object) -> None:
    if (minutes_before is None) == (at is None):
        raise ValueError("a reminder takes either minutes_before or at")


class Reminder(Value):
    """At a set time, or some time before each start or due time."""

    minutes_before: MinutesBefore | None = Field(default=None, exclude_if=lambda value: value is None)
    at: Annotated[AwareDatetime, AfterValidator(check_year)] | None = Field(
        default=None, exclude_if=lambda value: value is None
    )

    @model_validator(mode="after")
    def _check_one_time(self) -> Self:
        check_one_time(self.minutes_before, self.at)
        return self


class ComingReminder(Value):
    """One time that a task or an event will ring."""

    at: datetime
    title: str
    task_id: str | None = None
    event_id: str | None = None
    due: Moment | None = Field(description="The start or due time that it is counted from, if it is")

    @property
    def position(self) -> Position:
        return instant(self.at), f"{self.task_id or self.event_id} {self.due and instant(self.due)}"


Reminders = Annotated[
    Annotated[list[Reminder], Field(max_length=MAX_REMINDERS)] | None,
    Field(description="Null for the profile's default, and empty for none"),
]
parse_reminders = TypeAdapter[list[Reminder] | None](Reminders).validate_python
