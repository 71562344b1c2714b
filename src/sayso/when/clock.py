"""The user's "now", and calendar arithmetic that respects daylight saving."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import TypeVar, cast
from zoneinfo import ZoneInfo

Moment = datetime | date
"""An aware datetime, or a bare date for a whole day."""

MomentT = TypeVar("MomentT", bound=date)

DAY = timedelta(days=1)
WEEK = timedelta(weeks=1)
LAST_SECOND = time(23, 59, 59)
# Far enough from datetime's own bounds that no zone or length can overflow them.
YEARS = range(1000, 9000)


@dataclass(frozen=True)
class Clock:
    """One request's present moment, in the user's zone, with their habits of writing dates."""

    now: datetime
    day_first: bool = False
    """3/4 is 3 April."""
    hour24: bool = False
    """Affects display only."""

    @property
    def zone(self) -> ZoneInfo:
        return cast("ZoneInfo", self.now.tzinfo)

    @property
    def today(self) -> date:
        return self.now.date()

    def local(self, moment: Moment) -> Moment:
        """The same moment in this clock's zone. A bare date belongs to no zone."""
        return moment.astimezone(self.zone) if isinstance(moment, datetime) else moment


def day_of(moment: Moment) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def monday_of(day: date) -> date:
    return day - day.weekday() * DAY


def days_in_month(year: int, month: int) -> int:
    return 31 if month == 12 else (date(year, month + 1, 1) - DAY).day


def add_months(moment: MomentT, months: int) -> MomentT:
    """Months later, on the month's last day if it lacks this one."""
    year, index = divmod(moment.year * 12 + moment.month - 1 + months, 12)
    if not date.min.year <= year <= date.max.year:
        raise OverflowError("date value out of range")
    return moment.replace(year=year, month=index + 1, day=min(moment.day, days_in_month(year, index + 1)))


def add_elapsed(moment: datetime, elapsed: timedelta) -> datetime:
    """Real time later. Plain `+` moves the wall clock, which differs across a clock change."""
    return (moment.astimezone(UTC) + elapsed).astimezone(moment.tzinfo)


def skip_dst_gap(moment: datetime) -> datetime:
    """The moment itself, or what the clocks show then if daylight saving skips that wall time."""
    return add_elapsed(moment, timedelta())
