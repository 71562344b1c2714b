"""Reminders, routines and price watches. The cron route and a movable clock stand in for waiting."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from sayso.runner import scheduler, watches
from tests.support.http_stub import HttpStub, Reply
from tests.support.person import NOW
from tests.support.time_travel import titles, travel
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_databases


@pytest.fixture
def me(start, gemini):
    return start(SAYSO_CRON_SECRET="dummy", SAYSO_WATCH_HOSTS="127.0.0.1", **gemini.settings())


@pytest.fixture
def news_at(me, monkeypatch):
    return travel(me, monkeypatch)


def test_a_reminder_arrives_once_at_its_time(me, news_at):
    me.say("remind me to call the vet at 3pm")
    assert news_at("03-07 14:59") == []
    assert titles(news_at("03-07 15:00")) == ["Reminder: call the vet"]
    me.do("update_task", task_id="vet", priority="high")
    assert news_at("03-07 15:01") == news_at("03-09 15:00") == []


def test_a_missed_reminder_is_marked_late_and_missed_repeats_come_as_one(me, news_at):
    me.do("create_task", title="stretch", due_date="every day at 3pm", due_kind="reminder")
    (late,) = news_at("03-10 09:00")
    assert (late["late"], late["title"]) == (True, "Reminder: stretch (late)")
    assert [n["late"] for n in news_at("03-10 15:00")] == [False]


def test_a_day_is_announced_in_the_morning_and_an_event_shortly_before(me, news_at):
    me.do("create_task", title="renew", due_date="tomorrow")
    me.do("schedule_event", title="piano", start_time="tomorrow 9am")
    assert news_at("03-08 07:59") == []
    assert titles(news_at("03-08 08:00")) == ["Reminder: renew"]
    assert titles(news_at("03-08 08:50")) == ["Reminder: piano"]
    assert news_at("03-08 09:00") == []


def test_reminders_follow_moves_completions_and_undos(me, news_at):
    for title in ("moved", "finished", "restored"):
        me.do("create_task", title=title, due_date="3pm", due_kind="reminder")
    me.do("update_task", task_id="moved", due_date="4pm")
    me.do("complete_task", task_id="finished")
    me.do("delete_task", task_id="restored")
    me.say("undo")
    assert titles(news_at("03-07 15:00")) == ["Reminder: restored"]
    assert titles(news_at("03-07 16:00")) == ["Reminder: moved"]


def test_a_snoozed_reminder_comes_again(me, news_at):
    me.say("remind me to call the vet at 3pm")
    news_at("03-07 15:00")
    assert "3:20 PM" in me.say("snooze for 20 minutes")["response"]
    assert news_at("03-07 15:19") == []
    assert titles(news_at("03-07 15:20")) == ["Reminder: call the vet"]


def test_a_routine_runs_on_its_days_with_no_model_and_can_be_stopped(me, news_at, gemini):
    me.say("every weekday at 7 send me my plan")
    gemini.seen.clear()
    me.do("schedule_event", title="piano", start_time="friday 4pm")
    assert len(news_at("03-08 07:00")) == 1
    assert "piano" in news_at("03-09 07:00")[0]["text"]
    assert [n for n in news_at("03-11 07:00") if n["kind"] == "routine"] == []
    assert [n["late"] for n in news_at("03-12 07:00")] == [False]

    me.do("delete_routine", routine_id="the plan routine")
    assert (news_at("03-13 07:00"), gemini.seen) == ([], [])


@pytest.mark.parametrize(
    ("day", "time"), [("03-11", "2:30am"), ("11-04", "1:30am")], ids=["skipped", "repeated"]
)
def test_a_routine_runs_once_on_the_night_that_the_clocks_change(me, news_at, day, time):
    me.do("create_routine", request="show my tasks", schedule=f"every day at {time}")
    news_at(f"{day} 00:00")
    midnight, runs = me.now.astimezone(UTC), []
    for half_hours in range(1, 12):
        moment = (midnight + half_hours * timedelta(minutes=30)).astimezone(NOW.tzinfo)
        runs += news_at(f"{moment:%m-%d %H:%M}", fold=moment.fold)
    assert [run["late"] for run in runs] == [False]


def test_a_routines_mail_still_waits_for_approval(me, news_at):
    me.do("create_routine", request="email lee@example.com that I am in", schedule="every day at 9am")
    assert "Waiting for your approval" in news_at("03-08 09:00")[0]["text"]


def page(price):
    offer = {
        "@type": "Product",
        "name": "Kettle",
        "offers": {"@type": "Offer", "price": price, "priceCurrency": "EUR"},
    }
    return f'<script type="application/ld+json">{json.dumps(offer)}</script>'


def test_a_watch_reports_once_when_the_price_is_low_enough(me, news_at):
    pages = [page("59.00"), Reply("", 503), page("49.99")]
    with HttpStub(lambda _: pages.pop(0)) as shop:
        me.do("watch_price", url=f"{shop.url}/kettle", below="€50")
        assert news_at("03-07 10:00") == news_at("03-07 10:30") == []
        assert "last seen at 59" in me.do("list_routines")["summary"]
        assert news_at("03-07 11:00") == []
        assert "49.99 EUR" in news_at("03-07 12:00")[0]["text"]
        assert (news_at("03-07 13:00"), len(shop.seen)) == ([], 3)


def test_a_page_with_no_price_is_reported_once(me, news_at):
    with HttpStub(lambda _: "<p>Sold out</p>") as shop:
        me.do("watch_price", url=shop.url)
        assert titles(news_at("03-07 10:00") + news_at("03-07 11:00")) == ["A watched price cannot be read"]


def test_a_check_that_hits_a_fault_waits_for_the_next_hour(me, news_at, monkeypatch):
    monkeypatch.setattr(watches, "fetch_offer", lambda *_: 1 / 0)
    me.do("watch_price", url="http://127.0.0.1:9/kettle")
    assert "fault of its own" in news_at("03-07 10:00")[0]["text"]


def test_a_malformed_address_is_refused(me):
    assert "not a web address" in me.cannot(422, "watch_price", url="http://[bad")["message"]


def test_an_alarm_that_hits_a_fault_holds_up_no_other_and_is_tried_again(me, news_at, monkeypatch):
    me.do("create_routine", request="show my plan", schedule="every day at 2pm")
    me.do("create_task", title="stretch", due_date="3pm", due_kind="reminder")
    with monkeypatch.context() as patch:
        patch.setattr(scheduler, "Step", None)
        assert titles(news_at("03-07 15:00")) == ["Reminder: stretch"]
    assert titles(news_at("03-07 15:10")) == ["show my plan"]


def test_the_cron_route_needs_its_secret(me, owner):
    assert me.http.post("/api/v1/cron/deferred", headers={"X-Cron-Secret": "wrong"}).status_code == 401
    assert owner.http.post("/api/v1/cron/deferred", headers={"X-Cron-Secret": ""}).status_code == 403


@pytest.mark.sqlite_only
def test_a_server_pushes_and_streams_a_reminder_that_it_slept_through(sayso):
    with HttpStub(lambda _: {}) as phone, sayso.serving() as (_, me):
        me.ok("PUT", "/connections/notify", {"urls": [phone.url.replace("http", "json")]})
        me.now = datetime.now(NOW.tzinfo) - timedelta(hours=1)
        me.do("create_task", title="water the fern", due_date="in 5 minutes", due_kind="reminder")

        headers = {"Authorization": f"Bearer {me.token}"}
        with me.http.stream("GET", "/api/v1/notifications/stream", headers=headers) as stream:
            streamed = json.loads(next(line for line in stream.iter_lines() if line.startswith("data: "))[6:])
        (pushed,) = eventually(lambda: phone.seen)
    assert streamed["title"] == pushed.json["title"] == "Reminder: water the fern (late)"


def test_a_routine_in_another_zone_runs_on_that_zones_day(me, news_at):
    receipt = me.do("create_routine", request="show my plan", schedule="every monday 9am Tokyo time")
    assert "Monday at 9:00 AM, Asia/Tokyo time" in receipt["summary"]
    assert news_at("03-11 19:59") == []
    assert [one["kind"] for one in news_at("03-11 20:00")] == ["routine"]


def test_only_a_routine_of_the_sort_that_was_named_is_stopped(me):
    me.do("create_routine", request="show my plan", schedule="every morning")
    for other in ("the price watch", "my evening routine"):
        me.cannot(404, "delete_routine", routine_id=other)
    me.do("delete_routine", routine_id="my morning routine")
