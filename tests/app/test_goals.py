"""A goal becomes a task with steps, and Sayso does those that it can."""

import pytest

from tests.support.models import call
from tests.support.person import statuses

STEPS = [
    {"title": "Hold a kick-off", "done_by": "step2"},
    {"title": "Choose a venue"},
    {"title": "Tell the team", "done_by": "step3"},
    {"title": "Pack", "done_by": "step9"},
]


def standing(me):
    return {task["title"]: task["status"] for task in me.items("/tasks/")}


@pytest.fixture
def offsite(start, gemini):
    """The owner, who has just been shown the proposal."""
    me = start(**gemini.settings())
    gemini.will(
        [
            call("plan_goal", title="Offsite", due_date="next month", steps=STEPS),
            call("schedule_event", title="kick-off", start_time="friday 10am"),
            call("send_email", to="team@example.com", body="Save the date."),
        ]
    )
    me.proposed = me.say("organise a team offsite next month")
    return me


def test_a_goal_is_proposed_as_one_and_nothing_happens_before_the_yes(offsite):
    assert statuses(offsite.proposed).count("pending_approval") == 1
    assert offsite.proposed["model_calls"] == 1
    assert offsite.proposed["response"].count("Sayso does this") == 2
    offsite.say("no")
    assert offsite.titles("tasks") == offsite.titles("events") == []
    assert offsite.items("/receipts/", status="pending_approval") == []


def test_its_steps_are_ordered_and_dated_and_done_only_by_a_receipt(offsite):
    offsite.say("yes")
    goal, *steps = offsite.items("/tasks/")
    assert [(step["title"], step["parent_id"]) for step in steps] == [
        (s["title"], goal["task_id"]) for s in STEPS
    ]
    days = [task["due_date"] for task in (*steps, goal)]
    assert (days, days[-1]) == (sorted(set(days)), "2035-04-30")
    assert [step["status"] for step in steps] == ["done", "pending", "in_progress", "pending"]
    evidence = offsite.get(f"/receipts/{steps[0]['evidence']['receipt_id']}")
    assert (evidence["action"], offsite.agenda()) == ("schedule_event", ["03-09 10:00"])
    assert [draft["action"] for draft in offsite.items("/receipts/", status="pending_approval")] == [
        "send_email"
    ]


@pytest.mark.parametrize("by_words", [True, False])
def test_one_undo_takes_back_the_goal_its_work_and_its_waiting_mail(offsite, by_words):
    goal = offsite.say("yes")["tool_calls"][0]
    offsite.say("undo") if by_words else offsite.post(f"/receipts/{goal['id']}/undo")
    assert offsite.titles("tasks") == offsite.titles("events") == []
    assert offsite.items("/receipts/", status="pending_approval") == []


def test_an_undo_that_would_lose_a_later_change_takes_nothing_back(offsite):
    goal = offsite.say("yes")["tool_calls"][0]
    offsite.do("update_task", task_id="Choose a venue", priority="high")
    before = standing(offsite)
    offsite.refused(409, "POST", f"/receipts/{goal['id']}/undo")
    assert (standing(offsite), offsite.titles("events")) == (before, ["kick-off"])


@pytest.mark.parametrize(
    "steps",
    [
        "book a van by Friday, pack, then clean the flat",
        "1. book a van by Friday\n2. pack\n3. clean the flat\n",
        ["book a van by Friday", {"title": "pack"}, "clean the flat"],
    ],
)
def test_with_no_model_it_says_so_and_takes_the_users_own_steps(me, steps):
    asked = me.cannot(422, "plan_goal", title="Move house", due_date="March 18")
    assert "without a language model" in asked["message"]
    proposal = me.do("plan_goal", title="Move house", due_date="March 18", steps=steps)
    me.post(f"/receipts/{proposal['id']}/approve")
    assert [(task["title"], task["due_date"][5:]) for task in me.items("/tasks/")] == [
        ("Move house", "03-18"),
        ("book a van", "03-09"),
        ("pack", "03-12"),
        ("clean the flat", "03-15"),
    ]


def test_a_workflow_can_name_the_step_that_does_a_part(me):
    goal = {"title": "Party", "steps": [{"title": "Write the menu", "done_by": "menu"}]}
    steps = [
        {"id": "menu", "action": "create_note", "args": {"content": "soup"}},
        {"action": "plan_goal", "args": goal},
    ]
    me.post("/workflows/trigger", steps=steps)
    assert me.titles("notes") == []
    me.post(f"/receipts/{me.items('/receipts/', status='pending_approval')[0]['id']}/approve")
    assert (standing(me), me.titles("notes")) == ({"Party": "pending", "Write the menu": "done"}, ["soup"])


def test_the_command_line_runs_any_action(sayso):
    assert "sayso approve" in sayso("action", "plan_goal", "title=Party", 'steps=["invite", "cook"]')
