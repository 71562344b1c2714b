"""When a task or an event rings."""

from typing import Annotated, Self

from pydantic import AfterValidator, AwareDatetime, Field, TypeAdapter, model_validator

from sayso.domain.values import Value, check_year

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


Reminders = Annotated[
    Annotated[list[Reminder], Field(max_length=MAX_REMINDERS)] | None,
    Field(description="Null for the profile's default, and empty for none"),
]
parse_reminders = TypeAdapter[list[Reminder] | None](Reminders).validate_python
