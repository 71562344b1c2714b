"""Kill a real server somewhere in a workflow that sends things, start it again, and count what arrived."""

import threading
import uuid
from contextlib import ExitStack, suppress
from dataclasses import dataclass

import httpx2

from tests.support.waiting import at_rest, outcomes

POINTS = [
    ("smtp", "before_write"),
    ("smtp", "after_write"),
    ("gmail", "after_draft"),
    ("gmail", "before_write"),
    ("gmail", "after_write"),
    ("tasks", "before_write"),
    ("tasks", "after_write"),
]


@dataclass
class Count:
    statuses: dict
    mails: int
    todos: int
    notes: int

    @property
    def duplicated(self):
        return max(self.mails, self.todos, self.notes) > 1

    @property
    def lost(self):
        """A mail that may have gone out is reported so, and rightly holds up the step that needs it."""
        mail_in_doubt = self.statuses["mail"] == "unknown"
        expected = {"first": "done", "todo": "done", "mail": "done", "last": "done"}
        if mail_in_doubt:
            return self.statuses != expected | {"mail": "unknown", "last": "waiting"} or self.todos != 1
        return self.statuses != expected or (self.mails, self.todos, self.notes) != (1, 1, 1)


class Crashes:
    def __init__(self, sayso, mailbox, google):
        self._sayso, self._mailbox, self._google = sayso, mailbox, google
        self._running = ExitStack()
        sayso.env |= google.variables
        self._start()
        google.connect(self._me)

    def close(self):
        self._running.close()

    def round(self, service, point=None, delay=None):
        """Kills at that point of that service's write, or `delay` seconds after the trigger."""
        me, mark, killed = self._me, uuid.uuid4().hex, threading.Event()
        self._mailbox.connect(me) if service == "smtp" else me.request("DELETE", "/connections/smtp")
        me.post("/trust_ladder/add_todo_task/reset")

        def kill():
            if not killed.is_set():
                self._server.kill()
                self._server.wait()
                killed.set()

        def hook(reached):
            writing = "tasks" if "/tasks" in self._google.seen[-1].path else "gmail"
            return kill() if (writing, reached) == (service, point) else None

        self._google.hook = hook
        self._mailbox.hook = lambda reached: kill() if ("smtp", reached) == (service, point) else None
        workflow = me.post("/workflows/trigger", steps=_steps(mark))
        if delay is not None:
            threading.Timer(delay, kill).start()
        with suppress(httpx2.TransportError):
            self._see_through(workflow)
        assert killed.wait(60)

        self._start()
        statuses = outcomes(self._see_through(workflow))
        return Count(
            statuses,
            mails=sum(mark in str(mail) for mail in [*self._mailbox.messages, *self._google.sent]),
            todos=sum(mark in str(todo) for todo in self._google.tasks),
            notes=sum(mark in title for title in self._me.titles("notes")),
        )

    def _start(self):
        self._running.close()
        self._server, self._me = self._running.enter_context(self._sayso.serving())

    def _see_through(self, workflow):
        """Approve each draft once, as a user would. An approval that the kill swallowed is asked for again."""
        while True:
            report = at_rest(self._me, workflow)
            drafts = [step["receipt"] for step in report["steps"] if step["status"] == "pending_approval"]
            if not drafts:
                return report
            self._me.post(f"/receipts/{drafts[0]['id']}/approve")


def _steps(mark):
    mail = {"to": "lee@example.com", "subject": mark, "body": "Hi"}
    return [
        {"id": "first", "action": "calculate", "args": {"expression": "6 * 7"}},
        {"id": "todo", "action": "add_todo_task", "args": {"title": f"{mark} $first.value"}},
        {"id": "mail", "action": "send_email", "args": mail, "depends_on": ["todo"]},
        {"id": "last", "action": "create_note", "args": {"content": f"{mark} $mail.message_id"}},
    ]
