"""Events that leave the user free, and the link by which to join one."""

import pytest

pytestmark = pytest.mark.both_databases

LINK = "https://meet.example.com/abc"


def test_a_free_event_blocks_nothing_and_is_still_listed(me):
    receipt = me.do("schedule_event", title="football", start_time="tomorrow 2-4pm", busy=False)
    assert "· free" in receipt["summary"]
    assert me.do("check_conflicts", start_time="tomorrow 2pm")["result"]["free"]
    me.do("schedule_event", title="review", start_time="tomorrow 3pm")
    me.do("schedule_event", title="swimming", start_time="tomorrow 3:30pm", busy=False)
    plan = me.do("daily_plan", date="tomorrow")["result"]["items"]
    assert [item["title"] for item in plan] == ["football", "review", "swimming"]


@pytest.mark.parametrize("part", [{}, {"occurrence": "2035-04-09"}])
def test_an_event_that_turns_busy_must_not_overlap(me, part):
    event = me.post(
        "/events/", title="football", start_time="2035-04-02T14:00", recurrence="FREQ=WEEKLY", busy=False
    )
    me.post("/events/", title="review", start_time="2035-04-09T14:00")
    path = f"/events/{event['event_id']}"
    assert "review" in me.refused(409, "PATCH", path, {"busy": True, **part})["message"]
    assert me.get(path) == event
    assert me.patch(path, busy=True, allow_overlap=True, **part)["busy"]


def test_one_occurrence_has_its_own_link_and_can_be_free(me):
    receipt = me.do("schedule_event", title="standup", start_time="every monday at 9", join_url=LINK)
    assert LINK in receipt["summary"]
    me.do("update_event", event_id="standup", occurrence="march 19", join_url=None, busy=False)
    events = me.items("/events/", start="2035-03-12", end="2035-03-26")
    assert [(e["join_url"], e["busy"]) for e in events] == [(LINK, True), (None, False), (LINK, True)]


def test_a_link_must_be_a_web_address(me):
    body = {"title": "call", "start_time": "2035-04-02T14:00", "join_url": "room 4"}
    assert "join_url" in me.refused(422, "POST", "/events/", body)["message"]
