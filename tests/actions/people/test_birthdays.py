import pytest


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("1990-03-14", "1990-03-14"),
        ("--02-29", "--02-29"),
        ("29 February", "--02-29"),
        ("March 14th, 1990", "1990-03-14"),
        ("3/14/1990", "1990-03-14"),
        ("the 2nd of January", "--01-02"),
        ("tomorrow", "--03-08"),
    ],
)
def test_a_birthday_is_read_with_or_without_its_year(me, given, stored):
    assert me.do("save_contact", name="Ana", birthday=given)["result"]["birthday"] == stored


@pytest.mark.parametrize(
    "given",
    ["1990-02-29", "29 Feb 1991", "--13-01", "30 February", "March", "1990", "2099-01-01", "3/14/90", "blue"],
)
def test_what_is_no_birthday_is_refused(me, given):
    assert "birthday" in me.cannot(422, "save_contact", name="Ana", birthday=given)["message"]
    assert me.items("/contacts/") == []


def days(me, start, end):
    return [event["start_time"] for event in me.items("/events/", start=start, end=end)]


@pytest.mark.both_databases
def test_it_shows_every_year_and_follows_its_contact(me):
    path = f"/contacts/{me.post('/contacts/', name='Ana', birthday='--02-29')['contact_id']}"
    assert days(me, "2035-01-01", "2037-12-31") == ["2035-02-28", "2036-02-29", "2037-02-28"]
    assert days(me, "2037-02-28", "2037-02-28") == ["2037-02-28"]
    assert me.items("/events/") == []
    assert "contact “Ana”" in me.refused(404, "DELETE", path.replace("contacts", "events"))["message"]

    me.patch(path, birthday="1990-01-01")
    assert days(me, "2035-12-31", "2036-03-01") == ["2036-01-01"]
    assert days(me, "1989-01-01", "1990-12-31") == ["1990-01-01"]
    me.ok("DELETE", path)
    assert days(me, "2035-01-01", "2037-12-31") == []


def test_it_is_in_the_plan_and_makes_nobody_busy(me):
    me.post("/contacts/", name="Ana", birthday="8 March")
    for action, args in [
        ("daily_plan", {"date": "tomorrow"}),
        ("list_events", {}),
        ("list_events", {"query": "Ana's birthday"}),
    ]:
        assert [item["title"] for item in me.do(action, **args)["result"]["items"]] == ["Ana's birthday"]
    assert "UTC" not in me.do("list_events")["summary"]
    assert me.do("check_conflicts", start_time="tomorrow 3pm")["result"]["free"]
