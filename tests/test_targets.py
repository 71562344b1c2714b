"""Which record a description means."""

import pytest


@pytest.fixture
def me(me):
    for title in ("pay the gas bill", "pay the phone bill", "ring Zoë", "ring Zoë's mum", "first draft"):
        me.do("create_task", title=title)
    for title, time in (("physio", "today 4pm"), ("Friday drinks", "saturday 6pm"), ("vet", "tomorrow 9am")):
        me.do("schedule_event", title=title, start_time=time)
    return me


@pytest.mark.parametrize(
    ("action", "description", "title"),
    [
        ("complete_task", "paid the gas bill", "pay the gas bill"),
        ("complete_task", "ring zoe", "ring Zoë"),
        ("complete_task", "the first draft", "first draft"),
        ("complete_task", "that task", "first draft"),
        ("delete_event", "my 4pm", "physio"),
        ("delete_event", "the phyiso appointment", "physio"),
        ("delete_event", "friday drinks", "Friday drinks"),
        ("delete_event", "tomorrow's appointment", "vet"),
        ("delete_event", "my next meeting", "physio"),
        ("delete_event", "it", "vet"),
    ],
)
def test_one_match_is_acted_on(me, action, description, title):
    argument = f"{action.split('_')[1]}_id"
    assert me.do(action, **{argument: description})["result"]["title"] == title


@pytest.mark.parametrize(("description", "options"), [("the bill", 2), ("pay the water bill", 2), ("it", 5)])
def test_a_doubt_gets_a_question(me, description, options):
    error = me.cannot(422, "delete_task", task_id=description)
    assert len(error["details"]["options"]) == options
    assert len(me.titles("tasks")) == 5


def test_no_match_is_not_found(me):
    assert "Not found" in me.cannot(404, "delete_task", task_id="the mortgage")["message"]


def test_a_position_counts_in_the_list_last_shown(me):
    me.do("list_events")
    assert me.do("delete_event", event_id="the second one")["result"]["title"] == "vet"


def test_a_short_id_names_a_record(me):
    task = me.items("/tasks/")[1]
    assert me.do("start_task", task_id=f"task {task['task_id'][:8]}")["result"]["title"] == task["title"]


def test_deleting_several_asks_first_and_covers_only_what_was_shown(me):
    held = me.do("delete_task", task_id="all the bills", every_match=True)
    assert held["status"] == "pending_approval"
    assert len(me.titles("tasks")) == 5

    me.do("create_task", title="dispute the water bill")
    assert me.post(f"/receipts/{held['id']}/approve")["status"] == "done"
    assert me.titles("tasks") == ["ring Zoë", "ring Zoë's mum", "first draft", "dispute the water bill"]
    me.refused(409, "POST", f"/receipts/{held['id']}/approve")
