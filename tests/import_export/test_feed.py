from tests.import_export.files import imported
from tests.support.person import Person


def test_a_feed_shows_one_users_events_until_it_is_revoked(me, other):
    imported(me, "thunderbird.ics")
    imported(other, "google.ics")
    url = me.post("/feeds/")["url"]

    feed = me.http.get(url)
    assert feed.headers["Content-Type"].startswith("text/calendar")
    assert ("Lecture" in feed.text, "tax return" in feed.text, "Choir" in feed.text) == (True, False, False)
    unchanged = {"If-None-Match": feed.headers["ETag"]}
    assert me.http.get(url, headers=unchanged).status_code == 304
    me.post("/events/", title="Haircut", start_time="2035-06-01T10:00-04:00")
    assert "Haircut" in me.http.get(url, headers=unchanged).text

    assert len(me.ok("DELETE", "/feeds/")["items"]) == 1
    assert me.http.get(url).status_code == 404
    assert me.titles("events")


def test_a_feeds_secret_opens_nothing_else_and_no_other_secret_opens_a_feed(me):
    secret = me.post("/feeds/")["url"].rpartition("/")[2].removesuffix(".ics")
    Person(me.http, secret).refused(401, "GET", "/export")
    assert me.http.get(f"/feed/{me.token}.ics").status_code == 404
