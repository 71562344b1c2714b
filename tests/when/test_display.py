from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from sayso.when import Clock, show, show_duration, show_span

CLOCK = Clock(datetime(2027, 3, 10, 10, tzinfo=ZoneInfo("America/New_York")))
EVENING = datetime(2027, 3, 10, 23, tzinfo=UTC)


def test_shows_a_moment_in_the_users_zone_and_style():
    assert show(EVENING, CLOCK) == "Wed, Mar 10, 6:00 PM"
    assert show(EVENING, replace(CLOCK, day_first=True, hour24=True)) == "Wed 10 Mar, 18:00"
    assert show(date(2028, 1, 3), CLOCK) == "Mon, Jan 3, 2028"


@pytest.mark.parametrize(
    ("start", "end", "text"),
    [
        (EVENING, EVENING + timedelta(hours=1), "Wed, Mar 10, 6:00 PM – 7:00 PM"),
        (EVENING, EVENING + timedelta(hours=6), "Wed, Mar 10, 6:00 PM – Thu, Mar 11, 12:00 AM"),
        (date(2027, 3, 12), date(2027, 3, 12), "Fri, Mar 12"),
        (date(2027, 3, 12), date(2027, 3, 14), "Fri, Mar 12 – Sun, Mar 14"),
    ],
)
def test_shows_a_span(start, end, text):
    assert show_span(start, end, CLOCK) == text


@pytest.mark.parametrize(("minutes", "text"), [(0, "0 min"), (90, "1 h 30 min"), (2940, "2 days 1 h")])
def test_shows_a_duration(minutes, text):
    assert show_duration(timedelta(minutes=minutes)) == text
