"""One occurrence, this and the following, or all: the past stays as it happened."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
import recurring_ical_events

from tests.support.person import local
from tests.support.waiting import eventually

WEEK = timedelta(weeks=1)


def schedule(me, start_time="every monday at 7pm", **more):
    return me.do("schedule_event", title="choir", start_time=start_time, **more)["result"]["event_id"]


def listed(me, first="2035-03-01", last="2035-04-10"):
    return me.items("/events/", start=first, end=last)


def starts(me, *days):
    return [local(event["start_time"]) for event in listed(me, *days)]


def spans(me, *days):
    return [(local(event["start_time"]), local(event["end_time"])[6:]) for event in listed(me, *days)]


@pytest.fixture
def running(me):
    """On Wednesday the 21st, after two Mondays of which the first was renamed."""
    choir = schedule(me)
    me.do("update_event", event_id=choir, occurrence="march 12", title="auditions")
    me.now += 2 * WEEK
    return choir


@pytest.mark.both_databases
def test_this_and_the_following_become_a_record_of_their_own_and_one_undo_joins_them(me):
    task = me.post("/tasks/", title="learn the part")["task_id"]
    reminders = [{"minutes_before": 30}, {"at": "2035-03-30T09:00:00-04:00"}]
    choir = schedule(me, "every monday at 7pm for 4 weeks", linked_task_id=task, reminders=reminders)
    before = me.only("events")
    patch = {"occurrence": "2035-03-26", "scope": "following", "start_time": "8pm", "title": "chorus"}
    reply = me.request("PATCH", f"/events/{choir}", patch)

    assert [(local(e["start_time"]), e["title"], e["event_id"] == choir) for e in listed(me)] == [
        ("03-12 19:00", "choir", False),
        ("03-19 19:00", "choir", False),
        ("03-26 20:00", "chorus", True),
        ("04-02 20:00", "chorus", True),
    ]
    earlier = listed(me)[0]
    assert (earlier["continued_by"], earlier["linked_task_id"]) == (choir, task)
    assert (earlier["reminders"], reply.json()["reminders"]) == (reminders[:1], reminders)
    me.post(f"/receipts/{reply.headers['Sayso-Receipt']}/undo")
    assert me.only("events") == before


def test_this_and_the_following_are_cancelled(me):
    choir = schedule(me)
    me.ok("DELETE", f"/events/{choir}", occurrence="2035-03-26", scope="following")
    assert starts(me) == ["03-12 19:00", "03-19 19:00"]
    me.ok("DELETE", f"/events/{choir}", occurrence="2035-03-12", scope="following")
    assert me.titles("events") == []


def test_a_series_is_split_between_two_times_of_one_day(me):
    choir = schedule(me, "every day at 11am and 8pm")
    me.patch(f"/events/{choir}", occurrence="2035-03-08T20:00", scope="following", title="late")
    assert [e["title"] for e in listed(me, "2035-03-08", "2035-03-09")] == ["choir", "late", "late", "late"]


def test_a_description_may_say_from_when(me):
    schedule(me)
    me.do("update_event", event_id="choir after march 27", start_time="6pm")
    assert starts(me)[2:] == ["03-26 19:00", "04-02 18:00", "04-09 18:00"]


@pytest.mark.parametrize("method", ["PATCH", "DELETE"])
@pytest.mark.parametrize(
    ("status", "part", "cause"),
    [(404, {"occurrence": "2035-03-27"}, "does not take place on Tue, Mar 27"), (422, {}, "From which")],
)
def test_a_split_needs_a_day_with_an_occurrence(me, method, status, part, cause):
    path, part = f"/events/{schedule(me)}", part | {"scope": "following"}
    before = me.only("events")
    asked = {"body": part | {"title": "x"}} if method == "PATCH" else part
    assert cause in me.refused(status, method, path, **asked)["message"]
    assert me.only("events") == before


@pytest.mark.parametrize(
    ("change", "coming"),
    [
        ({"start_time": "2pm"}, ["03-26 14:00", "04-02 14:00"]),
        ({"start_time": "2035-03-26T14:00"}, ["03-26 14:00", "04-02 14:00"]),
        ({"start_time": "2035-03-12T14:00", "end_time": "2035-03-12T16:00"}, ["03-26 14:00", "04-02 14:00"]),
        ({"end_time": "2035-03-12T21:00"}, ["03-26 19:00", "04-02 19:00"]),
        ({"timezone": "America/Chicago"}, ["03-26 19:00", "04-02 19:00"]),
        ({"recurrence": "every friday at 5pm"}, ["03-23 17:00", "03-30 17:00"]),
        ({"recurrence": "FREQ=WEEKLY;BYDAY=TH,SA;COUNT=3"}, ["03-22 19:00", "03-24 19:00", "03-29 19:00"]),
        ({"start_time": "every friday at 5pm starting march 28"}, ["03-30 17:00"]),
        ({"recurrence": None}, ["03-26 19:00"]),
        ({"all_day": True}, ["03-26", "04-02"]),
    ],
)
def test_a_new_time_rule_or_zone_leaves_the_past(me, running, change, coming):
    me.do("update_event", event_id=running, **change)
    past = listed(me, "2035-03-01", "2035-03-20")
    assert [(e["title"], local(e["start_time"]), local(e["end_time"])) for e in past] == [
        ("auditions", "03-12 19:00", "03-12 20:00"),
        ("choir", "03-19 19:00", "03-19 20:00"),
    ]
    assert starts(me, "2035-03-21", "2035-04-03") == coming


@pytest.mark.parametrize("start_time", ["6pm", "2035-03-07T18:00"])
def test_todays_occurrence_is_not_held_twice_and_the_name_means_what_goes_on(me, start_time):
    choir = schedule(me, "every day at 11am")
    me.now += timedelta(days=2, hours=2)
    me.do("update_event", event_id=choir, start_time=start_time)
    assert starts(me, "2035-03-09", "2035-03-10") == ["03-09 11:00", "03-10 18:00"]
    assert me.do("update_event", event_id="choir", location="hall")["result"]["event_id"] == choir


def test_a_new_name_or_the_same_times_split_nothing(me, running):
    same = {name: me.only("events")[name] for name in ("start_time", "end_time", "recurrence", "timezone")}
    me.do("update_event", event_id=running, title="chorus", **same)
    assert me.titles("events") == ["chorus"]


def test_to_cancel_a_series_leaves_its_past_and_to_delete_it_does_not(me, running):
    me.do("delete_event", event_id=running, scope="series")
    assert starts(me) == ["03-12 19:00", "03-19 19:00"]
    assert "is over" in me.cannot(422, "update_event", event_id=running, start_time="2pm")["message"]
    me.do("delete_event", event_id=running)
    assert starts(me) == []


def test_a_series_that_starts_anew_leaves_its_old_exceptions_behind(me):
    choir = schedule(me)
    me.do("delete_event", event_id=choir, occurrence="march 19")
    me.do("update_event", event_id=choir, occurrence="march 26", start_time="march 27")
    me.patch(f"/events/{choir}", start_time="2035-04-04T19:00")
    assert starts(me, "2035-03-01", "2035-04-20") == ["04-04 19:00", "04-11 19:00", "04-18 19:00"]


@pytest.mark.parametrize(
    ("change", "span"),
    [
        ({"start_time": "5pm"}, ("03-19 17:00", "20:00")),
        ({"recurrence": "FREQ=DAILY"}, ("03-19 19:00", "22:00")),
    ],
)
def test_an_occurrence_keeps_its_own_length(me, change, span):
    choir = schedule(me)
    me.patch(f"/events/{choir}", occurrence="2035-03-19", end_time="10pm")
    me.patch(f"/events/{choir}", **change)
    assert spans(me, "2035-03-19", "2035-03-19") == [span]


def test_a_new_rule_keeps_an_occurrence_that_was_moved(me, running):
    me.do("update_event", event_id=running, occurrence="march 26", start_time="march 28")
    me.do("update_event", event_id=running, recurrence="every tuesday and friday")
    assert starts(me, "2035-03-26", "2035-03-30") == ["03-27 19:00", "03-28 19:00", "03-30 19:00"]


@pytest.mark.parametrize("first", ["2035-03-08", "2035-03-10"])
@pytest.mark.parametrize("end", [{"end_time": "6am"}, {"duration_minutes": 480}])
def test_every_night_ends_at_the_same_time(me, first, end):
    schedule(me, f"{first}T22:00", recurrence="FREQ=DAILY", **end)
    nights = spans(me, "2035-03-08", "2035-03-13") + spans(me, "2035-11-03", "2035-11-05")
    assert {end for _, end in nights} == {"06:00"}
    me.post("/events/", title="run", start_time="2035-03-11T06:00")
    me.refused(409, "POST", "/events/", {"title": "run", "start_time": "2035-11-04T05:30"})

    calendar = icalendar.Calendar.from_ical(me.request("GET", "/export", format="ics").content)
    exported = recurring_ical_events.of(calendar).between((2035, 3, 8), (2035, 11, 6))
    assert {night.end.hour for night in exported if night["SUMMARY"] == "choir"} == {6}


def test_a_split_on_the_night_that_skips_its_hour_keeps_that_hour(me):
    choir = schedule(me, "2035-03-09T02:30", recurrence="FREQ=DAILY", duration_minutes=20)
    me.patch(f"/events/{choir}", occurrence="2035-03-11", scope="following", title="backup")
    assert spans(me, "2035-03-11", "2035-03-12") == [("03-11 03:30", "03:50"), ("03-12 02:30", "02:50")]


@pytest.mark.parametrize("start_time", ["2035-03-12T07:00", "2035-03-12T07:00:00+09:00", "7am"])
def test_a_series_that_is_edited_from_another_zone_stays_on_its_days(me, start_time):
    choir = schedule(me, "2035-03-12T09:30", recurrence="every weekday", timezone="UTC")
    me.patch("/me/profile", timezone="Asia/Tokyo")
    me.now += WEEK
    me.do("update_event", event_id=choir, start_time=start_time)
    there = (datetime.fromisoformat(e["start_time"]) for e in listed(me, "2035-03-19", "2035-03-25"))
    assert [f"{start.astimezone(ZoneInfo('Asia/Tokyo')):%a %H}" for start in there] == [
        f"{day} 07" for day in ("Mon", "Tue", "Wed", "Thu", "Fri")
    ]


def test_a_repeat_is_bounded_extended_and_unbounded(me):
    choir = schedule(me, repeat_until="march 19")
    assert starts(me) == ["03-12 19:00", "03-19 19:00"]
    me.now += 3 * WEEK
    me.do("update_event", event_id=choir, repeat_until="april 2")
    assert starts(me) == ["03-12 19:00", "03-19 19:00", "04-02 19:00"]
    me.post("/events/", title="quiz", start_time="2035-04-09T19:00")
    me.cannot(409, "update_event", event_id=choir, repeat_until="none")


@pytest.mark.parametrize(("bound", "count"), [("COUNT=3", 3), ("UNTIL=20350321", 2)])
def test_a_rule_that_only_ends_sooner_splits_nothing(me, running, bound, count):
    me.do("update_event", event_id=running, recurrence=f"FREQ=WEEKLY;BYDAY=MO;{bound}")
    assert [event["event_id"] for event in listed(me)] == [running] * count


@pytest.mark.both_databases
def test_a_pause_outlasts_a_new_rule_and_resuming_brings_back_only_what_it_took(me):
    choir = schedule(me)
    me.do("delete_event", event_id=choir, occurrence="march 19")
    me.do("update_event", event_id=choir, occurrence="march 26", start_time="8pm")
    receipt = me.do("update_event", event_id="choir", pause="march 15 to april 3")
    assert "paused Thu, Mar 15 – Tue, Apr 3" in receipt["summary"]
    me.do("update_event", event_id=choir, recurrence="every monday and saturday")
    assert starts(me) == ["03-12 19:00", "04-07 19:00", "04-09 19:00"]
    me.now += 2 * WEEK
    me.do("update_event", event_id=choir, pause="none")
    assert starts(me, "2035-03-13", "2035-04-01") == ["03-24 19:00", "03-26 20:00", "03-31 19:00"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"repeat_until": "2035-03-13"}, "took place after that"),
        ({"pause": "2035-03-27"}, "nothing to come"),
        ({"pause": "after march 27"}, "From when to when"),
        ({"pause": "2035-04-01/2095-04-01"}, "more than 2,000"),
        ({"pause": "next week", "occurrence": "march 26"}, "One occurrence"),
        ({"pause": "next week", "recurrence": None}, "does not repeat"),
    ],
)
def test_a_bound_or_pause_that_cannot_be_followed_is_refused(me, running, change, cause):
    before = me.only("events")
    assert cause in me.cannot(422, "update_event", event_id=running, **change)["message"]
    assert me.only("events") == before


def test_the_following_ones_may_clash_and_be_booked_anyway(me):
    choir = schedule(me, "every monday at 7pm for 4 weeks")
    me.post("/events/", title="quiz", start_time="2035-04-02T17:00")
    change = {"event_id": choir, "occurrence": "2035-03-26", "scope": "following", "start_time": "5pm"}
    me.post("/workflows/trigger", steps=[{"action": "update_event", "args": change}])
    (clash,) = eventually(lambda: [r for r in me.items("/receipts/") if r["status"] == "conflict"])
    me.post(f"/receipts/{clash['id']}/answer", args={"allow_overlap": True})
    assert starts(me) == ["03-12 19:00", "03-19 19:00", "03-26 17:00", "04-02 17:00", "04-02 17:00"]
