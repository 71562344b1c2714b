"""A task that follows an event up."""

import pytest

from tests.support.models import call
from tests.support.person import statuses


@pytest.fixture
def review(me):
    return me.post("/events/", title="review", start_time="2035-03-12T14:00")["event_id"]


def test_a_model_links_the_task_to_the_event_of_the_same_message(start, gemini):
    me = start(SAYSO_PLANNER="model", **gemini.settings())
    gemini.will(
        [
            call("schedule_event", title="review", start_time="Monday at 2"),
            call("create_task", title="send the notes", after_event_id="$step1.event_id"),
        ]
    )
    reply = me.say("schedule a review on Monday at 2, and add a follow-up task to send the notes")
    task = me.only("tasks")
    assert statuses(reply) == ["done", "done"]
    assert (task["after_event_id"], task["due_date"]) == (me.only("events")["event_id"], "2035-03-13")


@pytest.mark.both_databases
def test_it_moves_with_the_event_and_one_undo_moves_both_back(me, review):
    me.post("/tasks/", title="send the notes", after_event_id=review, due_date="2035-03-14")
    moved = me.do("update_event", event_id=review, start_time="2035-03-19T14:00")
    assert (me.only("tasks")["due_date"], "send the notes" in moved["summary"]) == ("2035-03-21", True)
    me.post(f"/receipts/{moved['id']}/undo")
    assert me.only("tasks")["due_date"] == "2035-03-14"


def test_it_is_never_due_before_the_event_is_over(me, review):
    refusal = me.cannot(422, "create_task", title="notes", after_event_id=review, due_date="2035-03-12T14:30")
    assert ("before “review” is over" in refusal["message"], me.titles("tasks")) == (True, [])
    me.do("create_task", title="notes", after_event_id=review, due_date="2035-03-12T16:00")
    me.do("update_event", event_id=review, start_time="2035-03-12T17:00")
    assert me.only("tasks")["due_date"] == "2035-03-13"


def test_it_outlives_its_event(me, review):
    me.post("/tasks/", title="send the notes", after_event_id=review)
    me.ok("DELETE", f"/events/{review}")
    assert me.only("tasks")["after_event_id"] is None


def test_it_cannot_be_moved_ahead_of_its_event_unless_it_is_unlinked(me, review):
    me.post("/tasks/", title="notes", after_event_id=review)
    assert (
        "before “review”" in me.cannot(422, "update_task", task_id="notes", due_date="2035-03-09")["message"]
    )
    me.patch(f"/tasks/{me.only('tasks')['task_id']}", due_date="2035-03-09", after_event_id=None)


def test_its_reminders_move_with_it(me, review):
    me.post("/tasks/", title="notes", after_event_id=review, reminders=[{"at": "2035-03-13T09:00"}])
    me.do("update_event", event_id=review, start_time="2035-03-08T14:00")
    assert me.only("tasks")["reminders"] == [{"at": "2035-03-09T09:00:00-05:00"}]


def test_it_stays_with_its_part_of_a_series_that_is_split(me):
    weekly = me.post("/events/", title="review", start_time="2035-03-12T14:00", recurrence="FREQ=WEEKLY")[
        "event_id"
    ]
    me.do("create_task", title="notes", after_event_id=weekly)
    me.do("update_event", event_id=weekly, occurrence="2035-03-26", scope="following", start_time="4pm")
    assert me.get(f"/events/{me.only('tasks')['after_event_id']}")["continued_by"] == weekly
