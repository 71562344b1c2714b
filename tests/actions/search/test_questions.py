from datetime import timedelta

import pytest

pytestmark = pytest.mark.both_databases

NOTES = (
    "The wifi password is plum-4471",
    "The new wifi password is pear-9000",
    "The cottage wifi password is fig-1",
    "The spare key is under the blue flowerpot",
    "Passport\nIt runs out next June.\nThe number is 533812907.\nIt is in the top drawer.",
    "The plumber's number is 555 0199",
    "Tom's birthday is 9 August",
)
ANSWERS = {
    "When did I last go to the dentist?": "“Dentist” was last on Tue, Feb 6",
    "when is the dentist": "“Dentist check-up” is on Mon, Apr 2",
    "where is the dentist?": "“Dentist check-up” is at Elm Street",
    "when was my last yoga": "“Yoga” was last on Mon, Mar 5",
    "when's my next yoga?": "“Yoga” is on Mon, Mar 12",
    "when did I last get my hair cut": "“Haircut” was last on Wed, Jan 10",
    "when is my next haircut": "Nothing is coming up. “Haircut” was last on Wed, Jan 10",
    "did I pay the rent?": "“Pay the rent” was last done on Wed, Mar 7",
    "when is the tax return due": "“Tax return” is due Sun, Apr 15",
    "what is my sister's number?": "Ingrid Olsen’s number is 555 0142",
    "Ingrid's email address": "Ingrid Olsen’s e-mail address is ingrid@example.org",
    "what's Ingrid's address": "Ingrid Olsen: Lives at 4 Mill Lane",
    "when is Ingrid's birthday": "Ingrid Olsen’s birthday is Mar 14",
    "what is my sister allergic to?": "Ingrid Olsen: Allergic to nuts",
    "what is the plumber's number": "The plumber's number is 555 0199",
    "when is Tom's birthday?": "Tom's birthday is 9 August",
    "what is the wifi password?": "The new wifi password is pear-9000",
    "what's the cottage wifi password": "The cottage wifi password is fig-1",
    "where did I put the spare key": "The spare key is under the blue flowerpot",
    "what's my passport number": "Passport: The number is 533812907",
    "where is my passport": "Passport: It is in the top drawer",
    "phone number": "Found",
    "tax return email": "Found",
    "who is Ingrid?": "Found 1 record",
    "when is Ravi's birthday": "Nothing found",
    "where is the spare tyre": "Nothing that is stored answers that",
    "when did I last see the optician": "Nothing",
}


def ask(me, query=None, **args):
    return me.do("search_records", query=query, **args)


def test_a_question_gets_its_answer_first_and_then_its_record(me):
    for content in NOTES:
        me.post("/notes/", content=content)
    for title, start, details in (
        ("Dentist", "2035-02-06T09:00", {}),
        ("Dentist", "2034-08-01T09:00", {"location": "Oak Road"}),
        ("Dentist check-up", "2035-04-02T09:00", {"location": "Elm Street"}),
        ("Yoga", "2034-01-02T18:00", {"recurrence": "FREQ=WEEKLY"}),
        ("Haircut", "2035-01-10T12:00", {}),
    ):
        me.post("/events/", title=title, start_time=start, **details)
    me.do("create_task", title="Tax return", due_date="2035-04-15")
    for title in ("Pay the rent", "Call the dentist"):
        me.post("/tasks/", title=title)
        me.do("complete_task", task_id=title)
    me.post(
        "/contacts/",
        name="Ingrid Olsen",
        relation="sister",
        phone="555 0142",
        address="ingrid@example.org",
        birthday="--03-14",
        notes="Allergic to nuts. Lives at 4 Mill Lane.",
    )

    replies = {question: ask(me, question)["summary"] for question in ANSWERS}
    assert {q: reply for q, reply in replies.items() if not reply.startswith(ANSWERS[q])} == {}
    assert replies["where is the dentist?"].split("\n")[1].startswith("Event “Dentist check-up” · Mon, Apr 2")


def test_the_last_of_many_is_found_whatever_order_they_were_stored_in(me):
    days = [me.now.date() - timedelta(days=n) for n in range(1, 150)]
    events = [f"BEGIN:VEVENT\nUID:{d}\nSUMMARY:Swim\nDTSTART;VALUE=DATE:{d:%Y%m%d}\nEND:VEVENT" for d in days]
    calendar = "\n".join(["BEGIN:VCALENDAR", *events, "END:VCALENDAR"])
    headers = {"Authorization": f"Bearer {me.token}"}
    me.http.post("/api/v1/import", files={"file": ("swims.ics", calendar)}, headers=headers)
    assert "Tue, Mar 6" in ask(me, "when did I last swim")["result"]["answer"]


def test_a_repeating_task_was_last_done_at_its_last_completion(me):
    me.do("create_task", title="Water the plants", due_date="today", recurrence="every day")
    for _ in range(3):
        me.do("complete_task", task_id="plants")
        me.now += timedelta(days=1)
    assert "last done on Fri, Mar 9" in ask(me, "when did I last water the plants?")["summary"]
    assert [task["status"] for task in me.post("/search", query="plants")["items"]] == ["pending"]

    me.do("delete_task", task_id="plants", scope="series")
    assert "last done on Fri, Mar 9" in ask(me, "when did I last water the plants?")["summary"]


def test_her_is_a_reference_to_a_contact(me):
    me.post("/contacts/", name="Ingrid Olsen", phone="555 0142")
    me.post("/contacts/", name="Ingrid Berg")
    assert "Whose?" in me.cannot(422, "search_records", query="what is her number")["message"]
    assert "Which contact" in me.cannot(422, "search_records", query="what is Ingrid's number")["message"]
    ask(me, "Ingrid Olsen", limit=1)
    assert "555 0142" in ask(me, asks="phone", contact_id="her")["result"]["answer"]
    assert ask(me, "what is Ingrid Berg's number")["summary"].startswith("Nothing that is stored answers")
    me.cannot(404, "search_records", asks="phone", contact_id="Ravi")
