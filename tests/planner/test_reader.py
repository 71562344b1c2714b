from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso import when
from sayso.actions import phrasings
from sayso.inference.encoder import Encoder
from sayso.planner.reader import MOST_REQUESTS, PLAUSIBLE, SURE, Reader
from sayso.planner.training import calibrating, cases

CASES = cases.load(Path(__file__).with_name("evaluation.toml"))
DISPLAYED = [(name, example) for name in phrasings.load().intents for example in phrasings.examples(name)]


@pytest.fixture(scope="module")
def reader():
    return Reader(Encoder())


@pytest.fixture(scope="module")
def outcomes(reader):
    """For each evaluation case: its message, whether it was read exactly right, and the confidence."""
    read = [(case, reader.read(case.message)) for case in CASES]
    return [(case.message, case.is_met_by(found), min(r.confidence for r in found)) for case, found in read]


def test_unseen_messages_are_read_exactly(outcomes):
    misses = [message for message, right, _ in outcomes if not right]
    assert len(misses) <= 0.12 * len(outcomes), misses


def test_sure_readings_are_common_and_right(outcomes):
    sure = [(message, right) for message, right, confidence in outcomes if confidence >= SURE]
    misses = [message for message, right in sure if not right]
    assert len(sure) > len(outcomes) / 2
    assert len(misses) <= 0.02 * len(sure), misses


def test_the_confidence_is_not_fitted_to_the_evaluation():
    assert not {case.message for case in CASES} & {case.message for case in cases.load(calibrating.CASES)}


@pytest.mark.parametrize(("intent", "example"), DISPLAYED)
def test_displayed_examples_are_understood(reader, intent, example):
    readings = reader.read(example)
    assert {reading.intent for reading in readings} == {intent}
    assert all(reading.confidence >= PLAUSIBLE for reading in readings)


@pytest.mark.parametrize("joiners", [(", ", ", and "), (" and ", " and "), (". ", ". "), ("\n", "\n")])
def test_an_event_a_task_and_a_note_in_one_message(reader, joiners):
    message = (
        "Schedule a budget review with kai@example.com next Tuesday 2-3pm{}"
        "remind me to print it{}note that the limit is 9k"
    )
    assert [reading.args for reading in reader.read(message.format(*joiners))] == [
        {"title": "budget review", "attendees": ["kai@example.com"], "start_time": "next Tuesday 2-3pm"},
        {"title": "print it", "due_kind": "reminder"},
        {"content": "the limit is 9k"},
    ]


def test_each_reading_has_its_own_text_and_alternatives(reader):
    first, second = reader.read("Cancel the demo and remind me to call Zoë")
    assert (first.text, second.text) == ("Cancel the demo", "remind me to call Zoë")
    names, shares = zip(*first.alternatives, strict=True)
    assert first.intent not in names
    assert list(shares) == sorted(shares, reverse=True)


@pytest.mark.parametrize(
    "message",
    [
        "shopping list:\n- leeks\n- goat cheese",
        "Add these to my shopping list\r\n\r\n1. leeks\r\n2. goat cheese\r\n",
        "shopping list:\nleeks\ngoat cheese",
    ],
)
def test_a_pasted_list_takes_its_meaning_from_its_heading(reader, message):
    assert [(reading.intent, reading.args) for reading in reader.read(message)] == [
        ("create_task", {"list_name": "shopping", "title": title}) for title in ("leeks", "goat cheese")
    ]


def test_bullets_without_a_heading_are_read_one_by_one(reader):
    readings = reader.read("* dentist friday at 9am\n* [ ] pay the rent\n* lightbulbs")
    assert [(reading.intent, reading.args["title"]) for reading in readings] == [
        ("schedule_event", "dentist"),
        ("create_task", "pay the rent"),
        ("create_task", "lightbulbs"),
    ]


def test_a_list_under_a_note_is_one_note(reader):
    (reading,) = reader.read("Save a note:\n- the hotel has a pool\n- checkout is at 11")
    assert reading.intent == "create_note"
    assert reading.args == {"content": "- the hotel has a pool\n- checkout is at 11"}


def test_a_long_note_is_kept_whole(reader):
    content = " ".join(
        f"The walls of room {n} were painted in spring, and the floor is oak." for n in range(140)
    )
    (reading,) = reader.read(f"Note: {content}")
    assert reading.args == {"content": content}


def test_many_requests_are_all_found(reader):
    titles = [f"pay invoice {number}" for number in range(100, 140)]
    readings = reader.read(". ".join(f"Remind me to {title}" for title in titles))
    assert [reading.args["title"] for reading in readings] == titles


@pytest.mark.parametrize("unit", ["- pay the rent\n", "Remind me to pay the rent. "])
def test_requests_beyond_any_plan_are_counted_but_not_read(reader, unit):
    readings = reader.read(unit * 2 * MOST_REQUESTS)
    assert all(reading.args for reading in readings[:MOST_REQUESTS])
    assert (readings[-1].args, readings[-1].confidence) == ({}, 0)


@pytest.mark.parametrize(
    ("message", "times"),
    [
        ("dentist on friday at 9 and haircut at 2", ["on friday at 9", "friday at 2"]),
        ("Schedule a review friday at 9. Schedule a demo at 2", ["friday at 9", "at 2"]),
    ],
)
def test_a_day_holds_to_the_end_of_its_sentence(reader, message, times):
    assert [reading.args["start_time"] for reading in reader.read(message)] == times


@pytest.mark.parametrize("unit", ["remind me to buy milk and ", "word ", "- a\n", ".", "x", "1 "])
def test_work_grows_no_faster_than_the_message(unit, monkeypatch):
    def work(characters):
        encoder, find = Mock(wraps=Encoder()), Mock(wraps=when.find)
        with monkeypatch.context() as patch:
            patch.setattr(when, "find", find)
            Reader(encoder).read(unit * (characters // len(unit)))
        return [sum(len(call.args[0]) for call in spy.call_args_list) for spy in (encoder.embed_words, find)]

    assert all(long <= 5 * short for short, long in zip(work(500), work(2000), strict=True))


@pytest.mark.parametrize("message", ["not at 3", "not friday at 4"])
def test_a_denied_time_is_not_taken(reader, message):
    assert not any(reading.args and reading.confidence >= PLAUSIBLE for reading in reader.read(message))


def test_a_text_can_be_read_as_a_given_intent(reader):
    reading = reader.read_as("gym tomorrow at 6pm", "create_task")
    assert (reading.intent, reading.args["title"]) == ("create_task", "gym")
    assert reading.args["due_date"] == "tomorrow at 6pm"
    assert (
        reader.read_as("add milk and eggs to my shopping list", "create_task").args["title"] == "milk, eggs"
    )
    assert reader.read_as(" ", "create_task").args == {}
    with pytest.raises(ValueError, match="juggle"):
        reader.read_as("anything", "juggle")


def test_threads_agree(reader):
    messages = [case.message for case in CASES[:24]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Reader(Encoder()).read, messages)) == [reader.read(each) for each in messages]


@settings(deadline=None, derandomize=True, max_examples=150)
@given(message=st.text() | st.text("-*•1.):[] \n\r\tab'\"", max_size=30))
def test_any_text_can_be_read(reader, message):
    readings = reader.read(message)
    assert bool(readings) == bool(message.strip())
    assert all(reading.text in message and 0 <= reading.confidence <= 1 for reading in readings)
