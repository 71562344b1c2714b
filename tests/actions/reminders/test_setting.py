"""Reminders as they are set, removed and listed."""

import pytest

from tests.support.time_travel import rings


@pytest.fixture
def dentist(me):
    return me.post("/events/", title="Dentist", start_time="2035-03-09T15:00")["event_id"]


@pytest.mark.both_databases
def test_reminders_are_given_replaced_silenced_and_reset(me):
    given = [{"minutes_before": 60}, {"at": "2035-03-08T18:00"}, {"minutes_before": 60}]
    task = me.post("/tasks/", title="Report", due_date="2035-03-09T15:00", reminders=given)
    assert task["reminders"] == [{"minutes_before": 60}, {"at": "2035-03-08T18:00:00-05:00"}]
    first, _ = me.items("/reminders/")
    assert (first["title"], first["task_id"], first["event_id"]) == ("Report", task["task_id"], None)
    assert rings(me) == ["03-08 18:00", "03-09 14:00"]
    for reminders, expected in (([], []), (None, ["03-09 15:00"])):
        me.patch(f"/tasks/{task['task_id']}", reminders=reminders)
        assert rings(me) == expected


def test_one_that_is_added_keeps_the_default_makes_no_task_and_is_undone(me, dentist):
    receipt = me.do("set_reminder", event_id="the dentist", before="an hour")
    assert "rings 10 min before; 1 h before" in receipt["summary"]
    assert (rings(me), me.titles("tasks")) == (["03-09 14:00", "03-09 14:50"], [])
    me.post(f"/receipts/{receipt['id']}/undo")
    assert rings(me) == ["03-09 14:50"]


@pytest.mark.parametrize(
    ("said", "ring"),
    [
        ({"minutes_before": 0}, "03-09 15:00"),
        ({"at": "90 minutes before"}, "03-09 13:30"),
        ({"before": "2 days"}, "03-07 15:00"),
        ({"at": "the day before"}, "03-08 15:00"),
        ({"at": "the evening before"}, "03-08 18:00"),
        ({"at": "the day before at 4pm"}, "03-08 16:00"),
        ({"at": "tomorrow"}, "03-08 08:00"),
        ({"at": "5pm"}, "03-07 17:00"),
    ],
)
def test_a_time_is_given_in_words(me, dentist, said, ring):
    me.do("set_reminder", about="dentist", **said)
    assert set(rings(me)) == {ring, "03-09 14:50"}


def test_a_distance_moves_with_its_record_and_a_set_time_only_when_it_must(me, dentist):
    me.patch(f"/events/{dentist}", reminders=[{"minutes_before": 60}, {"at": "2035-03-09T08:00"}])
    me.do("update_event", event_id=dentist, start_time="2035-03-09T18:00")
    assert rings(me) == ["03-09 08:00", "03-09 17:00"]
    me.do("update_event", event_id=dentist, start_time="2035-03-08T18:00")
    assert rings(me) == ["03-08 08:00", "03-08 17:00"]


def test_whole_days_count_to_the_morning_and_hours_from_midnight(me):
    reminders = [{"minutes_before": minutes} for minutes in (0, 15 * 60, 2 * 24 * 60)]
    me.post("/events/", title="Fair", start_time="2035-03-12", reminders=reminders)
    assert rings(me) == ["03-10 08:00", "03-11 09:00", "03-12 08:00"]


@pytest.mark.both_databases
def test_each_occurrence_rings_and_one_can_differ(me):
    series = me.post(
        "/events/", title="Standup", start_time="2035-03-08T09:00", recurrence="FREQ=DAILY;COUNT=5"
    )
    path = f"/events/{series['event_id']}"
    me.patch(path, reminders=[])
    me.patch(path, occurrence="2035-03-09", start_time="2035-03-09T11:00", title="Late standup")
    me.ok("DELETE", path, occurrence="2035-03-10")
    me.do("set_reminder", event_id="standup", occurrence="2035-03-12", minutes_before=120)
    me.do("set_reminder", event_id=series["event_id"], at="8:30am")
    assert rings(me) == ["03-08 08:30", "03-09 10:30", "03-11 08:30", "03-12 07:00", "03-12 08:30"]
    assert me.items("/reminders/")[1]["title"] == "Late standup"


def test_a_moved_repeat_of_a_task_rings_at_its_own_time(me):
    task = me.post("/tasks/", title="Bins", due_date="2035-03-08", recurrence="FREQ=DAILY;COUNT=3")
    me.patch(f"/tasks/{task['task_id']}", occurrence="2035-03-09", due_date="2035-03-10T06:00")
    assert rings(me) == ["03-08 08:00", "03-10 06:00", "03-10 08:00"]


@pytest.mark.both_databases
def test_the_list_is_paged_in_order(me):
    for title in ("Pills", "Stretch"):
        reminders = [{"minutes_before": 0}, {"minutes_before": 24 * 60}]
        me.post(
            "/tasks/",
            title=title,
            due_date="2035-03-20T09:00",
            recurrence="FREQ=DAILY;COUNT=3",
            reminders=reminders,
        )
    paged, page = [], {"next_cursor": ""}
    while page["next_cursor"] is not None:
        page = me.get("/reminders/", limit=5, cursor=page["next_cursor"])
        paged += page["items"]
    assert paged == me.items("/reminders/")
    assert [one["at"][8:10] for one in paged] == ["19"] * 2 + ["20"] * 4 + ["21"] * 4 + ["22"] * 2


def test_one_is_removed_by_its_distance_or_its_time_and_several_get_a_question(me, dentist):
    me.patch(f"/events/{dentist}", reminders=[{"minutes_before": minutes} for minutes in (5, 30, 60)])
    assert len(me.cannot(422, "remove_reminder", event_id=dentist)["details"]["options"]) == 4
    assert "It has: 5 min" in me.cannot(404, "remove_reminder", event_id=dentist, before="2 hours")["message"]
    me.do("remove_reminder", event_id=dentist, before="half an hour")
    me.do("remove_reminder", event_id=dentist, at="friday 2pm")
    assert rings(me) == ["03-09 14:55"]
    assert "no reminder" in me.do("remove_reminder", event_id=dentist)["summary"]
    assert (rings(me), me.titles("events")) == ([], ["Dentist"])


def test_a_task_with_no_date_takes_a_set_time_only(me):
    me.do("create_task", title="Tidy the shed")
    assert "no date" in me.cannot(422, "set_reminder", task_id="shed", before="an hour")["message"]
    me.refused(422, "POST", "/tasks/", {"title": "Oil the gate", "reminders": [{"minutes_before": 5}]})
    me.do("set_reminder", task_id="shed", at="saturday 10am")
    assert (rings(me), me.only("tasks")["due_date"]) == (["03-10 10:00"], None)


def test_what_could_never_ring_is_refused_with_its_cause(me, dentist):
    me.post("/events/", title="Brunch", start_time="2035-03-01T11:00")
    me.post("/tasks/", title="Parcel", due_date="2035-03-09", status="cancelled")
    refusals = [
        (422, "has passed", {"event_id": dentist, "at": "2035-03-01T09:00"}),
        (422, "only one of", {"event_id": dentist, "at": "5pm", "minutes_before": 5}),
        (422, "before", {"event_id": dentist, "at": "an hour later"}),
        (409, "has passed", {"event_id": "brunch", "minutes_before": 5}),
        (409, "cancelled", {"task_id": "parcel", "minutes_before": 5}),
    ]
    for status, cause, args in refusals:
        assert cause in me.cannot(status, "set_reminder", **args)["message"]
    for bad in ({}, {"minutes_before": -1}, {"minutes_before": 5, "at": "5pm"}, {"at": "blue"}):
        me.refused(422, "PATCH", f"/events/{dentist}", {"reminders": [bad]})
    assert rings(me) == ["03-09 14:50"]
    me.ok("DELETE", f"/events/{dentist}")
    assert "deleted" in me.cannot(404, "set_reminder", event_id=dentist, minutes_before=5)["message"]


def test_a_name_that_fits_a_task_and_an_event_gets_a_question(me, dentist):
    me.do("create_task", title="Dentist", due_date="tomorrow")
    assert len(me.cannot(422, "set_reminder", about="dentist", before="an hour")["details"]["options"]) == 2
