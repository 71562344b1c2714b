import sqlite3
from contextlib import closing

import pytest

from sayso.references import embedder
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_databases

NOTES = {
    "Passport": "It is in the top drawer, and runs out in June",
    "Allergies": "Penicillin gives me a rash",
    "Wifi": "The password is plum-4471",
    "Mum": "Likes tulips and dark chocolate",
    "The Who": "Saw them in Leeds",
    "IT": "The helpdesk is on extension 4400, and it is slow to do anything",
    "To do": "Paint the fence",
    "Insurance": "Renewed at the Café Zoë",
}


def found(me, query, **body):
    return [(item["kind"], item["title"]) for item in me.post("/search", query=query, **body)["items"]]


@pytest.fixture
def keeper(me):
    for title, content in NOTES.items():
        me.post("/notes/", title=title, content=content)
    me.post("/tasks/", title="Buy milk", description="Semi-skimmed, from the creamery")
    me.do("complete_task", task_id="milk")
    me.post("/events/", title="Dentist", start_time="2020-05-04T09:00:00Z", location="Elm Street")
    me.post("/contacts/", name="Ingrid Olsen", relation="sister", phone="555 0142", notes="Plays the oboe")
    return me


def test_every_kind_of_record_is_found_in_every_way(keeper):
    expected = {
        "passp": "Passport",
        "penic": "Allergies",
        "insura": "Insurance",
        "cafe zoe": "Insurance",
        "internet": "Wifi",
        "mother": "Mum",
        "The Who": "The Who",
        "IT": "IT",
        "to do": "To do",
    }
    for path in ("/search", "/notes/search"):
        assert {q: keeper.post(path, query=q)["items"][0]["title"] for q in expected} == expected
    others = {
        ("task", "Buy milk"): ("buying milk", "creamery"),
        ("event", "Dentist"): ("teeth", "dent", "elm street"),
        ("contact", "Ingrid Olsen"): ("my sister", "ingr", "0142", "oboe"),
    }
    for record, queries in others.items():
        assert [found(keeper, query)[:1] for query in queries] == [[record]] * len(queries)
    for nonsense in ("xqzvbn", "asdfgh jkl", "elephant", "quantum chromodynamics", "???", "a'b:* & | !"):
        assert found(keeper, nonsense) == []
    assert keeper.post("/notes/search", query="dentist")["items"] == []


def test_a_result_has_its_records_fields_and_a_cut_list_says_so(me):
    task = me.post("/tasks/", title="Kayak")
    for number in range(3):
        me.post("/tasks/", title=f"Kayak trip {number}")
    results = me.post("/search", query="kayak", limit=1)
    assert results["items"] == [
        task | {"kind": "task", "id": task["task_id"], "score": 1, "excerpt": "Kayak"}
    ]
    assert results["more"] == 3
    assert "at least 2 more" in me.do("search_records", query="kayak", limit=2)["summary"]
    me.refused(422, "POST", "/search", {"query": " "})


def test_search_follows_writes_and_keeps_to_its_user(me, shared_owner):
    task = me.post("/tasks/", title="Tune the trombone")
    assert found(shared_owner.new_user(), "Tune the trombone") == []
    me.patch(f"/tasks/{task['task_id']}", title="Wax the kayak")
    assert found(me, "trombone") == []
    deleted = me.do("delete_task", task_id="kayak")
    assert found(me, "kayak") == []
    me.post(f"/receipts/{deleted['id']}/undo")
    assert found(me, "kayak") == [("task", "Wax the kayak")]


@pytest.mark.sqlite_only
def test_a_new_tag_leaves_the_other_passages_and_their_vectors(start, tmp_path):
    def stored():
        with closing(sqlite3.connect(tmp_path / "home" / "sayso.db")) as database:
            return set(database.execute("SELECT passage_id, vector FROM passages"))

    me = start()
    note = me.post("/notes/", title="Minutes", content=" ".join(f"Item {n} was carried." for n in range(100)))
    before = stored()
    me.patch(f"/notes/{note['note_id']}", tags=["committee", "allotment-society"])
    assert len(before) > 5
    assert len(before - stored()) == 1
    assert found(me, "allotment") == [("note", "Minutes")]


def test_words_find_an_import_at_once_and_meaning_catches_up(me, monkeypatch):
    monkeypatch.setattr(embedder, "PATIENCE_SECONDS", 0)
    sheet = "\n".join(["title", *(f"Errand {n}" for n in range(150)), "Dentist"])
    me.http.post(
        "/api/v1/import",
        files={"file": ("tasks.csv", sheet)},
        headers={"Authorization": f"Bearer {me.token}"},
    )
    first = me.post("/search", query="dent")
    assert (first["items"][0]["title"], first["catching_up"]) == ("Dentist", True)
    eventually(lambda: found(me, "teeth") == [("task", "Dentist")])


@pytest.mark.sqlite_only
def test_the_command_searches_and_a_sentence_is_still_said(sayso):
    assert "Nothing found in your notes" in sayso("search", "my", "notes", "for", "the", "boiler")
    assert sayso("search", "boil").strip() == "Nothing found."
