"""What the heads see of a passage: MiniLM's vectors, and named clues such as a word's shape."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sayso import when
from sayso.planner.words import Word

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]

_OPENING_WORDS = 3
_LONGEST_TIME_WORD = 40  # characters; a timestamp with its offset fits


@dataclass(frozen=True)
class Vocabulary:
    """Numbers the clues that training met often enough. Zero stands for any other, and weighs nothing."""

    numbers: dict[str, int]

    @classmethod
    def of(cls, clues: Iterable[str]) -> "Vocabulary":
        return cls({clue: number for number, clue in enumerate(clues, start=1)})

    def __len__(self) -> int:
        return len(self.numbers) + 1

    def look_up(self, clues: Iterable[str]) -> Indices:
        return np.array([self.numbers.get(clue, 0) for clue in clues], dtype=np.intp)


def spellings(words: Sequence[Word]) -> list[str]:
    """The words as the encoder should get them. It would drop a line break."""
    return [";" if word.text == "\n" else word.text.lower().replace("\u2019", "'") for word in words]


def times_in(text: str, words: Sequence[Word]) -> list[when.Span]:
    """Where the grammar reads a time. It is spared overlong words, and what lies between distant ones."""
    runs: list[tuple[int, int]] = []
    for word in words:
        if len(word.text) > _LONGEST_TIME_WORD:
            continue
        is_near = runs and word.start - runs[-1][1] <= _LONGEST_TIME_WORD
        runs.append((runs.pop()[0] if is_near else word.start, word.end))
    return [
        span._replace(start=start + span.start, end=start + span.end)
        for start, end in runs
        for span in when.find(text[start:end])
    ]


def word_clues(words: Sequence[Word], times: Sequence[when.Span]) -> list[tuple[str, ...]]:
    """For each word: itself, its ending, its shape, and its place in a time that the grammar reads."""
    return [
        (f"word {form}", f"ending {form[-3:]}", f"shape {_shape(word.text)}", f"time {place}")
        for word, form, place in zip(words, forms(words), _places_in_times(words, times), strict=True)
    ]


def passage_clues(words: Sequence[Word]) -> list[str]:
    """The passage's words and pairs of words, each once."""
    said = [form for form in forms(words) if form not in ",.?!"]
    pairs = [f"{first} {second}" for first, second in pairwise(["^", *said, "$"])]
    return list(dict.fromkeys([*said, *pairs]))


def gist(vectors: Floats) -> Floats:
    """The mean vector, beside that of the opening words, where the command usually is."""
    return np.concatenate([vectors.mean(axis=-2), vectors[..., :_OPENING_WORDS, :].mean(axis=-2)], axis=-1)


def forms(words: Sequence[Word]) -> list[str]:
    """The words without what seldom matters: case, apostrophes, and which number it is."""
    return [re.sub(r"\d+", "0", spelling).replace("'", "") for spelling in spellings(words)]


def _shape(word: str) -> str:
    """Such as "Aa" for "Sam", "0:0a" for "12:30pm" and "@" for any address."""
    if "@" in word:
        return "@"
    classes = "".join("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1+", r"\1", classes)[:5].replace("\n", "¶")


def _places_in_times(words: Sequence[Word], times: Sequence[when.Span]) -> list[str]:
    places = ["outside"] * len(words)
    for start, end, strong in times:
        for index, word in enumerate(words):
            if word.start < end and start < word.end:
                edge = "first" if word.start <= start else "later"
                places[index] = f"{edge} {'strong' if strong else 'weak'}"
    return places
