"""What the words say beyond their moments reaches the record."""

import pytest


@pytest.mark.parametrize(
    "arguments",
    [
        {"due_date": "every 3 days after I last did it"},
        {"recurrence": "3 days after I finish it"},
        {"due_date": "friday", "recurrence": "3 days after I finish it"},
    ],
)
def test_a_task_repeats_from_completion(me, arguments):
    me.do("create_task", title="water", **arguments)
    task = me.only("tasks")
    assert (task["recurrence"], task["repeat_from"]) == ("FREQ=DAILY;INTERVAL=3", "completion")


def test_a_stored_task_starts_to_repeat_from_completion(me):
    me.do("create_task", title="water", due_date="every day")
    me.do("update_task", task_id="water", recurrence="a month after I finish it")
    assert me.only("tasks")["repeat_from"] == "completion"


@pytest.mark.parametrize(
    ("pause", "resumes"), [("until April", "2035-04-01"), ("through April", "2035-05-01")]
)
def test_a_pause_until_a_month_ends_as_it_begins(me, pause, resumes):
    me.do("create_task", title="water", due_date="every day")
    me.do("update_task", task_id="water", pause=pause)
    assert me.only("tasks")["due_date"] == resumes


def test_an_event_cannot_repeat_from_completion(me):
    me.cannot(422, "schedule_event", title="haircut", start_time="6 weeks after the last time, at 3pm")
