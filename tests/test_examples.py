"""Every example of the manual's page of what can be said plans its action."""

import pytest

from evals.conversations.account import start_sayso
from sayso.actions.examples import EXAMPLES

RECORDS = {
    "events": [
        {"title": "Dentist", "start_time": "2035-03-09T11:00"},
        {"title": "Standup", "start_time": "2035-03-08T09:00", "recurrence": "every weekday"},
        {"title": "Call with Kai", "start_time": "2035-03-07T16:00"},
        {"title": "Demo", "start_time": "2035-03-13T14:00", "attendees": ["lee@example.com"]},
        {"title": "Flat viewing", "start_time": "2035-03-10T11:00"},
    ],
    "tasks": [
        {"title": "Send the invoice"},
        {"title": "Tax return"},
        {"title": "Slides"},
        {"title": "Pay the rent", "due_date": "2035-03-08"},
        {"title": "Get the boiler serviced"},
        {"title": "Bins", "due_date": "2035-03-08", "recurrence": "every thursday"},
        {"title": "milk", "list_name": "Shopping"},
        {"title": "passport", "list_name": "Packing"},
    ],
    "notes": [
        {"content": "The gate code is 1234"},
        {"content": "The wifi password is otter42"},
        {"title": "Lisbon", "content": "We land at noon"},
    ],
    "contacts": [{"name": "Ana", "address": "ana@example.com"}],
}
# A plan fetches nothing, but an example's page is still kept on this machine.
SHOP, LOCAL_SHOP = "https://shop.example.com", "http://127.0.0.1:9"


@pytest.fixture(scope="module")
def account():
    with start_sayso() as owner:
        account = owner.add_user(RECORDS)
        account.say("remind me to water the fern at 6pm")  # what "that" means
        yield account


@pytest.mark.parametrize(
    ("action", "example"), [(action, example) for action in EXAMPLES for example in EXAMPLES[action]]
)
def test_an_example_plans_its_action(account, action, example):
    plan = account.plan(example.replace(SHOP, LOCAL_SHOP))
    assert {step["action"] for step in plan["steps"]} == {action}, plan
    assert "not sure" not in (plan["question"] or ""), plan
