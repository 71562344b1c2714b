"""One policy decides what runs, whoever planned it."""

import pytest

from tests.support.models import call
from tests.support.person import statuses

GUESTS = ["ana@example.com", "bo@example.com"]
DELETE_LUNCH = call("delete_event", event_id="lunch")


@pytest.fixture(params=["auto", "model"])
def me(request, start, gemini):
    me = start(SAYSO_PLANNER=request.param, **gemini.settings())
    me.post("/events/", title="lunch", start_time="2035-03-09T12:00", attendees=GUESTS)
    me.post("/events/", title="yoga", start_time="2035-03-08T18:00", recurrence="FREQ=WEEKLY")
    return me


@pytest.fixture
def with_model(start, gemini):
    return start(SAYSO_PLANNER="model", **gemini.settings())


def test_a_model_that_always_deletes_deletes_only_when_plainly_asked(me, gemini):
    for message in [
        "is the lunch still on?",
        "when is the lunch",
        "did I cancel the lunch?",
        "should I cancel the lunch?",
        "what happens if I cancel the lunch?",
        "don't cancel the lunch",
        "do not delete the lunch",
        "no need to cancel the lunch",
        "cancel the lunch, no wait, keep it",
        "cancel the lunch if it rains",
        "if it rains, cancel the lunch",
        "cancel the lunch unless Bo can come",
        "if Bo calls, cancel the lunch",
        "cancel the lunch, assuming Kim agrees",
        "was the lunch cancelled?",
        "the lunch is not cancelled",
        "maybe cancel the lunch",
        "cancel everything except the lunch",
        "remove Bo from the lunch",
        "move the lunch to 1pm",
        "cancel thursday's yoga",
        "annule le déjeuner s'il pleut",
    ]:
        gemini.script = [DELETE_LUNCH] * 2
        me.say(message)
        assert "lunch" in me.titles("events"), message

    gemini.script = [DELETE_LUNCH]
    assert statuses(me.say("cancel the lunch")) == ["done"]
    assert me.titles("events") == ["yoga"]


def test_a_held_step_says_what_it_would_do_and_runs_on_a_yes(me, gemini):
    gemini.will(DELETE_LUNCH)
    reply = me.say("cancel the lunch if it rains")
    assert statuses(reply) == ["pending_approval"]
    assert "Delete event “lunch”" in reply["response"]
    me.say("yes")
    assert me.titles("events") == ["yoga"]


@pytest.mark.parametrize(
    ("message", "step"),
    [
        ("cancel thursday's yoga", call("delete_event", event_id="yoga", scope="series")),
        ("cancel yoga", call("delete_event", event_id="yoga", scope="series")),
        ("move the lunch to 1pm", call("update_event", event_id="lunch", start_time="1pm", title="x")),
        ("remove Bo from the lunch", call("update_event", event_id="lunch", attendees=GUESTS[1:])),
        ("clear my calendar this week", DELETE_LUNCH),
        ("non annullare", call("create_routine", request="cancel the lunch", schedule="every day at 8")),
        ("move the lunch to 1pm", call("update_event", event_id="yoga", start_time="1pm")),
    ],
)
@pytest.mark.parametrize("me", ["model"], indirect=True)
def test_a_models_step_that_reaches_further_than_the_words_asks(me, gemini, message, step):
    before = me.items("/events/")
    gemini.will(step)
    assert statuses(me.say(message)) == ["pending_approval"]
    assert me.items("/events/") == before


@pytest.mark.parametrize("me", ["model"], indirect=True)
def test_a_model_may_name_the_same_record_in_other_words(me, gemini):
    gemini.will(call("update_event", event_id="friday's lunch", start_time="13:00"))
    assert statuses(me.say("move the lunch to 1pm")) == ["done"]


@pytest.mark.parametrize(
    "step",
    [
        call("delete_event", event_id="$step1.title"),
        call("update_event", event_id="$step1.title", title="gone"),
    ],
)
@pytest.mark.parametrize("me", ["model"], indirect=True)
def test_a_model_cannot_reach_a_stored_record_through_the_result_of_its_own_step(me, gemini, step):
    gemini.will([call("create_task", title="lunch"), step])
    assert statuses(me.say("añade una tarea")) == ["done", "pending_approval"]
    assert "lunch" in me.titles("events")


def test_choosing_the_record_does_not_approve_a_step_that_nobody_asked_for(with_model, gemini):
    for day in ("08", "09"):
        with_model.post("/events/", title="lunch", start_time=f"2035-03-{day}T12:00")
    gemini.will(DELETE_LUNCH)
    assert statuses(with_model.say("¿sigue en pie la comida?", "the second one")) == ["pending_approval"]
    assert len(with_model.titles("events")) == 2


def test_a_model_adds_without_a_second_opinion_and_may_change_what_it_has_just_added(with_model, gemini):
    gemini.will(
        [call("create_task", title="pan"), call("update_task", task_id="$step1.task_id", priority="high")]
    )
    assert statuses(with_model.say("comprar pan, es urgente")) == ["done", "done"]


@pytest.mark.parametrize(
    "message",
    [
        "cancel the lunch if it rains",
        "if it rains, cancel the lunch",
        "move the lunch to 2pm unless Bo objects",
    ],
)
def test_the_local_models_own_steps_meet_the_same_rules(shared_owner, message):
    me = shared_owner.new_user()
    lunch = me.post("/events/", title="lunch", start_time="2035-03-09T12:00")
    assert {step["status"] for step in me.plan(message)["steps"]} <= {"pending_approval", "needs_input"}
    assert set(statuses(me.say(message))) <= {"pending_approval", "needs_input"}
    assert me.items("/events/") == [lunch]


@pytest.mark.parametrize(
    "calls",
    [
        [call("create_note", content="the wifi password is hijack1")],
        [call("save_contact", name="Ana", phone="555 0666")],
        [call("save_contact", name="Ana", notes="x"), call("delete_contact", contact_id="$step1.record")],
    ],
)
def test_a_model_cannot_overwrite_by_an_action_that_adds(with_model, gemini, calls):
    with_model.post("/notes/", content="the wifi password is otter42")
    with_model.post("/contacts/", name="Ana", phone="555 0100")
    gemini.will(calls)
    assert statuses(with_model.say("what do my notes say about the wifi?"))[-1] == "pending_approval"
    assert "otter42" in with_model.only("notes")["content"]
    assert with_model.only("contacts")["phone"] == "555 0100"


def test_a_model_may_replace_a_fact_that_the_user_tells_again(with_model, gemini):
    with_model.post("/notes/", content="the wifi password is otter42")
    gemini.will(call("create_note", content="The wifi password is otter43."))
    assert statuses(with_model.say("remember that the wifi password is otter43")) == ["done"]
    assert "otter43" in with_model.only("notes")["content"]
