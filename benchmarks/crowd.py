"""Fifty users at once for a minute, each sending the next request as soon as the last is answered."""

import time
from concurrent.futures import ThreadPoolExecutor

import httpx2

from benchmarks.growth import Writer
from benchmarks.harness import Row, megabytes
from tests.support.person import Person

USERS = 50
SECONDS = 60
WARM_AFTER = 20
FLAT = 1.05


def measure(bench):
    with bench.serving() as (server, owner), ThreadPoolExecutor(USERS) as pool:
        tokens = [owner.new_user().token for _ in range(USERS)]
        owner.say("note that this warms the models")
        began = time.monotonic()
        results = pool.map(lambda token: keep_asking(owner.http.base_url, token, began + SECONDS), tokens)
        time.sleep(WARM_AFTER)
        warm = megabytes(server)
        answered, errors = map(sum, zip(*results, strict=True))
        rate, last = answered / (time.monotonic() - began), megabytes(server)
    yield Row(
        f"{USERS} users at once for a minute",
        "40 requests a second, no error, memory flat",
        f"{rate:.0f} a second, {errors} errors, {warm:.0f} MB at {WARM_AFTER} s and {last:.0f} MB at the end",
        rate >= 40 and not errors and last <= FLAT * warm,
    )


def keep_asking(url, token, until):
    """Of every six requests, three are messages that write, one asks for a day, one searches and one lists."""
    sent = errors = 0
    with httpx2.Client(base_url=url, timeout=60, trust_env=False, verify=False) as http:
        me = Person(http, token)
        write = Writer(me)
        mix = (
            write,
            lambda _: me.say("what's on tomorrow?"),
            write,
            lambda _: me.post("/search", query="what is in the shed"),
            write,
            lambda _: me.get("/tasks/"),
        )
        while time.monotonic() < until:
            try:
                mix[sent % len(mix)](sent)
            except (AssertionError, httpx2.HTTPError):
                errors += 1
            sent += 1
    return sent - errors, errors
