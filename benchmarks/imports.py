"""How long a calendar takes to import: `python -m benchmarks.imports [EVENTS]`."""

import sys
import tempfile
import time
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from fastapi.testclient import TestClient

from sayso import Settings
from sayso.api.app import create_api
from sayso.assistant import Core

ZONES = ("Europe/Berlin", "America/New_York", "Tokyo Standard Time")


def calendar_of(count: int) -> bytes:
    """Half past and half to come. Every tenth event is a weekly series with one occurrence taken out."""
    first = datetime.now().replace(minute=0, second=0) - timedelta(hours=5 * count // 2)
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0"]
    for number in range(count):
        start, zone = first + timedelta(hours=5 * number), ZONES[number % len(ZONES)]
        lines += [
            "BEGIN:VEVENT",
            f"UID:{number}@example.org",
            f"DTSTAMP:{first:%Y%m%dT%H%M%SZ}",
            f"DTSTART;TZID={zone}:{start:%Y%m%dT%H%M%S}",
            f"DTEND;TZID={zone}:{start + timedelta(hours=1):%Y%m%dT%H%M%S}",
            f"SUMMARY:Planning meeting {number}",
            "DESCRIPTION:Go through the open points\\, and agree who does what.\\nBring the figures.",
            f"LOCATION:Room {number % 40}",
            f"ATTENDEE;CN=Guest {number % 50};PARTSTAT=ACCEPTED:mailto:guest{number % 50}@example.org",
        ]
        if number % 10 == 0:
            lines += [
                "RRULE:FREQ=WEEKLY;COUNT=30",
                f"EXDATE;TZID={zone}:{start + timedelta(weeks=2):%Y%m%dT%H%M%S}",
            ]
        lines.append("END:VEVENT")
    return "\r\n".join([*lines, "END:VCALENDAR", ""]).encode()


def seconds_to_import(count: int, clock=time.perf_counter) -> float:
    """Through the API, into a new SQLite database."""
    files = {"file": ("calendar.ics", calendar_of(count))}
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Core(Settings(home=Path(folder), database_url=None, model="none"))) as core,
        TestClient(create_api(core.app)) as http,
    ):
        headers = {"Authorization": f"Bearer {core.store.accounts.issue_token(core.owner())}"}
        began = clock()
        report = http.post("/api/v1/import", files=files, headers=headers).json()
        seconds = clock() - began
    assert report["added"] == {"events": count}, report
    return seconds


if __name__ == "__main__":
    events = int(sys.argv[1]) if sys.argv[1:] else 10_000
    print(f"{events:,} events: {seconds_to_import(events):.1f} s")
    print(f"{events:,} events: {seconds_to_import(events, time.process_time):.1f} s of processor time")
