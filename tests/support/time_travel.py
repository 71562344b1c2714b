"""The cron route and a movable clock stand in for waiting."""

from datetime import UTC, datetime

from sayso.domain import users
from sayso.runner import engine, watches
from tests.support.person import NOW


def travel(me, monkeypatch):
    """A function that moves the clock to a local time, and returns the notifications that this brings."""
    seen = set()

    def move(time, fold=0):
        me.now = datetime.fromisoformat(f"2035-{time}").replace(tzinfo=NOW.tzinfo, fold=fold)
        for module in (engine, watches, users):
            monkeypatch.setattr(module, "utc_now", lambda: me.now.astimezone(UTC))
        done = me.http.post("/api/v1/cron/deferred", headers={"X-Cron-Secret": "dummy"}).json()
        assert done["unfinished"] == 0
        fresh = [n for n in reversed(me.items("/notifications/")) if n["notification_id"] not in seen]
        seen.update(n["notification_id"] for n in fresh)
        return fresh

    return move


def titles(news):
    return [notification["title"] for notification in news]


def rings(me, start="03-07", end="03-31"):
    """The local time of each reminder to come."""
    return [
        one["at"][5:16].replace("T", " ")
        for one in me.items("/reminders/", start=f"2035-{start}", end=f"2035-{end}")
    ]
