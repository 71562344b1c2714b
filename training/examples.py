"""Labelled sentences as the model learns them: pieces and hints in, a label for each word out."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from sayso.understanding.decoding import Slot
from sayso.understanding.words import Word, split_words
from training.labels import MARK, Sentence

# How often a slot's words are part of something stored. Never always: the hint must not be needed.
_STORED_SHARE = {"target": 0.75, "list": 0.75, "parent": 0.75, "follows": 0.7, "person": 0.5, "title": 0.3}


@dataclass(frozen=True)
class Request:
    verb: str
    words: slice
    slots: list[Slot]


@dataclass(frozen=True)
class Example:
    context: str
    message: str
    words: list[Word]
    requests: list[Request]
    stored: list[bool]


def make_example(sentence: Sentence, random: Random) -> Example:
    message = ""
    parts = []
    for part in sentence.parts:
        start, marks = len(message), []
        plain, *rest = MARK.split(part.marked)
        message += plain
        for name, value, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            marks.append((name, len(message), len(message) + len(value)))
            message += value + after
        parts.append((part.command, start, len(message), marks))
        message += "" if message.endswith("\n") else " "
    message = message.rstrip()
    words = split_words(message)
    requests = []
    for verb, start, end, marks in parts:
        covered = _find_words(words, start, end)
        spans = [(name, _find_words(words[covered], first, last)) for name, first, last in marks]
        slots = [Slot(name, span.start, span.stop) for name, span in spans if span.start < span.stop]
        if covered.start < covered.stop:
            requests.append(Request(verb, covered, slots))
    return Example(sentence.context, message, words, requests, _simulate_stored(words, requests, random))


def _find_words(words: Sequence[Word], start: int, end: int) -> slice:
    return slice(sum(word.start < start for word in words), sum(word.start < end for word in words))


def _simulate_stored(words: Sequence[Word], requests: Sequence[Request], random: Random) -> list[bool]:
    """Which words an account might hold. One account in five is empty, and a full one matches by chance."""
    if random.random() < 0.2:
        return [False] * len(words)
    by_chance = random.uniform(0, 0.3)
    known = {word.text.lower() for word in words if random.random() < by_chance}
    for request in requests:
        for slot in request.slots:
            if random.random() < _STORED_SHARE.get(slot.name, 0):
                value = words[request.words][slot.start : slot.end]
                known |= {word.text.lower() for word in value if random.random() < 0.85}
    return [word.text.lower() in known for word in words]
