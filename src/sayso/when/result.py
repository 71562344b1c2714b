"""What words about time come to."""

from dataclasses import dataclass
from datetime import timedelta
from zoneinfo import ZoneInfo

from sayso.when.clock import Moment


@dataclass(frozen=True)
class When:
    start: Moment | None = None
    """In the clock's zone. None for a bare duration or shift; with a repeat, its first occurrence."""
    end: Moment | None = None
    """Only if a range or a window was said. A bare date is the last day, inclusive."""
    duration: timedelta | None = None
    """A length that was said ("for 90 minutes"), never one worked out from a range."""
    recurrence: str | None = None
    """A normalised RRULE body. Its days and hours are those of `zone`, if one was named."""
    from_completion: bool = False
    """Each repeat counts from when the last was done."""
    has_date: bool = False
    """The words gave a day, or an offset such as "in 20 mins"."""
    has_time: bool = False
    """The words gave a clock time, or an offset of hours or minutes."""
    all_day: bool = False
    loose: bool = False
    """`start` to `end` is a window ("tomorrow afternoon", "next week"), not a booking."""
    usual: Moment | None = None
    """The moment in a loose window that a reminder should take."""
    onward: bool = False
    """The words gave a first day and no last ("after March 20"). `end` only bounds a search."""
    end_excluded: bool = False
    """`end` is the first day of what comes next, as in "until April"."""
    deadline: bool = False
    within_day: bool = False
    """The deadline is about its own day alone: "Friday before noon", and not "before Friday noon"."""
    shift: timedelta | None = None
    """A relative move: "half an hour later"."""
    stretch: timedelta | None = None
    """A change of length: "30 minutes longer"."""
    zone: ZoneInfo | None = None
    """A zone that the words named."""
