"""Sentences in which a word or two could be taken for another request."""

import pytest

from tests.support.person import local, statuses

LINK = "http://127.0.0.1:9/j/123"


def test_clearing_an_afternoon_by_pushing_it_deletes_nothing(me):
    me.do("schedule_event", title="call", start_time="today at 2pm")
    me.do("schedule_event", title="review", start_time="march 20 at 9am")
    me.say("clear my afternoon and push everything to tomorrow", "yes")
    assert me.agenda() == ["03-08 14:00", "03-20 09:00"]


def test_clearing_an_empty_afternoon_moves_nothing_else(me):
    me.do("schedule_event", title="review", start_time="march 20 at 9am")
    me.say("clear my afternoon and push everything to tomorrow")
    assert me.agenda() == ["03-20 09:00"]


def test_a_routine_moves_and_not_the_latest_event(me):
    me.do("create_routine", request="show my plan", schedule="every weekday at 7am")
    me.say("schedule a haircut friday at 9am", "move my plan to 6am")
    (routine,) = me.do("list_routines")["result"]["items"]
    assert (local(routine["series_start"])[6:], routine["recurrence"]) == (
        "06:00",
        "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR",
    )
    assert me.agenda() == ["03-09 09:00"]


def test_quick_add_marks_give_a_list_a_tag_and_a_priority(me):
    me.say("Send Acme proposal by Thursday #Acme @deepwork p1")
    task = me.only("tasks")
    assert (task["title"], local(task["due_date"])) == ("Send Acme proposal", "03-08")
    assert (task["list_name"].lower(), task["tags"], task["priority"]) == ("acme", ["deepwork"], "critical")


@pytest.mark.parametrize("message", ["share the groceries list with Tom", "start a timer for Acme"])
def test_what_cannot_be_done_makes_no_task(me, message):
    assert "I cannot do that" in me.say(message)["response"]
    assert me.titles("tasks") == []


def test_a_place_is_no_address_to_watch(me):
    assert statuses(me.say("watch the price of a product")) == ["needs_input"]
    assert [step["status"] for step in me.plan("watch the price of flights to Goa")["steps"]] == [
        "needs_input"
    ]


def test_a_link_is_no_guest(me):
    me.say(f"Schedule Acme call Wednesday 11am {LINK}")
    event = me.only("events")
    assert (event["title"], event["join_url"], event["attendees"]) == ("Acme call", LINK, [])


def test_a_birthday_is_kept_on_its_person_and_answered(me):
    assert "Mar" in me.say("Mia's birthday is March 4", "when's Mia's birthday?")["response"]
    contact = me.only("contacts")
    assert (contact["name"], contact["birthday"][-5:]) == ("Mia", "03-04")


def test_what_follows_that_is_a_mails_text(me):
    me.post("/contacts/", name="Priya", address="priya@example.com")
    (draft,) = me.say("Email Priya that the offer is 40k")["tool_calls"]
    assert (draft["status"], draft["args"]["body"]) == ("pending_approval", "the offer is 40k")


def test_an_unknown_place_does_not_get_the_local_time(me):
    assert "do not know the time zone" in me.say("What time is it in Mars/Unknown?")["response"]


def test_leaving_a_tasks_time_to_sayso_makes_one_task_at_a_free_time(me):
    me.do("schedule_event", title="busy", start_time="today 10am-5pm")
    me.say("Add a task to file taxes, urgent, you choose the time")
    task = me.only("tasks")
    assert (task["title"], task["priority"], local(task["due_date"])) == ("file taxes", "high", "03-08 09:00")


def test_another_language_is_said_to_need_a_language_model(me):
    reply = me.say("Recuérdame llamar a mamá mañana a las seis")
    assert (reply["tool_calls"], "language model" in reply["response"]) == ([], True)


def test_an_agenda_does_not_list_the_mail_that_sends_it(me):
    me.say("Prepare a client meeting agenda and send it to the client by email")
    note = me.only("notes")
    assert (note["title"], "email" in note["content"].lower()) == ("Client meeting agenda", False)


@pytest.mark.parametrize(
    ("message", "title"),
    [
        ("watch 28 Days Later", "watch 28 Days Later"),
        ("add mac and cheese to the shopping list", "mac and cheese"),
    ],
)
def test_a_name_is_kept_whole(me, message, title):
    me.say(message)
    assert me.titles("tasks") == [title]
