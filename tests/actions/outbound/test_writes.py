"""What holds for every write to Google and Notion."""

from pathlib import Path

import pytest

from tests.support.google import SHEET_LINK, problem
from tests.support.service import LOST, approved, once

WRITES = {
    "send_email": {"to": "kim@example.org", "body": "At noon?"},
    "add_todo_task": {"title": "Renew the lease"},
    "create_calendar_event": {"title": "Demo", "start_time": "tomorrow at 2pm"},
    "append_sheet_row": {"sheet": SHEET_LINK, "values": ["taxi"]},
    "create_notion_page": {"title": "Launch", "content": "We ship in June"},
}


@pytest.fixture
def arrived(google, notion):
    def count():
        pages = [page for page in notion.pages if not page["in_trash"]]
        return sum(map(len, (google.sent, google.tasks, google.events, google.rows, pages)))

    return count


@pytest.mark.parametrize("action", WRITES)
def test_a_write_whose_reply_is_lost_is_found_and_not_repeated(connected, google, notion, arrived, action):
    approved(connected, action, **WRITES[action])  # its twin, which must not be taken for it
    google.hook = notion.hook = once("after_write", LOST)
    receipt = approved(connected, action, **WRITES[action])
    assert (receipt["status"], arrived()) == ("done", 2)
    assert receipt["result"]["link"]


@pytest.mark.parametrize("action", WRITES)
def test_a_write_that_never_landed_is_made_again(connected, google, notion, arrived, action):
    approved(connected, action, **WRITES[action])
    google.hook = notion.hook = once("before_write", problem(503))
    assert (approved(connected, action, **WRITES[action])["status"], arrived()) == ("done", 2)


@pytest.mark.parametrize(
    ("point", "reply"),
    [
        ("after_write", problem(500)),
        ("before_write", problem(429, **{"Retry-After": "1"})),
        ("before_write", problem(403, reason="rateLimitExceeded")),
    ],
    ids=["500", "429", "403"],
)
def test_passing_faults_end_in_one_write(connected, google, arrived, point, reply):
    google.hook = once(point, reply)
    assert (approved(connected, "add_todo_task", title="Renew")["status"], arrived()) == ("done", 1)


def test_a_refusal_fails_with_its_reason(connected, google, notion, arrived):
    google.hook = notion.hook = lambda point: point == "before_write" and problem(400, "Not like that")
    for action, args in WRITES.items():
        receipt = approved(connected, action, **args)
        assert (receipt["status"], arrived()) == ("failed", 0)
        assert "Not like that" in receipt["summary"]


def test_soft_writes_can_be_undone(connected, arrived):
    for action in WRITES.keys() - {"send_email"}:
        receipt = approved(connected, action, **WRITES[action])
        assert arrived() == 1
        assert (connected.post(f"/receipts/{receipt['id']}/undo")["status"], arrived()) == ("undone", 0)


def test_undoing_what_is_gone_already_succeeds(connected, google, notion):
    receipts = [approved(connected, action, **WRITES[action]) for action in WRITES.keys() - {"send_email"}]
    google.tasks, google.events, google.rows[:], notion.pages[0]["in_trash"] = [], [], [["another"]], True
    assert {connected.post(f"/receipts/{receipt['id']}/undo")["status"] for receipt in receipts} == {"undone"}
    assert google.rows == [["another"]]


@pytest.mark.parametrize("expired", [False, True], ids=["never connected", "expired"])
def test_without_an_account_there_is_a_draft_that_can_go_later(newcomer, google, notion, arrived, expired):
    for service in (google, notion) if expired else ():
        service.connect(newcomer)
        service.expire_grants()
    drafts = [approved(newcomer, action, **args) for action, args in WRITES.items()]
    for draft in drafts:
        assert draft["status"] == "drafted"
        assert "sayso connect" in draft["summary"]
        assert "sent" not in draft["summary"].replace(draft["result"]["file"], "").lower()
        assert Path(draft["result"]["file"]).read_text()
    assert arrived() == 0

    notion.token = "ntn_dummy"
    google.connect(newcomer)
    notion.connect(newcomer)
    assert {newcomer.post(f"/receipts/{draft['id']}/approve")["status"] for draft in drafts} == {"done"}
    assert arrived() == len(WRITES)
