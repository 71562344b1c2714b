"""Published calendars, which are only read."""

import pytest

from tests.support.caldav import calendar_of, vevent
from tests.support.http_stub import HttpStub, Reply
from tests.support.syncing import delete_event, edit_event, remote, sync

MATCH, TRAINING = vevent("m", "Match"), vevent("t", "Training", "20350309T180000", "20350309T190000")


class Feed(HttpStub):
    text = calendar_of("X-WR-CALNAME:Club", MATCH, TRAINING)

    def answer(self, seen):
        etag = f'"{hash(self.text)}"'
        return (
            Reply(status=304)
            if seen.headers["If-None-Match"] == etag
            else Reply(self.text, 200, {"ETag": etag})
        )


@pytest.fixture
def feed(me):
    with Feed() as published:
        me.ok("PUT", "/connections/ics", {"url": f"{published.url}/secret-token.ics"})
        assert sync(me) == {"received": 2}
        yield published
        assert {seen.method for seen in published.seen} == {"GET"}


def test_it_follows_the_feed_and_keeps_its_address_secret(me, feed):
    assert (sync(me), remote(me)["name"]) == ({}, "Club")
    assert "If-None-Match" in feed.seen[-1].headers
    assert "secret-token" not in me.request("GET", "/sync/remotes/").text
    feed.text = calendar_of(MATCH.replace("Match", "Final"))
    assert (sync(me), me.titles("events")) == ({"received": 1, "deleted_here": 1}, ["Final"])


def test_its_events_are_never_copied_into_a_calendar(me, feed, home):
    sync(me)
    me.ok("DELETE", "/connections/ics")
    assert (sync(me), home.names(), len(me.titles("events"))) == ({}, [], 2)


def test_a_change_made_here_stands_until_the_feed_changes_the_same(me, feed):
    edit_event(me, "Match", title="Big match")
    delete_event(me, "Training")
    feed.text = calendar_of(
        MATCH.replace("SUMMARY", "LOCATION:Away\r\nSUMMARY"), TRAINING.replace("20350101", "20350102")
    )
    sync(me)
    assert (me.only("events")["title"], me.only("events")["location"]) == ("Big match", "Away")
    feed.text = calendar_of(MATCH.replace("Match", "Final"), TRAINING.replace("T18", "T17"))
    assert sync(me) == {"received": 2, "conflicts": 2}
    assert sorted(me.titles("events")) == ["Final", "Training"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<html>Gone</html>",
        calendar_of(),
        calendar_of(MATCH, TRAINING)[:-60],
        calendar_of(MATCH, TRAINING.replace("20350309T18", "soon")),
    ],
    ids=["blank", "a page", "empty", "cut short", "unreadable"],
)
def test_a_broken_feed_deletes_nothing(me, feed, text):
    feed.text = text
    (report,) = me.post("/sync")["items"]
    assert report["problem"] or report["missing"] or report["unreadable"]
    feed.text = Feed.text
    assert sync(me) == {}
    assert (remote(me)["records"], remote(me)["missing"], remote(me)["unreadable"]) == (2, 0, {})


def test_a_feed_that_loses_most_of_its_events_is_not_believed(me, feed):
    feed.text = calendar_of(MATCH, TRAINING, *(vevent(number, "Game") for number in range(10)))
    sync(me)
    feed.text = calendar_of(MATCH)
    assert (sync(me), remote(me)["missing"], len(me.titles("events"))) == ({}, 11, 12)
