"""An item's iCalendar text as a record."""

from zoneinfo import ZoneInfo

from sayso.domain.errors import InvalidInput
from sayso.domain.events import Event
from sayso.domain.tasks import Task
from sayso.domain.users import User
from sayso.import_export import ical


def record_in(text: bytes, user: User) -> Event | Task | None:
    """None if it is cancelled."""
    reading = ical.read(text, user_id=user.user_id, zone=ZoneInfo(user.profile.timezone))
    if left_out := [problem.message for problem in reading.problems if problem.left_out]:
        raise InvalidInput(left_out[0])
    return next(iter(reading.records), None)
