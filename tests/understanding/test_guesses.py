"""A request that the local model is unsure of runs only when the user chooses it."""

from dataclasses import replace

import pytest

from sayso.understanding.commands import Reading
from sayso.understanding.local_model import LocalModel
from tests.support.person import statuses

WORDS = "cancel the lunch"


@pytest.fixture(autouse=True)
def _asked(me, monkeypatch):
    """Which sentences are doubtful changes with the weights, so the doubt is put in by hand."""
    read = LocalModel.read

    def read_with_doubt(*args):
        return (Reading(tuple(replace(one, confidence=0.2) for one in read(*args)[0].commands), 0.2),)

    me.do("schedule_event", title="lunch", start_time="friday at noon")
    with monkeypatch.context() as patch:
        patch.setattr(LocalModel, "read", read_with_doubt)
        assert statuses(me.say(WORDS)) == ["needs_input"]


@pytest.mark.parametrize("answer", ["1", "yes"])
def test_a_guess_runs_when_it_is_chosen(me, answer):
    me.say(answer)
    assert me.titles("events") == []


def test_its_words_can_be_kept_instead(me):
    me.say("keep it as a note")
    assert (me.only("notes")["content"], me.titles("events")) == (WORDS, ["lunch"])


@pytest.mark.parametrize("answer", ["the blue one", "monday at 3", "make it monday", "is the lunch deleted"])
def test_an_answer_that_chooses_nothing_does_not_run_it(me, answer):
    me.say(answer)
    assert me.titles("events") == ["lunch"]
