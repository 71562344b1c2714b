"""The codec as sync uses it: a record is written over the text that another program keeps of it."""

from datetime import date, timedelta
from zoneinfo import ZoneInfo

import pytest

from sayso.domain.events import Event
from sayso.domain.moments import Window
from sayso.domain.tasks import Evidence, Task
from sayso.import_export import ical
from tests.import_export.files import sample
from tests.support.person import NOW

HOUR = timedelta(hours=1)
AS_READ = {"event_id", "task_id", "uid", "source", "created_at", "updated_at"}


def read(data, title=None, zone=NOW.tzinfo):
    records = ical.read(data, user_id="me", zone=zone).records
    return next(record for record in records if title in (None, record.title))


def lines(data):
    return set(data.decode().replace("\r", "").replace("\n ", "").replace("\n\t", "").splitlines())


def changed_names(before, after):
    return {line.replace(";", ":").partition(":")[0] for line in lines(before) ^ lines(after)}


def with_zones(name):
    """As a server keeps it."""
    return ical.write([], over=sample(name))


def nth(series, number):
    return list(series.occurrences(Window.of(date(2035, 1, 1), date(2035, 12, 31)), NOW.tzinfo))[number]


@pytest.mark.parametrize(
    "record",
    [
        Event(
            title='a;b,"c"\\n',
            start_time="2035-03-08",
            end_time="2035-03-09",
            timezone="Asia/Tokyo",
            busy=False,
        ),
        Event(
            title="In the repeated hour",
            start_time="2035-11-04T01:15-05:00",
            end_time="2035-11-04T01:45-05:00",
            timezone="America/New_York",
            description="one\n\ntwo 🎉" * 40,
            attendees=["Sam", "kim@example.org", 'Lee, "K" <lee@example.org>'],
        ),
        Event(title="Off the rule", start_time=NOW, end_time=NOW + HOUR, recurrence="FREQ=WEEKLY;BYDAY=FR"),
        Task(title="Plain"),
        Task(
            title="Put off once",
            due_date="2035-03-16T09:00+01:00",
            occurrence="2035-03-15T09:00+01:00",
            series_start="2035-03-01T09:00+01:00",
            recurrence="FREQ=WEEKLY;COUNT=5",
            timezone="Europe/Paris",
            due_kind="scheduled",
            duration_minutes=50,
            priority="high",
            list_name="work",
            tags=["a,b", "c"],
            metadata={"n": [1, "x\\y"]},
            evidence=Evidence(source="user", text="did it", at=NOW),
        ),
    ],
    ids=lambda record: record.title,
)
def test_a_record_reads_back_as_it_was_written(record):
    back = read(ical.write([record]), zone=ZoneInfo("Pacific/Auckland"))
    assert back.model_dump(exclude=AS_READ) == record.model_dump(exclude=AS_READ)


@pytest.mark.parametrize("name", ["google.ics", "outlook.ics", "apple.ics", "thunderbird.ics"])
def test_only_what_changed_is_written(name):
    text = with_zones(name)
    for record in ical.read(text, user_id="me", zone=NOW.tzinfo).records:
        assert lines(ical.write([record], over=text)) == lines(text)
        described = record.changed(description="new")
        written = ical.write([described], over=text)
        assert changed_names(text, written) <= {"DESCRIPTION", "DTSTAMP", "LAST-MODIFIED"}
        assert ical.gist(read(written, record.title)) == ical.gist(described)


def test_a_moved_occurrence_inherits_alarms_and_replies_and_a_cancelled_one_is_excluded():
    text = with_zones("google.ics")
    series = read(text, "Stand-up")
    first = nth(series, 0)
    moved = first.model_copy(
        update={"start_time": first.start_time + HOUR, "end_time": first.end_time + HOUR}
    )
    series = series.with_occurrence(moved).with_occurrence(nth(series, 2), cancelled=True)

    written = ical.write([series], over=text)
    assert ical.gist(read(written, "Stand-up")) == ical.gist(series)
    assert written.count(b"BEGIN:VALARM") == written.count(b"PARTSTAT=ACCEPTED") == 2
    assert b"Stand-up and review" not in written


def test_a_new_time_raises_the_sequence_and_a_new_guest_is_not_mailed():
    text = with_zones("google.ics")
    old = read(text, "Stand-up")
    new = old.changed(end_time=old.end_time + HOUR, attendees=[*old.attendees, "sam@example.org"])
    added = lines(ical.write([new], over=text)) - lines(text)
    assert {line for line in added if not line.startswith(("DTSTAMP", "LAST-MODIFIED"))} == {
        "DTEND;TZID=America/New_York:20350305T103000",
        "ATTENDEE;SCHEDULE-AGENT=CLIENT:mailto:sam@example.org",
    }
    assert b"SEQUENCE:2" not in ical.write([new], over=text)


@pytest.mark.parametrize(("name", "title"), [("apple.ics", "Pottery"), ("google.ics", "Their board meeting")])
def test_an_irregular_series_takes_any_change(name, title):
    text = with_zones(name)
    old = read(text, title)
    single = old.changed(recurrence=None, overrides=[])
    for new in (old.with_occurrence(nth(old, -1), cancelled=True), old.changed(location="Annex"), single):
        assert ical.gist(read(ical.write([new], over=text), title)) == ical.gist(new)
