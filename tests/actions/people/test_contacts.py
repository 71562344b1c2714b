import pytest


def book(person):
    return {contact["name"]: contact["address"] for contact in person.items("/contacts/")}


def test_contacts_are_one_users_own_to_change(me, owner):
    path = f"/contacts/{me.post('/contacts/', name='Kim', address='kim@example.org')['contact_id']}"
    me.refused(409, "POST", "/contacts/", {"name": "kim", "address": "Kim@example.org"})
    me.refused(422, "PATCH", path, {"address": "kim@example.org\nBcc: eve@example.org"})
    owner.refused(404, "DELETE", path)
    me.patch(path, name="Kim Lee")
    assert book(me) == {"Kim Lee": "kim@example.org"}
    me.ok("DELETE", path)
    assert not book(me)


@pytest.mark.parametrize(
    ("to", "addresses"),
    [
        ("kim", "kim@example.org"),
        ("Kim Lee and my mom", "kim@example.org, mom@example.org"),
        (["kim", "KIM@example.org"], "KIM@example.org"),
        (
            "\"Ray, Bo\" <bo@example.org>; 'al@example.org', and Kim",
            "bo@example.org, al@example.org, kim@example.org",
        ),
    ],
)
def test_names_and_addresses_become_addresses(me, to, addresses):
    me.post("/contacts/", name="Kim Lee", address="kim@example.org")
    me.post("/contacts/", name="Mom", address="mom@example.org")
    assert me.do("send_email", to=to, body="Hi")["args"]["to"] == addresses
    assert len(book(me)) == 2


def test_unknown_names_are_asked_for_in_turn_and_remembered(me):
    assert "Kim" in me.say("email Kim and Bob saying the demo is off")["response"]
    assert "Bob" in me.say("it's kim@example.org")["response"]
    (draft,) = me.say("bob@example.org.")["tool_calls"]
    assert (draft["status"], draft["args"]["to"]) == ("pending_approval", "kim@example.org, bob@example.org")
    assert "address" not in draft["args"]
    assert book(me) == {"Kim": "kim@example.org", "Bob": "bob@example.org"}


def test_a_name_that_fits_several_gets_a_question(me):
    me.post("/contacts/", name="Kim Lee", address="lee@example.org")
    me.post("/contacts/", name="Kim Park", address="park@example.org")
    assert "Which" in me.say("email Kim saying the demo is off")["response"]
    assert me.say("Park")["tool_calls"][0]["args"]["to"] == "park@example.org"
    assert len(book(me)) == 2


def test_the_command(sayso):
    with sayso.serving() as (_, owner):
        sayso("contacts", "add", "Kim Lee", "kim@example.org")
        sayso("contacts", "edit", "kim", "lee@example.org")
        assert "lee@example.org" in sayso("contacts")
        sayso("contacts", "delete", "Kim")
        assert not book(owner)
