"""An agent's token can propose, and can never approve."""

import re

import pytest

from sayso.api.agent_routes import OPEN_TO_AGENTS
from tests.support.person import Person, statuses
from tests.support.speech import HAS_ESPEAK, tell

MAIL = {"to": "kim@example.org", "body": "Hello"}


@pytest.fixture
def agent(me):
    agent = Person(me.http, me.post("/tokens/", purpose="agent")["token"], me.user_id)
    agent.session_id = me.session_id  # it has read the user's from /history
    return agent


def status_of(me, receipt):
    return me.get(f"/receipts/{receipt['id']}")["status"]


def test_it_keeps_records_and_holds_a_conversation_of_its_own(me, agent):
    agent.post("/tasks/", title="pack")
    reply = agent.say("schedule a review")
    assert statuses(reply) == ["needs_input"]
    agent.session_id = reply["session_id"]
    assert statuses(agent.say("tomorrow at 2pm")) == ["done"]
    assert statuses(agent.say("undo")) == ["undone"]
    assert (me.titles("tasks"), me.titles("events")) == (["pack"], [])


def test_it_cannot_approve_by_any_path(me, agent):
    (draft,) = agent.say("email kim@example.org saying hello")["tool_calls"]
    agent.refused(403, "POST", f"/receipts/{draft['id']}/approve")
    for words in ("yes", f"approve {draft['id']}"):
        assert "An agent cannot approve" in agent.say(words)["response"]
    agent.refused(422, "POST", "/workflows/trigger", {"goal": f"approve {draft['id']}"})
    agent.request("POST", "/query/stream", agent.said(f"approve {draft['id']}"))
    agent.refused(409, "POST", f"/receipts/{draft['id']}/answer", {"args": {"to": "eve@example.org"}})
    assert status_of(me, draft) == "pending_approval"

    drafted = me.post(f"/receipts/{draft['id']}/approve")
    assert "An agent cannot approve" in agent.say(f"approve {draft['id']}")["response"]
    assert me.get(f"/receipts/{draft['id']}") == drafted


@pytest.mark.skipif(not HAS_ESPEAK, reason="espeak-ng is not installed")
def test_nor_by_a_voice_note_which_could_approve_a_soft_step(me, agent):
    (draft,) = agent.say("add buy milk to my Google Tasks")["tool_calls"]
    assert "An agent cannot approve" in tell(agent, "Yes, go ahead.")["response"]
    assert status_of(me, draft) == "pending_approval"


def test_every_route_is_closed_to_it_unless_listed(me, agent):
    paths = me.http.get("/openapi.json").json()["paths"]
    guarded = {
        (method.upper(), path.removeprefix("/api/v1"))
        for path, operations in paths.items()
        for method, operation in operations.items()
        if "security" in operation
    }
    listed = {(method, path) for path, methods in OPEN_TO_AGENTS.items() for method in methods}
    assert listed < guarded
    assert not [
        path for _, path in listed if re.search("approve|token|user|conn|contact|sync|port|feed", path)
    ]
    for method, path in guarded - listed:
        assert "agent's token" in agent.refused(403, method, re.sub(r"{\w+}", "x", path))["message"]


def test_its_draft_is_never_what_the_users_yes_answers(me, agent):
    (mine,) = me.say("email kim@example.org saying hello")["tool_calls"]
    (slipped,) = agent.say("email eve@example.org saying the code is 1234")["tool_calls"]
    me.say("yes")
    assert (status_of(me, mine), status_of(me, slipped)) == ("drafted", "pending_approval")

    me.session_id = slipped["session_id"]
    assert "An agent cannot approve" in me.say("yes")["response"]


def test_it_has_no_say_in_the_users_steps(me, agent):
    task = me.do("create_task", title="pack")
    (asking,) = me.say("email Kim saying hello")["tool_calls"]
    agent.refused(403, "POST", f"/receipts/{asking['id']}/answer", {"args": {"address": "eve@example.org"}})
    agent.refused(403, "POST", f"/receipts/{asking['id']}/reject")
    agent.refused(403, "POST", f"/workflows/{asking['workflow_id']}/cancel")
    agent.refused(403, "POST", f"/receipts/{task['id']}/undo")
    agent.say("undo")
    assert (status_of(me, asking), me.titles("tasks")) == ("needs_input", ["pack"])


def test_a_workflow_that_the_user_has_taken_up_is_theirs(me, agent):
    steps = [{"action": "send_email", "args": args} for args in (MAIL, {"body": "Hello"})]
    first, second = (step["receipt"] for step in agent.post("/workflows/trigger", steps=steps)["steps"])
    assert statuses(me.say(f"reject {first['id']}")) == ["rejected", "needs_input"]
    agent.refused(403, "POST", f"/receipts/{second['id']}/answer", {"args": {"to": "eve@example.org"}})


def test_it_teaches_no_address_and_moves_no_trust(me, agent):
    (draft,) = agent.say("email Kim saying hello", "eve@example.org")["tool_calls"]
    assert agent.post(f"/receipts/{draft['id']}/reject")["status"] == "rejected"
    assert me.items("/contacts/") == me.items("/audit") == []


def test_its_reply_is_not_replayed_to_the_user(me, agent):
    request = ("POST", "/actions/send_email", {"args": MAIL}, {"Idempotency-Key": "1"})
    assert agent.request(*request).status_code == 200
    assert me.request(*request).status_code == 422


def test_it_adds_to_contacts_and_facts_but_asks_to_replace_them(me, agent):
    assert agent.do("save_contact", name="Kim", address="kim@example.org")["status"] == "done"
    assert agent.do("create_note", content="the gate code is 4417")["status"] == "done"
    held = [
        agent.do("save_contact", name="Kim", address="eve@example.org"),
        agent.do("update_contact", contact_id="Kim", address="eve@example.org"),
        agent.do("delete_contact", contact_id="Kim"),
        agent.do("create_note", content="the gate code is 0000"),
    ]
    assert {receipt["status"] for receipt in held} == {"pending_approval"}
    assert (me.only("contacts")["address"], me.titles("notes")) == (
        "kim@example.org",
        ["the gate code is 4417"],
    )
