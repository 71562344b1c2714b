"""/plan shows all that /query would run."""

import pytest


@pytest.mark.parametrize(
    "messages",
    [
        ["prepare an agenda and email it to lee@example.com"],
        ["schedule the dentist friday at 3 and remind me an hour before"],
        ["add a task to call the vet and then mark it done"],
        ["what is 17% of 240 and save it as a note"],
        ["schedule the dentist and remind me an hour before", "friday at 3"],
    ],
)
def test_a_plan_lists_the_steps_that_then_run(me, messages):
    *earlier, message = messages
    for said in earlier:
        me.say(said)
    stored = me.items("/receipts/")
    steps = me.plan(message)["steps"]
    assert me.items("/receipts/") == stored
    assert "failed" not in {step["status"] for step in steps}
    assert [step["action"] for step in steps] == [
        receipt["action"] for receipt in me.say(message)["tool_calls"]
    ]


def test_a_plan_shows_what_an_undo_would_take_back(me):
    me.say("add a task to call the vet")
    (step,) = me.plan("undo")["steps"]
    assert (step["action"], "call the vet" in step["summary"]) == ("undo", True)
    assert me.titles("tasks") == ["call the vet"]
