from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from itertools import islice, pairwise
from time import process_time
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sayso.when import (
    BadRule,
    Clock,
    UnclearTime,
    amend,
    check_rule,
    describe_rule,
    find,
    find_zone,
    move_rule,
    occurrences,
    resolve,
    show,
)
from sayso.when.grammar import words

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

ZONES = ["UTC", "America/New_York", "Europe/Berlin", "Asia/Kathmandu", "Australia/Lord_Howe"]
NUMERALS = "0 3 12 31 1030 2028 999999 2nd 31st 9:15 25:00 3/4 1.5 2-4 3pm 12am 0001-01-01 9999-12-31T23:59Z"
JOINTS = "every every at for in of the to until and ago no tomorrow tonight midnight weekdays est"
VOCABULARY = [words.WEEKDAYS, words.MONTHS, words.UNITS, words.MARKERS, words.WHICH, words.DIRECTIONS]

minutes = st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)).map(
    lambda moment: moment.replace(second=0, microsecond=0, tzinfo=UTC)
)
clocks = st.builds(
    lambda now, zone, day_first, hour24: Clock(now.astimezone(ZoneInfo(zone)), day_first, hour24),
    minutes,
    st.sampled_from(ZONES),
    st.booleans(),
    st.booleans(),
)
word = st.one_of(st.sampled_from(list(table)) for table in [NUMERALS.split(), JOINTS.split(), *VOCABULARY])
phrases = st.lists(word, min_size=1, max_size=6).map(" ".join)
rules = st.builds(
    "{};INTERVAL={}{}".format,
    st.sampled_from(
        [
            "FREQ=HOURLY",
            "FREQ=DAILY",
            "FREQ=DAILY;BYHOUR=8,20",
            "FREQ=WEEKLY",
            "FREQ=WEEKLY;BYDAY=SU,TU;WKST=SU",
            "FREQ=MONTHLY",
            "FREQ=MONTHLY;BYMONTHDAY=1,-1",
            "FREQ=MONTHLY;BYMONTHDAY=15,30",
            "FREQ=MONTHLY;BYDAY=2TU,-1FR",
            "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1",
            "FREQ=YEARLY",
            "FREQ=YEARLY;BYMONTH=11;BYDAY=4TH",
            "FREQ=YEARLY;BYDAY=20MO",
            "FREQ=YEARLY;BYYEARDAY=100,-1",
            "FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO",
        ]
    ),
    st.integers(1, 5),
    st.sampled_from(["", ";COUNT=7", ";UNTIL=20500101"]),
)


@seeded
@given(phrases | st.text(), clocks, st.none() | minutes | st.dates(date(2020, 1, 1), date(2040, 1, 1)))
def test_any_words_give_a_sound_time_or_a_question(text, clock, base):
    try:
        when = resolve(text, clock, base=base)
    except UnclearTime as error:
        question = str(error)
    else:
        question = "?"
        assert when.end is None or (type(when.end) is type(when.start) and when.start <= when.end)
        assert when.loose == (when.usual is not None)
        assert when.recurrence is None or next(occurrences(when.recurrence, when.start)) == when.start
    assert question.endswith("?")


@seeded
@given(phrases | st.text(), clocks)
def test_any_text_is_safe_to_search(text, clock):
    edges = [edge for span in find(text) for edge in (span.start, span.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)
    find_zone(text)
    amend(text, text, clock)
    with suppress(BadRule):
        check_rule(text, clock.now)


@seeded
@given(minutes, clocks)
def test_iso_is_taken_literally(moment, clock):
    assert resolve(moment.isoformat(), clock).start.timestamp() == moment.timestamp()


@seeded
@given(minutes, clocks)
def test_what_is_shown_reads_back(moment, clock):
    local = moment.astimezone(clock.zone)
    assume(local.year != clock.today.year or local.date() >= clock.today)
    assume(not (clock.hour24 and 10 <= local.hour <= 12))  # "10:30" alone could be either half
    assert resolve(show(moment, clock), clock).start == local.replace(fold=0)


@seeded
@given(st.integers(3, 12), st.sampled_from(["", "am", "pm", ":30"]), clocks)
def test_a_time_alone_is_within_the_next_day(hour, suffix, clock):
    assert timedelta() <= resolve(f"at {hour}{suffix}", clock).start - clock.now < timedelta(days=1)


@seeded
@given(st.integers(1, 5000), clocks)
def test_an_offset_in_minutes_is_elapsed_time(count, clock):
    assert resolve(f"in {count} minutes", clock).start.timestamp() == clock.now.timestamp() + 60 * count


@seeded
@given(rules, minutes, st.integers(0, 1500))
def test_occurrences_agree_with_dateutil(rule, start, days_later):
    rule, since = check_rule(rule, start), start + timedelta(days_later)
    expected = rrulestr(rule, dtstart=start).xafter(since, count=12, inc=True)
    assert list(islice(occurrences(rule, start, since), 12)) == list(expected)
    assert describe_rule(rule).startswith("every ")


@seeded
@given(rules, clocks)
def test_occurrences_ascend_through_clock_changes(rule, clock):
    stamps = [moment.timestamp() for moment in islice(occurrences(rule, clock.now), 15)]
    assert all(earlier < later for earlier, later in pairwise(stamps))


@seeded
@given(rules, minutes, st.integers(-60_000, 60_000))
def test_a_moved_series_starts_where_it_was_moved_to(rule, anchor, by_minutes):
    rule = check_rule(rule, anchor)
    old = next(occurrences(rule, anchor))
    new = old + timedelta(minutes=by_minutes)
    assert next(occurrences(move_rule(rule, old, new), new)) == new


@pytest.mark.parametrize("unit", ["1 ", "day after ", "every monday and ", "tomorrow no ", "a "])
def test_time_grows_with_length_and_no_faster(unit):
    def seconds(length):
        text, began = unit * (length // len(unit)), process_time()
        find(text)
        with suppress(UnclearTime):
            resolve(text, Clock(datetime(2027, 3, 10, tzinfo=ZoneInfo("UTC"))))
        return process_time() - began

    assert seconds(4000) < 30 * seconds(400) + 0.1
