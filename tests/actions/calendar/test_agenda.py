"""A list that is cut says how many more there are."""

import pytest

from sayso.actions.calendar import agenda


@pytest.mark.both_databases
def test_the_daily_plan_counts_the_overdue_tasks_and_the_notes_that_it_leaves_out(me, monkeypatch):
    monkeypatch.setattr(agenda, "SHOWN_OVERDUE", 2)
    monkeypatch.setattr(agenda, "MAX_LINES", 1)
    for day in ("01-05", "02-05", "03-01", "03-02", "03-06", "03-07", "03-08"):
        me.post("/tasks/", title=day, due_date=f"2035-{day}")
    for content in ("tea", "jam"):
        me.do("create_note", content=content)

    plan = me.do("daily_plan")
    assert [task["title"] for task in plan["result"]["overdue"]] == ["03-06", "03-02"]
    assert (plan["result"]["more_overdue"], plan["result"]["more_notes"]) == (3, 1)
    assert "… and 3 more\nNotes:" in plan["summary"]


def test_free_time_counts_the_slots_that_it_leaves_out(me):
    found = me.do("find_free_time", start_time="2035-03-12", end_time="2035-03-30")
    assert (found["result"]["more"], found["summary"].endswith("… and 5 more")) == (5, True)
