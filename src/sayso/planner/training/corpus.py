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
from sayso.planner.training.templates import Grammar, Piece, escape
from sayso.planner.words import Word, split_words

_COMPOUNDS = 6500
_SEQUELS = 900
_COMMANDS = 2000
_IMPERATIVE = ("request", "dictation")  # the frames whose phrasings can follow "can you"
_REQUESTS_JOINED = (2, 2, 2, 2, 2, 2, 3, 3, 3, 6)
_ALIKE = 0.35
_TRIES_FOR_BREVITY = (1, 1, 3, 6)  # long requests have plain boundaries; it is short ones that run together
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
        self._library = library
        self._groups = [(name, group) for name, intent in library.intents.items() for group in intent.groups]
        fillers = {**library.fillers, **_open_fillers(vocabulary)}
        self._grammar = Grammar({**fillers, "command": [""]})  # a command holds no other
        self._grammar = Grammar({**fillers, "command": self._commands()})

    def examples(self) -> list[Example]:
        drawn = (*self._requests(), *self._compounds(), *self._sequels())
        return [example for example in drawn if 0 < len(example.words) <= MAX_WORDS]

    def _commands(self) -> list[str]:
        """Requests of every kind, for templates that deny, quote or ask about one."""
        random = Random("commands")
        groups = [
            (intent, group) for intent, group in self._groups if group.frame in _IMPERATIVE and group.joins
        ]
        chosen = random.choices(groups, [group.count**0.5 for _, group in groups], k=_COMMANDS)
        return [escape(_text(self._draw(intent, random.choice(g.templates), random))) for intent, g in chosen]

    def _requests(self) -> Iterator[Example]:
        for intent, group in self._groups:
            for number in range(group.count):
                turn, index = divmod(number, len(group.templates))
                # A seed for each example, so that an edit leaves the others, and their cached vectors, alone.
                random = Random(f"{intent} {group.templates[index]} {turn}")
                request = self._draw(intent, group.templates[index], random)
                before, after = self._frame(group, random)
                pieces = noise.roughen([*before, *request, *after], random)
                yield _example(pieces, Variant(intent, dict(group.fixed)))

    def _compounds(self) -> Iterator[Example]:
        for number in range(_COMPOUNDS):
            random = Random(number)
            yield self._joined(self._companions(random), "<joiner>", random)

    def _sequels(self) -> Iterator[Example]:
        """A request, then one that passes its result on."""
        yielding = [(intent, group) for intent, group in self._groups if group.yields]
        following = [(intent, group) for intent, group in self._groups if group.follows]
        for number in range(_SEQUELS if following else 0):
            random = Random(f"sequel {number}")
            (sequel,) = random.choices(following, [group.count for _, group in following])
            yield self._joined([random.choice(yielding), sequel], "<sequel_joiner>", random)

    def _companions(self, random: Random) -> list[tuple[str, Group]]:
        """The groups of one compound. Everyday requests are joined most, and often to their like."""
        joinable = [(intent, group) for intent, group in self._groups if group.joins and not group.follows]
        chosen = random.choices(
            joinable, [group.count**1.5 for _, group in joinable], k=random.choice(_REQUESTS_JOINED)
        )
        return [chosen[0]] * len(chosen) if random.random() < _ALIKE else chosen

    def _joined(self, groups: list[tuple[str, Group]], joiner: str, random: Random) -> Example:
        tries = random.choice(_TRIES_FOR_BREVITY)
        pieces: list[Piece] = []
        for intent, group in groups:
            drawn = [self._draw(intent, random.choice(group.templates), random) for _ in range(tries)]
            request = min(drawn, key=lambda each: len(_text(each)))
            if pieces:
                pieces += self._grammar.draw(joiner, {}, random)
                if pieces[-1].text.endswith(". "):
                    request = noise.capitalise(request)
            else:
                request = [*self._frame(group, random)[0], *request]
            pieces.append(Piece(_text(request), _REQUEST))
        pieces[-1] = Piece(pieces[-1].text + random.choice(["", "", "", ".", " please"]), _REQUEST)
        return _example(noise.roughen(pieces, random), None)

    def _draw(self, intent: str, template: str, random: Random) -> list[Piece]:
        return self._grammar.draw(template, self._library.intents[intent].slots, random)

    def _frame(self, group: Group, random: Random) -> tuple[list[Piece], list[Piece]]:
        """What is said before a request, and after it."""
        frame = self._grammar.draw(f"<{group.frame}_frame>", {_REQUEST: "any"}, random)
        at = [piece.slot for piece in frame].index(_REQUEST)
        return frame[:at], frame[at + 1 :]


def _open_fillers(vocabulary: Sequence[str]) -> dict[str, list[str]]:
    """A title can be about anything, also in words that the encoder knows only in pieces."""
    words = [word for word in vocabulary[_COMMON_WORDS:] if re.fullmatch("[a-z]{4,}", word)]
    endings = [piece[2:] for piece in vocabulary if re.fullmatch("##[a-z]{2,}", piece)]
    random = Random("coined")
    coined = [word[: random.randint(3, 6)] + random.choice(endings) for word in words[::3]]
    return {"any": ["|".join([*words, *coined])], "any_name": ["|".join(map(str.capitalize, coined))]}


def _text(pieces: list[Piece]) -> str:
    return "".join(piece.text for piece in pieces).strip()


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
