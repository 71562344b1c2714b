"""The commands that show what is stored."""

from typing import Any

from sayso import when
from sayso.cli.client import Client, connect
from sayso.cli.errands import pairs
from sayso.cli.output import show, show_json, show_table
from sayso.domain.notes import clipped
from sayso.domain.users import Profile
from sayso.domain.values import from_iso, short

Json = dict[str, Any]


def today(*, as_json: bool) -> None:
    with connect() as client:
        receipt = client.action("daily_plan")
    show_json(receipt["result"]) if as_json else show(receipt["summary"])


def tasks(list_name: str | None, *, everything: bool, as_json: bool) -> None:
    with connect() as client:
        clock = _clock(client)
        statuses = [None] if everything else ["in_progress", "pending"]
        named = list_name and list_name.lower()
        items = [
            task for status in statuses for task in client.items("/tasks/", status=status, list_name=named)
        ]
    items.sort(key=lambda task: task["due_date"] or "undated")
    rows = (
        [
            short(task["task_id"]),
            task["title"],
            task["due_date"] and when.show(from_iso(task["due_date"]), clock),
            _repeats(task, clock),
            None if task["priority"] == "medium" else task["priority"],
            None if task["status"] == "pending" else task["status"].replace("_", " "),
            task["list_name"],
            _tags(task),
        ]
        for task in items
    )
    headings = ["Id", "Task", "Due", "Repeats", "Priority", "Status", "List", "Tags"]
    show_json({"items": items}) if as_json else show_table(headings, rows, "No tasks.")


def events(period: str, *, as_json: bool) -> None:
    with connect() as client:
        clock = _clock(client)
        asked = client.action("list_events", start_time=period)["args"]
        items = client.items("/events/", start=asked["start_time"], end=asked["end_time"])
    rows = (
        [
            short(event["event_id"]),
            when.show_span(from_iso(event["start_time"]), from_iso(event["end_time"]), clock),
            event["title"],
            _repeats(event, clock),
            event["location"],
            ", ".join(event["attendees"]),
        ]
        for event in items
    )
    headings = ["Id", "When", "Event", "Repeats", "Where", "With"]
    show_json({"items": items}) if as_json else show_table(headings, rows, "No events then.")


def notes(query: str, *, as_json: bool) -> None:
    with connect() as client:
        items = (
            client.call("POST", "/notes/search", {"query": query})["items"]
            if query
            else client.items("/notes/")
        )
    rows = (
        [
            short(note["note_id"]),
            f"{note['score']:.2f}" if query else None,
            None if note["content"].startswith(note["title"].rstrip("…")) else note["title"],
            clipped(note.get("excerpt", note["content"]), 160),
            _tags(note),
        ]
        for note in items
    )
    headings = ["Id", "Score", "Title", "Note", "Tags"]
    show_json({"items": items}) if as_json else show_table(headings, rows, "Nothing found.")


def profile(changes: list[str], *, as_json: bool) -> None:
    fields = {
        name: value.split(",") if name == "work_days" else value or None
        for name, value in pairs(changes).items()
    }
    with connect() as client:
        current = (
            client.call("PATCH", "/me/profile", fields) if fields else client.call("GET", "/me")["profile"]
        )
    rows = ([name, _as_typed(value)] for name, value in current.items())
    show_json(current) if as_json else show_table(["Name", "Value"], rows, "")


def _as_typed(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value or "")


def _clock(client: Client) -> when.Clock:
    return Profile.model_validate(client.call("GET", "/me")["profile"]).clock()


def _repeats(record: Json, clock: when.Clock) -> str | None:
    return when.describe_rule(record["recurrence"], clock) if record["recurrence"] else None


def _tags(record: Json) -> str:
    return " ".join(f"#{tag}" for tag in record["tags"])
