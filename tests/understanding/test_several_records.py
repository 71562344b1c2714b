"""One request about several records."""

from datetime import timedelta

import pytest

from tests.support.person import local, statuses

ITEMS = ["leeks", "rice", "soap", "limes"]


@pytest.fixture
def shown(me):
    for title in ITEMS:
        me.do("create_task", title=title, list_name="shopping")
    assert [task["title"] for task in me.do("list_tasks")["result"]["items"]] == ITEMS


def done(me):
    return {task["title"] for task in me.items("/tasks/") if task["status"] == "done"}


def due(me):
    return {task["title"]: local(task["due_date"]) for task in me.items("/tasks/") if task["due_date"]}


@pytest.mark.parametrize(
    ("message", "finished"),
    [
        ("mark them all done", ITEMS),
        ("all four are done", ITEMS),
        ("the first two are done", ["leeks", "rice"]),
        ("finished the last two", ["soap", "limes"]),
        ("mark 3, 4 and 2 done", ["rice", "soap", "limes"]),
        ("both done", []),
        ("all three are done", []),
        ("all done", []),
        ("I called them", []),
        ("are they all done?", []),
        ("they're not done", []),
        ("they're all nearly done", []),
    ],
)
def test_only_the_tasks_that_are_pointed_at_are_completed(me, shown, message, finished):
    me.say(message)
    assert done(me) == set(finished)


def test_both_reaches_back_to_two_messages_and_is_undone_as_one(me):
    me.say("remind me to oil the gate", "remind me to post the parcel", "both done")
    assert done(me) == {"oil the gate", "post the parcel"}
    me.say("undo")
    assert done(me) == set()


def test_numbers_keep_to_the_list_that_had_them(me, shown):
    me.say("move 3 and 4 to friday", "mark 1 as done")
    assert (due(me), done(me)) == ({"soap": "03-09", "limes": "03-09"}, {"leeks"})


def test_deleting_several_by_number_asks_first(me, shown):
    assert statuses(me.say("remove 1, 2 and 4")) == ["pending_approval"]
    assert len(me.titles("tasks")) == len(ITEMS)
    me.say("yes")
    assert me.titles("tasks") == ["soap"]


def test_a_days_events_and_tasks_move_together(me):
    me.do("create_task", title="pay the plumber", due_date="tomorrow")
    me.do("schedule_event", title="lunch", start_time="tomorrow at 1pm")
    me.say("what's my plan for tomorrow", "move them all to friday")
    assert (due(me), me.agenda()) == ({"pay the plumber": "03-09"}, ["03-09 13:00"])


@pytest.mark.parametrize(
    ("message", "moved"),
    [
        ("move my overdue tasks to saturday", {"a": "03-10", "b": "03-10", "c": "03-08", "d": "03-20"}),
        ("move all today's tasks to saturday", {"a": "03-07", "b": "03-07", "c": "03-10", "d": "03-20"}),
    ],
)
def test_the_overdue_tasks_or_those_of_a_day_move_together(me, message, moved):
    for title, day in zip("abcd", ["today", "today", "tomorrow", "march 20"], strict=True):
        me.do("create_task", title=title, due_date=day)
    me.now += timedelta(days=1)
    me.say(message, "yes")
    assert due(me) == moved


def test_both_answers_which_task_and_is_undone_as_one(me):
    for title in ("wash the car", "wash the dog", "dry the dog"):
        me.do("create_task", title=title)
    assert statuses(me.say("mark wash as done")) == ["needs_input"]
    me.say("both")
    assert done(me) == {"wash the car", "wash the dog"}
    me.say("undo")
    assert done(me) == set()


def test_a_list_of_ideas_is_one_note_with_all_its_words(me):
    words = "ideas for the garden: raised beds, a pond, fruit trees"
    me.say(words)
    assert (me.only("notes")["content"], me.titles("tasks")) == (words, [])


def test_a_number_that_may_be_an_hour_deletes_nothing_unasked(me):
    me.do("schedule_event", title="run", start_time="tomorrow at 7am")
    me.do("schedule_event", title="lunch", start_time="tomorrow at 1pm")
    me.say("what's on my calendar tomorrow")
    assert statuses(me.say("cancel the 1")) == ["needs_input"]
    assert len(me.agenda()) == 2


@pytest.mark.parametrize(
    ("message", "agenda", "day"),
    [
        ("push all my meetings tomorrow back an hour", ["03-08 10:00", "03-08 11:00"], "03-08"),
        ("move tomorrow's meetings to monday", ["03-12 09:00", "03-12 10:00"], "03-08"),
        ("move everything from thursday to friday", ["03-09 09:00", "03-09 10:00"], "03-09"),
    ],
)
def test_a_whole_day_moves_after_one_yes(me, message, agenda, day):
    me.do("schedule_event", title="review", start_time="tomorrow at 9am")
    me.do("schedule_event", title="interview", start_time="tomorrow at 10am")
    me.do("create_task", title="pay the plumber", due_date="tomorrow")
    assert set(statuses(me.say(message))) == {"pending_approval"}
    me.say("yes")
    assert (me.agenda(), due(me)) == (agenda, {"pay the plumber": day})


def lists(me):
    return {task["title"]: task["list_name"] for task in me.items("/tasks/")}


def test_they_are_put_on_another_list(me, shown):
    me.say("put them on the market list")
    assert lists(me) == dict.fromkeys(ITEMS, "market")


def test_a_new_list_gets_each_item_and_no_errand(me):
    me.say("make a packing list with passport, charger and sunglasses", "and call the vet")
    assert lists(me) == dict.fromkeys(["passport", "charger", "sunglasses"], "packing") | {
        "call the vet": None
    }
