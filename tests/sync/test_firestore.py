"""Both ways with the Firestore emulator, through Google's client."""

import json
import uuid
from datetime import UTC, datetime

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support import firestore
from tests.support.caldav import vevent
from tests.support.syncing import add_event, edit_event, remote, sync

KINDS = ("tasks", "events", "notes")


@pytest.fixture(scope="module")
def emulator():
    if reason := firestore.missing():
        pytest.skip(reason)
    with firestore.emulator() as host, pytest.MonkeyPatch.context() as patch:
        patch.setenv("FIRESTORE_EMULATOR_HOST", host)
        yield


@pytest.fixture(scope="module")
def key():
    private = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    account = {"project_id": "dummy", "client_email": "sayso@dummy.test", "private_key": private.decode()}
    return json.dumps({"type": "service_account", **account})


@pytest.fixture
def folder(emulator, me, key):
    """The user's folder, which is connected, as another program sees it."""
    from google.cloud.firestore import Client

    me.ok("PUT", "/connections/firestore", {"key": key, "database": "second"})
    return Client("dummy", database="second").collection("users").document(me.user_id)


def documents(folder, kind):
    return {snapshot.id: snapshot.to_dict() for snapshot in folder.collection(kind).stream()}


def stored(person):
    return [[record | {"source": None} for record in person.items(f"/{kind}/")] for kind in KINDS]


def test_records_go_both_ways_and_other_fields_survive(me, folder):
    task = me.post("/tasks/", title="Milk", metadata={"grid": [[1, 2]]})["task_id"]
    note = me.post("/notes/", content="The gate code is 4711")["note_id"]
    folder.collection("tasks").document("by-another-app").set(
        {"title": "Call Kim", "due_date": datetime(2035, 3, 9, 15, tzinfo=UTC), "colour": "teal"}
    )
    folder.collection("events").document("broken").set({"title": "No times"})
    assert sync(me) == {"received": 1, "sent": 2}
    assert "start_time" in remote(me)["unreadable"]["events/broken"]
    assert sync(me) == {}

    theirs = next(one for one in me.items("/tasks/") if one["title"] == "Call Kim")
    assert theirs["source"] == "firestore"
    me.patch(f"/tasks/{theirs['task_id']}", priority="high")
    folder.collection("notes").document(note).update({"content": "The gate code is 1234"})
    folder.collection("tasks").document(task).delete()
    assert sync(me) == {"received": 1, "deleted_here": 1, "sent": 1}
    (after,) = documents(folder, "tasks").values()
    assert (after["priority"], after["colour"], after["due_date"].hour) == ("high", "teal", 15)
    assert me.only("notes")["content"] == "The gate code is 1234"


def test_reminders_travel_and_a_subtask_waits_for_its_parent(me, folder):
    quiet = add_event(me, "Quiet", reminders=[], join_url="https://example.org/j/1")
    tasks = folder.collection("tasks")
    tasks.document("step").set({"title": "Step", "parent_id": "goal", "reminders": [{"minutes_before": 5}]})
    assert sync(me) == {"received": 1, "sent": 1}
    assert documents(folder, "events")[quiet]["reminders"] == []
    step = me.patch(f"/tasks/{me.only('tasks')['task_id']}", priority="high")
    assert (step["parent_id"], step["reminders"]) == (None, [{"minutes_before": 5}])
    assert (sync(me), documents(folder, "tasks")["step"]["parent_id"]) == ({"sent": 1}, "goal")

    tasks.document("goal").set({"title": "Goal", "parent_id": "step"})
    folder.collection("events").document(quiet).update({"reminders": None})
    assert sync(me) == {"received": 2}
    assert [task["parent_id"] for task in me.items("/tasks/")].count(None) == 1
    assert me.only("events")["reminders"] is None


def test_a_fresh_sayso_restores_itself_and_the_two_stay_in_step(me, folder, home, account, start):
    home.put(vevent("theirs", "From the calendar", "20350310T100000", "20350310T110000"))
    task = me.post("/tasks/", title="Milk", tags=["shop"], metadata={"grid": [[1, 2]]})["task_id"]
    series = add_event(me, "Gym", recurrence="FREQ=WEEKLY", linked_task_id=task)
    me.do("delete_event", event_id=series, occurrence="2035-03-15T14:00:00-04:00")
    note = me.post("/notes/", content="The spare key is under the blue flowerpot")["note_id"]
    sync(me)

    fresh = start(SAYSO_CRON_SECRET="secret", SAYSO_SYNC_MINUTES=0.1)
    fresh.ok(
        "PUT", "/connections/firestore", {"project": "dummy", "database": "second", "folder": me.user_id}
    )
    assert sync(fresh) == {"received": 4}
    assert stored(fresh) == stored(me)
    assert fresh.post("/notes/search", query="flowerpot")["items"][0]["note_id"] == note

    me.ok("DELETE", f"/notes/{note}")
    edit_event(me, "From the calendar", title="Renamed")
    sync(me)
    assert fresh.http.post("/api/v1/cron/deferred", headers={"X-Cron-Secret": "secret"}).json()["syncs"] == 1
    assert (fresh.titles("notes"), sorted(fresh.titles("events"))) == ([], ["Gym", "Renamed"])

    account.connect(fresh)
    sync(fresh)
    assert (home.titles(), len(fresh.titles("events"))) == (["Gym", "Milk", "Renamed"], 2)


def test_a_conflict_keeps_the_losing_note_and_an_emptied_folder_deletes_nothing(me, folder):
    note = me.post("/notes/", title="Plan", content="First")["note_id"]
    sync(me)
    folder.collection("notes").document(note).update({"content": "Theirs"})
    me.patch(f"/notes/{note}", content="Mine")
    assert sync(me) == {"received": 1, "conflicts": 1}
    assert me.items("/sync/conflicts/")[0]["lost"]["content"] == "Mine"
    folder.collection("notes").document(note).delete()
    assert (sync(me), me.titles("notes"), remote(me)["missing"]) == ({}, ["Plan"], 1)


def test_a_record_with_the_id_of_another_users_is_a_copy(me, folder, syncing_owner):
    others = syncing_owner.new_user().post("/tasks/", title="Private")
    folder.collection("tasks").document(others["task_id"]).set({"title": "Mine"})
    assert sync(me) == {"received": 1}
    assert me.only("tasks")["task_id"] != others["task_id"]


def test_only_the_owner_may_use_the_servers_credentials_or_another_folder(emulator, me, key):
    me.refused(403, "PUT", "/connections/firestore", {"project": "dummy"})
    me.refused(403, "PUT", "/connections/firestore", {"key": key, "folder": uuid.uuid4().hex})
    assert "service account" in me.refused(422, "PUT", "/connections/firestore", {"key": "{}"})["message"]
