"""Reminders as they ring, stay open, and follow the profile."""

import pytest

from sayso.runner import retiming
from tests.support.time_travel import rings, titles, travel


@pytest.fixture
def me(start):
    return start(SAYSO_CRON_SECRET="dummy")


@pytest.fixture
def news_at(me, monkeypatch):
    move = travel(me, monkeypatch)
    move("03-07 10:00")
    return move


def opened(me):
    return [one["title"] for one in me.items("/reminders/open")]


def test_what_is_listed_rings_once_each_whatever_is_edited_between(me, news_at):
    reminders = [{"minutes_before": minutes} for minutes in (24 * 60, 1, 0)]
    me.post(
        "/events/",
        title="Swim",
        start_time="2035-03-09T07:00",
        recurrence="FREQ=DAILY;COUNT=3",
        reminders=reminders,
    )
    me.do("update_event", event_id="swim", occurrence="2035-03-10", start_time="2035-03-10T09:00")
    listed, rang = rings(me), []
    for time in dict.fromkeys(listed):
        rang += [time for news in news_at(time) if not news["late"]]
        me.do("update_event", event_id=me.only("events")["event_id"], location=f"Pool {time}")
        assert news_at(time) == []
    assert (rang, len(rang), rings(me)) == (listed, 9, [])


def test_none_is_skipped_when_several_are_due_or_the_record_is_edited_first(me, news_at):
    me.post(
        "/events/",
        title="Call",
        start_time="2035-03-07T15:00",
        reminders=[{"minutes_before": m} for m in (30, 29)],
    )
    me.now = me.now.replace(hour=14, minute=40)
    me.do("set_reminder", event_id="call", minutes_before=5)
    assert titles(news_at("03-07 14:55")) == [*["Reminder: Call (late)"] * 2, "Reminder: Call"]


def test_a_repeat_that_has_been_announced_does_not_ring_again_when_the_one_before_is_done(me, news_at):
    reminders = [{"minutes_before": 24 * 60}]
    me.do("create_task", title="Pills", due_date="every day at 3pm until march 9", reminders=reminders)
    news_at("03-07 15:00")
    me.do("complete_task", task_id="pills")
    assert me.items("/reminders/")[0]["due"].startswith("2035-03-09")


def test_what_is_too_near_for_its_reminders_rings_as_it_starts(me, news_at):
    me.post("/events/", title="Call", start_time="2035-03-07T10:05")
    assert rings(me) == ["03-07 10:05"]
    assert titles(news_at("03-07 10:05")) == ["Reminder: Call"]


@pytest.mark.both_databases
def test_it_stays_open_until_it_is_dealt_with_and_undo_opens_it_again(me, news_at):
    me.do("create_task", title="Pills", due_date="every day at 3pm", due_kind="reminder")
    news_at("03-07 15:00")
    me.do("update_task", task_id="pills", priority="high")
    assert opened(me) == ["Pills"]
    assert "Open:" in me.do("list_reminders")["summary"]
    for action in ("dismiss_reminder", "snooze", "complete_task", "delete_task"):
        receipt = me.do(action, task_id="pills")
        assert opened(me) == [], action
        me.post(f"/receipts/{receipt['id']}/undo")
        assert opened(me) == ["Pills"], action
    assert news_at("03-07 15:30") == []

    path = f"/reminders/{me.items('/reminders/open')[0]['reminder_id']}/dismiss"
    assert me.post(path)["status"] == "dismissed"
    me.refused(409, "POST", path)
    news_at("03-08 15:00")
    me.do("snooze")
    assert (titles(news_at("03-08 15:10")), opened(me)) == (["Reminder: Pills"], ["Pills"])
    me.do("snooze")
    me.do("complete_task", task_id="pills")
    assert news_at("03-08 15:20") == []


def test_open_reminders_travel_in_an_export_and_are_dismissed_together(me, news_at):
    me.do("create_task", title="Bins", due_date="tomorrow")
    me.do("schedule_event", title="Piano", start_time="4pm")
    news_at("03-08 08:00")
    other, export = me.new_user(), me.request("GET", "/export", format="json").content
    headers = {"Authorization": f"Bearer {other.token}"}
    assert me.http.post("/api/v1/import", files={"file": ("all.json", export)}, headers=headers).is_success
    assert other.do("dismiss_reminder", every_match=True)["status"] == "done"
    assert (opened(other), sorted(opened(me))) == ([], ["Bins", "Piano"])


def test_quiet_hours_hold_back_only_the_default_ones(me, news_at):
    me.post("/events/", title="Ferry", start_time="2035-03-08T06:30")
    me.post("/tasks/", title="Oven", due_date="2035-03-07T23:00", due_kind="reminder")
    me.post("/tasks/", title="Form", due_date="2035-03-07T23:45", reminders=[{"minutes_before": 15}])
    me.refused(422, "PATCH", "/me/profile", {"quiet_start": "22:00"})
    me.patch("/me/profile", quiet_start="22:00", quiet_end="07:00")
    assert rings(me) == ["03-07 23:00", "03-07 23:30", "03-08 07:00"]
    assert len(news_at("03-08 06:59")) == 2
    assert titles(news_at("03-08 07:00")) == ["Reminder: Ferry"]


@pytest.mark.both_databases
def test_new_settings_reach_old_records_and_ring_nothing_twice(me, news_at):
    for title, start in (("Rung", "07T10:15"), ("Near", "07T11:30"), ("Far", "09T15:00")):
        me.post("/events/", title=title, start_time=f"2035-03-{start}")
    me.post("/tasks/", title="Bins", due_date="2035-03-08")
    assert titles(news_at("03-07 10:05")) == ["Reminder: Rung"]
    me.patch("/me/profile", event_notice_minutes=5, morning="06:30")
    assert rings(me) == ["03-07 11:25", "03-08 06:30", "03-09 14:55"]
    me.patch("/me/profile", event_notice_minutes=120)
    assert titles(news_at("03-07 10:05")) == ["Reminder: Near"]
    assert rings(me) == ["03-08 06:30", "03-09 13:00"]


@pytest.mark.both_databases
def test_what_repeats_by_the_users_clock_follows_them_to_another_zone(me, news_at):
    me.do("create_task", title="Pills", due_date="every day at 8am until march 10", due_kind="reminder")
    me.do("create_task", title="Bins", due_date="friday")
    me.do("create_task", title="Call", due_date="2:56pm")
    me.do("create_routine", request="show my plan", schedule="every weekday at 7")
    me.do("create_routine", request="show my tasks", schedule="every monday 9am Paris time")
    me.do("schedule_event", title="Piano", start_time="march 20 4pm")
    me.patch("/me/profile", timezone="Asia/Tokyo")
    assert rings(me, end="03-19") == ["03-08 04:56", "03-08 08:00", *["03-09 08:00"] * 2, "03-10 08:00"]
    assert "Mar 8, 4:56 AM" in news_at("03-07 14:56")[0]["text"]
    assert titles(news_at("03-07 17:00")) == ["show my plan"]
    assert "9:00 AM, Europe/Paris time" in me.do("list_routines")["summary"]
    assert (
        "4:00 PM America/New_York time" in me.do("update_event", event_id="piano", location="Hall")["summary"]
    )


def test_a_change_of_profile_that_was_cut_off_is_finished_later(me, news_at, monkeypatch):
    for number in range(5):
        me.post("/tasks/", title=f"Chore {number}", due_date="2035-03-08")
    monkeypatch.setattr(retiming, "BATCH", 2)
    with monkeypatch.context() as dying:
        dying.setattr(retiming, "finish_retiming", lambda *_: None)
        me.patch("/me/profile", morning="06:00")
    news_at("03-07 10:02")
    assert rings(me) == ["03-08 06:00"] * 5


def test_done_on_a_leftover_reminder_changes_nothing(me, news_at):
    me.do("create_task", title="Pills", due_date="every day at 8pm", due_kind="reminder")
    about = news_at("03-07 20:00")[0]["about"]
    for _ in range(2):
        me.do("complete_task", task_id=about["id"], occurrence=about["occurrence"])
        news_at("03-08 09:00")
    assert rings(me, end="03-10")[0] == "03-08 20:00"


def test_a_skipped_repeat_does_not_ring_in_another_zone_either(me, news_at):
    me.do("create_task", title="Pills", due_date="every day at 8am until march 11", due_kind="reminder")
    me.do("delete_task", task_id="pills", occurrence="march 9")
    me.do("update_task", task_id="pills", pause="march 10")
    me.patch("/me/profile", timezone="Asia/Tokyo")
    assert rings(me, end="03-19") == ["03-08 08:00", "03-11 08:00"]


def test_the_command_sets_and_lists(sayso):
    with sayso.serving() as (_, me):
        me.post("/events/", title="Dentist", start_time="2035-03-09T15:00")
        sayso("reminders", "set", "dentist", "an", "hour", "before")
        assert "2:00 PM" in sayso("reminders", "list", "2035-03-09")


@pytest.mark.both_databases
def test_a_split_leaves_a_reminder_open_and_rings_it_no_second_time(me, news_at):
    swim = me.post("/events/", title="Swim", start_time="2035-03-01T15:00", recurrence="FREQ=DAILY")
    news_at("03-07 14:50")
    split = me.do(
        "update_event", event_id=swim["event_id"], occurrence="2035-03-09", scope="following", title="Dive"
    )
    assert (rings(me, end="03-09")[0], opened(me)) == ("03-08 14:50", ["Swim"])

    assert titles(news_at("03-08 14:50")) == ["Reminder: Swim"]
    me.now = me.now.replace(2035, 3, 8, 14, 55)
    me.post(f"/receipts/{split['id']}/undo")
    assert (opened(me), news_at("03-08 15:00")) == (["Swim"], [])


def test_a_repeat_that_becomes_a_task_of_its_own_takes_its_open_reminder_along(me, news_at):
    me.do("create_task", title="Pills", due_date="every day at 3pm", reminders=[{"minutes_before": 30}])
    news_at("03-07 14:30")
    single = me.do("update_task", task_id="pills", occurrence="today", priority="high")["result"]
    assert [one["task_id"] for one in me.items("/reminders/open")] == [single["task_id"]]
    assert rings(me)[0] == "03-08 14:30"


def test_an_announced_occurrence_does_not_ring_again_when_a_later_one_is_cancelled(me, news_at):
    early = [{"minutes_before": 47 * 60}]
    me.do(
        "schedule_event",
        title="Swim",
        start_time="2035-03-20T15:00",
        recurrence="FREQ=DAILY",
        reminders=early,
    )
    news_at("03-18 16:00")
    news_at("03-19 16:00")
    me.do("delete_event", event_id="swim", occurrence="2035-03-21")
    assert me.items("/reminders/")[0]["due"].startswith("2035-03-22")
