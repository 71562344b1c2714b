import pytest

from sayso.inference.tagger import Tagger
from sayso.understanding.commands import Command, Reading
from sayso.understanding.decoding import LABELS
from sayso.understanding.language import Context
from sayso.understanding.local_model import LocalModel

MODEL = LocalModel()


def read(message: str, context: Context = "-") -> tuple[Reading, ...]:
    return MODEL.read(message, context, lambda words: [False] * len(words))


def read_one(message: str, context: Context = "-") -> Command:
    (command,) = read(message, context)[0].commands
    return command


def test_the_weights_were_trained_on_this_command_language() -> None:
    assert Tagger().config["labels"] == LABELS, "The labels have changed: see training/README.md to retrain."


@pytest.mark.parametrize("message", ["", " \n "])
def test_a_blank_message_has_no_commands(message: str) -> None:
    assert read(message) == (Reading((), 1),)


def test_slots_keep_the_users_spelling() -> None:
    command = read_one("Remind me to call Zoë's vet tomorrow at 6:20pm")
    assert command.verb == "reminder"
    assert command.slots == {"title": ("call Zoë's vet",), "when": ("tomorrow at 6:20pm",)}


def test_the_context_counts() -> None:
    assert read_one("friday at 3", "asked when").verb == "answer"


def test_rival_readings_keep_the_same_parts() -> None:
    readings = read("Cancel the dentist. Also add a task to buy milk")
    assert [command.verb for command in readings[0].commands] == ["cancel", "task"]
    assert len({tuple(command.text for command in reading.commands) for reading in readings}) == 1
    assert readings[0].probability > readings[1].probability >= readings[2].probability


def test_a_pasted_list_has_a_title_a_line() -> None:
    items = ("milk", "brown bread", "eggs", "olive oil", "bin bags", "coffee") * 20
    command = read_one("Add these to my shopping list:\n" + "\n".join(f"- {item}" for item in items))
    assert command.slots == {"list": ("shopping",), "title": items}


def test_long_dictation_stays_whole() -> None:
    text = "The survey found damp in the back wall, and the roof needs work. " * 100 + "Cancel the viewing."
    assert read_one(f"Note this down: {text}").slots == {"text": (text,)}


@pytest.mark.parametrize("message", ["\ud800", "?", "\x00", "😀" * 500, "a" * 10_000, "a.\n" * 300])
def test_odd_messages_are_read(message: str) -> None:
    assert read(message)[0].commands
