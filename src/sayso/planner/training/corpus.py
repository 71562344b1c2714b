"""Expands the phrasings into labelled examples. The same phrasings always give the same examples."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from random import Random

from sayso.actions.phrasings import Group, Library
from sayso.planner.heads import Variant
from sayso.planner.model import MAX_WORDS
from sayso.planner.training import noise
from sayso.planner.training.templates import Grammar, Piece
from sayso.planner.words import Word, split_words

_COMPOUNDS = 5000
_ALIKE = 0.25
_COMMON_WORDS = 3000  # the vocabulary opens with symbols and with words that carry grammar
_REQUEST = "request"  # the one slot of a frame, and the label of each part of a compound
_Labelled = tuple[str, int, int]  # a label, its first word, and the word after its last


@dataclass(frozen=True)
class Example:
    """One request with its slots or, with no variant, several requests with their extents."""

    text: str
    words: list[Word]
    variant: Variant | None
    spans: list[_Labelled]


class Corpus:
    def __init__(self, library: Library, vocabulary: Sequence[str]) -> None:
        """The encoder's vocabulary gives the filler `<any>`: a title can be about anything."""
        any_words = [word for word in vocabulary[_COMMON_WORDS:] if re.fullmatch("[a-z]{4,}", word)]
        self._library = library
        self._grammar = Grammar({**library.fillers, "any": ["|".join(any_words)]})
        self._groups = [(name, group) for name, intent in library.intents.items() for group in intent.groups]

    def examples(self) -> list[Example]:
        drawn = (*self._requests(), *self._compounds())
        return [example for example in drawn if 0 < len(example.words) <= MAX_WORDS]

    def _requests(self) -> Iterator[Example]:
        for intent, group in self._groups:
            for number in range(group.count):
                turn, index = divmod(number, len(group.templates))
                # A seed for each example, so that an edit leaves the others, and their cached vectors, alone.
                random = Random(f"{intent} {group.templates[index]} {turn}")
                pieces = self._framed(intent, group, group.templates[index], random)
                yield _example(noise.roughen(pieces, random), Variant(intent, dict(group.fixed)))

    def _compounds(self) -> Iterator[Example]:
        for number in range(_COMPOUNDS):
            random = Random(number)
            pieces: list[Piece] = []
            for intent, group in self._companions(random):
                template = random.choice(group.templates)
                if pieces:
                    request = self._draw(intent, template, random)
                    pieces += self._grammar.draw("<joiner>", {}, random)
                    if pieces[-1].text.endswith(". "):
                        request = noise.capitalise(request)
                else:
                    request = self._framed(intent, group, template, random, ending=False)
                pieces.append(Piece("".join(piece.text for piece in request).strip(), _REQUEST))
            pieces[-1] = Piece(pieces[-1].text + random.choice(["", "", "", ".", " please"]), _REQUEST)
            yield _example(noise.roughen(pieces, random), None)

    def _companions(self, random: Random) -> list[tuple[str, Group]]:
        """The groups of one compound. Everyday requests are joined most, and often to their like."""
        joinable = [(intent, group) for intent, group in self._groups if group.joins]
        chosen: list[tuple[str, Group]] = []
        for _ in range(random.choice([2, 2, 3])):
            alike = chosen and random.random() < _ALIKE
            options = [option for option in joinable if not alike or option[0] == chosen[-1][0]]
            chosen += random.choices(options, [group.count**1.5 for _, group in options])
        return chosen

    def _draw(self, intent: str, template: str, random: Random) -> list[Piece]:
        return self._grammar.draw(template, self._library.intents[intent].slots, random)

    def _framed(
        self, intent: str, group: Group, template: str, random: Random, *, ending: bool = True
    ) -> list[Piece]:
        request = self._draw(intent, template, random)
        frame = self._grammar.draw(f"<{group.frame}_frame>", {_REQUEST: "any"}, random)
        at = [piece.slot for piece in frame].index(_REQUEST)
        return [*frame[:at], *request, *(frame[at + 1 :] if ending else [])]


def _example(pieces: list[Piece], variant: Variant | None) -> Example:
    text = ""
    owners: list[int] = []  # for each character, the piece that it came from
    for index, piece in enumerate(pieces):
        for character in piece.text:
            if character != " " or text[-1:] not in ("", " "):
                text += character
                owners.append(index)
    words = split_words(text)
    spans: list[_Labelled] = []
    for owner, run in groupby(range(len(words)), key=lambda index: owners[words[index].start]):
        if slot := pieces[owner].slot:
            indices = list(run)
            spans.append((slot, indices[0], indices[-1] + 1))
    return Example(text, words, variant, spans)
