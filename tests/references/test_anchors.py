"""Times that are counted from an event or a task: "an hour before the dentist"."""

import pytest

from tests.support.person import local, statuses

DEFAULT_NOTICE = 10


@pytest.fixture
def flight(me):
    return me.do("schedule_event", title="flight to Oslo", start_time="march 20 2-4pm")


def due(me):
    return {task["title"]: task["due_date"] and local(task["due_date"]) for task in me.items("/tasks/")}


def rings(me):
    """The minutes before its start at which each event rings, where that is not the default."""
    return {
        event["title"]: {reminder["minutes_before"] for reminder in event["reminders"]} - {DEFAULT_NOTICE}
        for event in me.items("/events/")
        if event["reminders"]
    }


@pytest.mark.parametrize(
    ("message", "minutes"),
    [
        ("remind me the day before", 24 * 60),
        ("remind me 45 mins before that", 45),
        ("remind me 3 hours before my flight to Oslo", 180),
    ],
)
def test_with_nothing_to_do_the_event_gets_a_reminder_and_no_task_is_made(me, flight, message, minutes):
    me.say(message)
    assert (rings(me), due(me)) == ({"flight to Oslo": {minutes}}, {})


@pytest.mark.parametrize(
    ("message", "title", "time"),
    [
        ("remind me to pack the night before", "pack", "03-19 20:00"),
        ("remind me the morning of the flight to check in", "check in", "03-20 09:00"),
        (
            "remind me to print the tickets 2 days before the flight at 6pm",
            "print the tickets",
            "03-18 18:00",
        ),
        ("two days before the flight remind me to buy kroner", "buy kroner", "03-18"),
        ("buy a guidebook a week before the flight", "buy a guidebook", "03-13"),
        ("remind me to text Ada after the flight", "text Ada", "03-20 16:00"),
        ("remind me to wake up 10 minutes before the flight ends", "wake up", "03-20 15:50"),
        ("remind me an hour before my train on friday at 6pm", "train", "03-09 17:00"),
        ("buy socks before the flight", "buy socks", "03-20 14:00"),
        ("remind me to order ham a week before christmas", "order ham", "12-18"),
        (
            "remind me at 5 to salt the fish an hour before cooking",
            "salt the fish an hour before cooking",
            "03-07 17:00",
        ),
    ],
)
def test_a_task_is_due_at_a_time_counted_from_an_event(me, flight, message, title, time):
    me.say(message)
    assert due(me) == {title: time}


@pytest.mark.parametrize(
    ("message", "start", "end"),
    [
        ("schedule a call with Ada straight after the flight", "03-20 16:00", "03-20 17:00"),
        ("book 30 minutes of reading before the flight", "03-20 13:30", "03-20 14:00"),
        ("schedule coffee 20 minutes before the flight", "03-20 13:40", "03-20 14:00"),
        ("schedule a debrief the day after the flight at 11", "03-21 11:00", "03-21 12:00"),
    ],
)
def test_an_event_is_put_beside_another(me, flight, message, start, end):
    (receipt,) = me.say(message)["tool_calls"]
    event = me.get(f"/events/{receipt['result']['event_id']}")
    assert (local(event["start_time"]), local(event["end_time"])) == (start, end)


def test_an_event_keeps_its_length_when_it_moves_beside_another(me, flight):
    me.say("schedule a swim tomorrow 8-8:30am", "move the swim to right before the flight")
    assert me.agenda() == ["03-20 13:30", "03-20 14:00"]


def test_an_event_that_moves_an_hour_before_moves_earlier(me, flight):
    me.do("update_event", event_id="flight", start_time="an hour before")
    assert me.agenda() == ["03-20 13:00"]


def test_a_corrected_reminder_replaces_the_one_just_set(me, flight):
    me.say("remind me an hour before", "make it 3 hours before")
    assert rings(me) == {"flight to Oslo": {180}}


def test_a_series_is_counted_from_its_next_occurrence_and_never_taken_for_all(me):
    me.do("schedule_event", title="choir", start_time="every tuesday at 7pm")
    me.cannot(422, "create_task", title="warm up", due_date="20 minutes before every choir")
    me.do("create_task", title="warm up", due_date="20 minutes before choir")
    assert due(me) == {"warm up": "03-13 18:40"}


def test_a_reminder_before_every_repeat_is_set_on_the_series(me):
    me.do("schedule_event", title="choir", start_time="every tuesday at 7pm")
    me.say("remind me 20 minutes before every choir")
    assert (rings(me), due(me)) == ({"choir": {20}}, {})


@pytest.mark.parametrize(
    "message",
    [
        "schedule a checkup friday at 3 and remind me 15 minutes before",
        "schedule a checkup friday at 3pm with a reminder 15 minutes before",
    ],
)
def test_a_reminder_waits_for_the_event_of_its_own_message(me, message):
    me.do("schedule_event", title="busy", start_time="friday at 3pm")
    assert statuses(me.say(message))[0] == "conflict"
    assert rings(me) == {}
    me.say("6pm")
    assert (me.agenda(), rings(me), due(me)) == (["03-09 15:00", "03-09 18:00"], {"checkup": {15}}, {})


def test_with_no_such_event_it_asks_and_does_not_count_from_now(me):
    reply = me.say("remind me an hour before the haircut")
    assert (statuses(reply), due(me)) == (["needs_input"], {})
    me.say("saturday at 10")
    assert due(me) == {"haircut": "03-10 10:00"}


def test_of_several_events_it_asks_which(me, flight):
    me.do("schedule_event", title="flight to Leeds", start_time="march 25 at 9am")
    assert statuses(me.say("remind me to leave 2 hours before the flight")) == ["needs_input"]
    me.say("b")
    assert due(me) == {"leave": "03-25 07:00"}


def test_an_answer_adds_the_hour_to_a_counted_day(me, flight):
    assert statuses(me.say("schedule drinks the evening before the flight")) == ["needs_input"]
    me.say("7")
    assert me.agenda() == ["03-19 19:00", "03-20 14:00"]


@pytest.mark.parametrize("words", ["an hour before the fair", "a week before the review"])
def test_a_whole_day_has_no_hour_and_the_past_is_not_taken(me, words):
    me.do("schedule_event", title="fair", start_time="march 20", all_day=True)
    me.do("schedule_event", title="review", start_time="friday at 3pm")
    assert me.cannot(422, "create_task", title="get ready", due_date=words)["code"] == "needs_input"
    assert due(me) == {}


def test_hours_are_real_ones_across_a_change_of_the_clocks(me):
    me.do("schedule_event", title="ferry", start_time="sunday at 6am")
    me.do("create_task", title="set off", due_date="8 hours before the ferry")
    assert due(me) == {"set off": "03-10 21:00"}
