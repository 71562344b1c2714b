"""Times a first and an idle sync of a large calendar: python -m benchmarks.syncing [EVENTS]"""

import sys
import tempfile
import time
from contextlib import ExitStack, closing
from datetime import datetime, timedelta
from pathlib import Path

from fastapi.testclient import TestClient

from sayso import Settings
from sayso.api.app import create_api
from sayso.assistant import Core
from tests.support import google_calendar
from tests.support.caldav import Account, Radicale, calendar_of, vevent
from tests.support.http_stub import HttpStub
from tests.support.person import Person
from tests.support.syncing import sync


def report(name, person):
    for which in ("first", "idle"):
        began, used = time.perf_counter(), time.process_time()
        tally = sync(person)
        spent = (
            f"{time.perf_counter() - began:.2f} s, {time.process_time() - used:.2f} s of CPU in this process"
        )
        print(f"{name}, {which}: {spent} {tally}", flush=True)


def main(count):
    starts = [datetime(2035, 1, 1, 9) + timedelta(hours=3 * number) for number in range(count)]
    spans = [(start, start + timedelta(hours=1)) for start in starts]
    events = [
        vevent(f"{a:%Y%m%d%H}", "Meeting", f"{a:%Y%m%dT%H%M%S}", f"{b:%Y%m%dT%H%M%S}") for a, b in spans
    ]
    google_calendar.PAGE = 2500
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        google = stack.enter_context(google_calendar.GoogleCalendar())
        settings = Settings(
            home=folder, database_url=None, model="none", sync_hosts=["127.0.0.1"], google_url=google.url
        )
        core = stack.enter_context(closing(Core(settings)))
        owner = Person(
            stack.enter_context(TestClient(create_api(core.app))),
            core.store.accounts.issue_token(core.owner()),
        )

        person, feed = owner.new_user(), stack.enter_context(HttpStub(lambda _: calendar_of(*events)))
        person.ok("PUT", "/connections/ics", {"url": feed.url})
        report("Subscription", person)

        google.connect(person := owner.new_user())
        person.ok("PUT", "/connections/google-calendar", {})
        for start, end in spans:
            times = {
                "start": {"dateTime": f"{start.isoformat()}Z"},
                "end": {"dateTime": f"{end.isoformat()}Z"},
            }
            google.save({"summary": "Meeting", **times})
        report("Google's stand-in", person)

        radicale = stack.enter_context(Radicale.running(folder))
        radicale.http.timeout = None
        account = stack.enter_context(Account(radicale))
        account.calendar("Large").put_all(events)
        account.connect(person := owner.new_user(), url=radicale.url)
        report("Radicale", person)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
