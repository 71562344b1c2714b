"""Makes the fixtures with a released Sayso: `python -m tests.released.make SAYSO FOLDER`.

SAYSO is that release's command. PostgreSQL with pgvector must be on the PATH.
A release's folder is made once. Making it again with later code would prove nothing.
"""

import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

import httpx2

from tests.released.outside import CALDAV_LOGIN, CALENDAR_PORT, MAIL_PORT, SETTINGS, new_calendar, reachable
from tests.support.caldav import Radicale, vevent
from tests.support.mail import SENDER, Mailbox
from tests.support.person import NOW, Person
from tests.support.postgres import Postgres
from tests.support.syncing import sync
from tests.support.waiting import at_rest

ROUTES = """/me /tasks/ /events/ /notes/ /contacts/ /receipts/ /workflows/ /history /notifications/ /audit
/trust_ladder /connections/ /tokens/ /sync/remotes/ /sync/conflicts/""".split()
LONG_NOTE = "\n\n".join(
    [
        *(
            f"Day {day}: we walked {day + 6} km along the coast, and ate by the harbour."
            for day in range(1, 40)
        ),
        "The rented kayak has to be back at the boathouse before sunset.",
    ]
)


def asked(me, status, message):
    """The receipt's id. Each has a conversation of its own, so that no message answers an earlier one."""
    (receipt,) = Person(me.http, me.token).say(message)["tool_calls"]
    assert receipt["status"] == status, receipt
    return receipt["id"]


def paused(me, *steps):
    """The id of the receipt that holds the workflow up."""
    report = at_rest(me, me.post("/workflows/trigger", steps=steps, sent_at=NOW.isoformat()))
    (step,) = [step for step in report["steps"] if step["status"] not in ("done", "waiting")]
    assert report["status"] == "paused", report
    return step["receipt"]["id"]


def fill_calendar(me):
    yoga = me.do("schedule_event", title="yoga", start_time="every thursday at 6pm", location="Studio 2")
    path = f"/events/{yoga['result']['event_id']}"
    me.ok("DELETE", path, occurrence="2035-03-15")
    me.patch(path, occurrence="2035-03-22", start_time="2035-03-23T07:00", title="sunrise yoga")
    me.post(
        "/events/",
        title="night shift",
        start_time="2035-03-10T22:00",
        end_time="2035-03-11T06:00",
        recurrence="FREQ=WEEKLY;COUNT=3",
    )
    me.post("/events/", title="book fair", start_time="2035-03-13", end_time="2035-03-14", all_day=True)
    me.post("/events/", title="call Aiko", start_time="2035-03-20T09:00", timezone="Asia/Tokyo")
    slides = me.post(
        "/tasks/",
        title="make the slides",
        due_date="2035-03-12",
        priority="high",
        description="Ten at most",
        tags=["work", "q1"],
        metadata={"cost centre": 42},
    )
    me.post(
        "/events/",
        title="budget review",
        start_time="2035-03-12T14:00",
        description="Bring the figures",
        attendees=["kai@example.com", "lee@example.com"],
        linked_task_id=slides["task_id"],
    )


def fill_tasks(me):
    me.do("create_task", title="water the fern", due_date="every friday at 8am", due_kind="reminder")
    me.do("complete_task", task_id="water the fern")
    me.do("create_task", title="put the bins out", due_date="every monday at 7pm", due_kind="reminder")
    me.do("update_task", task_id="put the bins out", due_date="2035-03-13T19:00")
    me.say("remind me to call the vet tomorrow at 5pm", "add milk, eggs and bread to my shopping list")
    me.do("create_task", title="take the tablets", due_date="today at 11am", due_kind="reminder")
    me.do("snooze", task_id="take the tablets", until="today at 4pm")
    me.do("create_task", title="swim", due_date="friday 1pm", due_kind="scheduled", duration_minutes=45)
    me.do("start_task", task_id="make the slides")
    me.post("/tasks/", title="pay the rent")
    me.do("complete_task", task_id="pay the rent", evidence="Paid by transfer")
    me.do("create_routine", request="show my plan", schedule="every weekday at 7am")


def fill_notes_and_contacts(me):
    me.say("note that dad is allergic to walnuts")
    me.post("/notes/", title="Coast walk", content=LONG_NOTE, tags=["travel"])
    me.post("/notes/", title="Café “Zoë” ☕", content="抹茶 is 4,50 €\n\t'quoted' \\ 100%")
    me.post("/contacts/", name="Lee Park", address="lee@example.com")
    question = asked(me, "needs_input", "email Morgan that I have the keys")
    me.post(f"/receipts/{question}/answer", args={"address": "morgan@example.org"})
    assert me.post(f"/receipts/{question}/approve")["status"] == "done"


def leave_undoable(me):
    me.post("/tasks/", title="renew the passport", priority="low")
    me.post("/notes/", title="Gate", content="The gate code is 4417")
    return {
        "add": me.do("create_task", title="sell the sofa")["id"],
        "update": me.do("update_task", task_id="renew the passport", priority="critical")["id"],
        "delete": me.do("delete_note", note_id="Gate")["id"],
    }


def leave_open(me):
    steps = [
        {"id": "task", "action": "create_task", "args": {"title": "book the hall"}},
        {
            "id": "mail",
            "action": "send_email",
            "args": {"to": "kai@example.com", "subject": "Hall", "body": "I will $task.title"},
        },
        {
            "id": "after",
            "action": "create_task",
            "args": {"title": "confirm: $task.title", "due_date": "tomorrow"},
            "depends_on": ["mail"],
        },
    ]
    return {
        "mail in a workflow": paused(me, *steps),
        "mail": asked(me, "pending_approval", "email Lee that the report will be late"),
        "question": asked(me, "needs_input", "schedule a haircut"),
        "question in words": asked(me, "needs_input", "schedule an eye test"),
        "clash": asked(me, "conflict", "schedule a piano lesson on March 12 at 2pm"),
        "routine's request": asked(me, "needs_input", "create a routine every sunday at 6pm"),
        "routine's schedule": paused(me, {"action": "create_routine", "args": {"request": "show my notes"}}),
        "guess": asked(me, "needs_input", "create a routine"),
    }


def link(me, calendar):
    calendar.put(vevent("concert@example.org", "school concert", "20350321T170000", "20350321T180000"))
    me.ok("PUT", "/connections/caldav", CALDAV_LOGIN)
    assert sync(me) == {"received": 1, "sent": 5}
    return {name: calendar.request("GET", name) for name in calendar.names()}


def second_user(owner):
    made = owner.post("/users", name="bo")
    bo = Person(owner.http, made["token"])
    bo.patch("/me/profile", timezone="Europe/Berlin", hour24=True, day_first=True)
    bo.post("/tasks/", title="oil the bicycle")
    # By the real clock, so that it has not run yet, and is due whenever the fixtures are opened.
    bo.now = datetime.now(NOW.tzinfo)
    soon = bo.now + timedelta(minutes=2)
    bo.do("create_routine", request="show my tasks", schedule=f"every day at {soon:%I:%M%p} New York time")
    return bo


def answers(me, *more):
    routines = me.do("list_routines")["result"]["items"]
    return {
        "token": me.token,
        "routines": routines,
        "occurrences": me.items("/events/", start="2035-03-01", end="2035-04-07"),
        "routes": {route: me.get(route, limit=500) for route in (*ROUTES, *more)},
    }


def fill(me, mailbox, radicale):
    me.patch("/me/profile", timezone=str(NOW.tzinfo), day_first=False, work_start="08:30", home_place="Leeds")
    with reachable(mailbox, MAIL_PORT), reachable(radicale, CALENDAR_PORT):
        url = re.sub(r"\d+$", str(MAIL_PORT), mailbox.url)
        me.ok("PUT", "/connections/smtp", {"url": url, "mail_from": SENDER})
        fill_calendar(me)
        fill_tasks(me)
        fill_notes_and_contacts(me)
        calendar = link(me, new_calendar(radicale))
    return {
        "receipts": leave_undoable(me) | leave_open(me),
        "calendar": calendar,
        "agent's token": me.post("/tokens/", name="laptop", purpose="agent")["token"],
        "feed": httpx2.URL(me.post("/feeds/")["url"]).path,
        "bo": answers(second_user(me)),
        "owner": answers(me, "/users"),
    }


class Released:
    def __init__(self, command, folder, **settings):
        self.command, self.folder, self.home = command, folder, folder / "home"
        self.env = {name: os.environ[name] for name in ("PATH", "HOME")} | SETTINGS | settings
        self.env |= {"SAYSO_HOME": str(self.home), "TZ": str(NOW.tzinfo)}

    def __call__(self, *args):
        return subprocess.check_output([self.command, *args], env=self.env, cwd=self.folder, text=True)

    @contextmanager
    def serving(self, **settings):
        token = self("token").strip()
        command = [self.command, "serve", "--port", "0", "--no-open"]
        with subprocess.Popen(
            command, env=self.env | settings, cwd=self.folder, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                url = re.search(r"http://[\d.]+:\d+", server.stdout.readline())[0]
                with httpx2.Client(base_url=url, timeout=60, trust_env=False) as http:
                    yield Person(http, token)
            finally:
                server.terminate()


def lived_in(sayso, out):
    out.mkdir(parents=True)
    with (
        Mailbox("smtp+starttls") as mailbox,
        Radicale.running(sayso.folder) as radicale,
        sayso.serving(SAYSO_LOG_LEVEL="warning", **mailbox.trusted(sayso.folder)) as owner,
    ):
        told = fill(owner, mailbox, radicale)
    keep(out / "answers.json", json.dumps(told, indent=1, ensure_ascii=False).encode())
    for file in [sayso.home / "secret.key", *sayso.home.glob("*.db*")]:
        keep(out / "home" / file.name, file.read_bytes())


def keep(path, content):
    path.parent.mkdir(exist_ok=True)
    Path(f"{path}.gz").write_bytes(gzip.compress(content, mtime=0))


def main(command, out):
    with tempfile.TemporaryDirectory() as folder:
        sayso = Released(command, Path(folder))
        lived_in(sayso, out / "sqlite")
        for verb, name in (("backup", "backup.db"), ("export", "export.json")):
            sayso(verb, name)
            keep(out / "sqlite" / name, Path(folder, name).read_bytes())
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        url = postgres.new_database()
        lived_in(Released(command, Path(folder), SAYSO_DATABASE_URL=url), out / "postgresql")
        keep(out / "postgresql" / "dump.sql", subprocess.check_output(["pg_dump", "--no-owner", url]))


if __name__ == "__main__":
    command, out = sys.argv[1:]
    main(Path(command).absolute(), Path(out))
