"""Tokens, users and rate limits."""

import json
from types import SimpleNamespace

import pytest
from sqlalchemy import NullPool, create_engine, inspect, text

from sayso import Settings
from sayso.api import rates
from tests.support.person import Person


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(rates, "time", clock)
    return clock


def test_a_user_over_the_limit_is_told_when_to_come_back(start, clock):
    owner = start(SAYSO_RATE_LIMIT=4)
    guest = Person(owner.http, owner.post("/users", name="kim")["token"])
    replies = [guest.request("POST", "/tasks/", {"title": "x"}) for _ in range(6)]
    assert [reply.status_code for reply in replies] == [201] * 4 + [429] * 2
    assert (replies[-1].headers["Retry-After"], replies[-1].json()["error"]["code"]) == ("15", "rate_limited")
    owner.get("/me")
    clock.now += 15
    assert len(guest.titles("tasks")) == 4
    guest.refused(429, "GET", "/me")


def test_the_fastest_previews_while_typing_stay_under_the_default(clock):
    limit = rates.RateLimit(Settings.model_fields["rate_limit"].default)
    for _ in range(30_000):
        clock.now += 0.14  # the pause after which the web app asks for a plan
        limit.spend("typist")


def test_a_revoked_token_stops_working(me, owner):
    laptop = Person(me.http, me.post("/tokens/", name="laptop")["token"])
    (token,) = [token for token in laptop.items("/tokens/") if token["name"] == "laptop"]
    assert laptop.token not in json.dumps(token)
    owner.refused(404, "DELETE", f"/tokens/{token['token_id']}")
    me.ok("DELETE", f"/tokens/{token['token_id']}")
    laptop.refused(401, "GET", "/me")
    me.refused(422, "POST", "/tokens/", {"purpose": "browser"})


def test_only_the_owner_manages_others_and_cannot_be_deleted(me, owner):
    other = owner.new_user()
    me.refused(403, "GET", "/users")
    me.refused(403, "DELETE", f"/users/{other.user_id}")
    owner.refused(403, "DELETE", f"/users/{owner.get('/me')['user_id']}")
    owner.refused(404, "DELETE", "/users/nobody")
    me.ok("DELETE", f"/users/{me.user_id}")
    listed = [user["user_id"] for user in owner.items("/users")]
    assert (me.user_id in listed, other.user_id in listed) == (False, True)


@pytest.mark.both_databases
def test_a_deleted_user_leaves_nothing_behind(start, database_url, tmp_path):
    owner = start()
    owner.do("create_note", content="The owner's marmalade recipe")
    kim = owner.new_user()
    kim.do("create_note", content="zanzibar")
    kim.say("remind me about zanzibar tomorrow at 5pm")
    kim.post("/contacts/", name="zanzibar", address="z@example.org")
    draft = kim.do("send_email", to="z@example.org", body="zanzibar")
    kim.post(f"/receipts/{draft['id']}/approve")
    assert list((tmp_path / "home" / "drafts").iterdir())

    owner.ok("DELETE", f"/users/{kim.user_id}")
    kim.refused(401, "GET", "/me")
    assert not list((tmp_path / "home" / "drafts").iterdir())
    url = database_url or f"sqlite:///{tmp_path / 'home' / 'sayso.db'}"
    with create_engine(url, poolclass=NullPool).connect() as db:
        tables = inspect(db).get_table_names()
        everything = repr([list(map(tuple, db.execute(text(f"SELECT * FROM {name}")))) for name in tables])
    assert "marmalade" in everything
    assert "anzibar" not in everything
    assert kim.user_id not in everything
    assert owner.post("/notes/search", query="marmalade")["items"]


def test_the_command_line_manages_users_and_tokens(sayso):
    with sayso.serving() as (_, owner):
        kim = Person(owner.http, sayso("users", "add", "kim").split()[-1])
        agent = Person(owner.http, sayso("token", "--agent", "--name", "editor").strip())
        agent.refused(403, "GET", "/tokens/")
        sayso("tokens", "revoke", "editor")
        agent.refused(401, "GET", "/me")
        assert sayso.run("users", "delete", "kim", typed="n\n").returncode == 1
        kim.get("/me")
        sayso("users", "delete", "kim", "--yes")
        kim.refused(401, "GET", "/me")
