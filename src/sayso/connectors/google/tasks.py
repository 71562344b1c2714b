"""Google Tasks. It takes no idempotency key, so a task is found again by a marker in its notes."""

from datetime import date, timedelta

from pydantic import BaseModel, Field

from sayso.connectors.google.oauth import SCOPES, Product
from sayso.connectors.rest import Api, marker
from sayso.domain.delivery import Journal
from sayso.domain.values import utc_now

PRODUCT = Product("Google Tasks", "tasks.googleapis.com", "tasks/v1/lists/@default", f"{SCOPES}tasks")
MAX_NOTES = 8000  # of 8,192, which leaves room for the marker
CLOCK_SKEW = timedelta(days=1)


class Task(BaseModel):
    id: str
    notes: str = ""
    link: str | None = Field(default=None, alias="webViewLink")


class _Page(BaseModel):
    items: list[Task] = []
    next: str | None = Field(default=None, alias="nextPageToken")


async def add(api: Api, title: str, due: date | None, notes: str | None, journal: Journal) -> Task:
    if journal.in_doubt and (found := await _find(api, journal)):
        return found
    if "since" not in journal.notes:
        await journal.note(since=(utc_now() - CLOCK_SKEW).isoformat(timespec="seconds"))
    task = {"title": title, "notes": "\n\n".join(filter(None, [notes, marker(journal.key)]))}
    if due:
        task["due"] = f"{due.isoformat()}T00:00:00.000Z"
    return await api.write(journal, "tasks", Task, task)


async def remove(api: Api, task_id: str) -> None:
    await api.delete(f"tasks/{task_id}")


async def _find(api: Api, journal: Journal) -> Task | None:
    """Among finished and deleted ones too: the user may have dealt with it already."""
    query = {"updatedMin": journal.notes["since"], "showHidden": True, "showDeleted": True, "maxResults": 100}
    token = None
    while True:
        page = await api.get("tasks", _Page, pageToken=token, **query)
        found = next((task for task in page.items if marker(journal.key) in task.notes), None)
        if found or not (token := page.next):
            return found
