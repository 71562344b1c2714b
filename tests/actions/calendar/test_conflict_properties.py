"""Sayso's conflict check, against a slow and obvious one."""

from datetime import UTC, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.person import NOW

QUARTER = timedelta(minutes=15)

bookings = st.tuples(
    st.integers(1, 6),  # days from now, which cross the change of clocks
    st.integers(16, 40),  # quarters of an hour into the day
    st.sampled_from([1, 2, 4, 9, 60]),  # quarters of an hour long
    st.sampled_from([None, None, ("DAILY", 1), ("DAILY", 2), ("WEEKLY", 7)]),
    st.integers(2, 4),  # repeats
)


def expanded(day, quarter, length, repeat, count):
    first = NOW.replace(hour=0) + timedelta(days=day) + quarter * QUARTER
    starts = [first + timedelta(days=n * repeat[1]) for n in range(count)] if repeat else [first]
    return [(start.astimezone(UTC), start.astimezone(UTC) + length * QUARTER) for start in starts]


@settings(max_examples=40)
@given(st.lists(bookings, min_size=2, max_size=6))
def test_a_booking_is_refused_exactly_when_it_would_overlap(owner, wanted):
    me, taken = owner.new_user(), []
    for booking in wanted:
        *_, repeat, count = booking
        times = expanded(*booking)
        body = {"title": "x", "start_time": times[0][0].isoformat(), "end_time": times[0][1].isoformat()}
        if repeat:
            interval = repeat[1] if repeat[0] == "DAILY" else 1
            body["recurrence"] = f"FREQ={repeat[0]};INTERVAL={interval};COUNT={count}"
        clashes = any(start < to and since < end for start, end in times for since, to in taken)

        assert me.request("POST", "/events/", body).status_code == (409 if clashes else 201)
        taken += [] if clashes else times
    assert len(me.agenda(days=60)) == len(taken)
