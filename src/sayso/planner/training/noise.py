"""Makes tidy examples look typed in haste or dictated."""

import re
from collections.abc import Callable
from random import Random

from sayso.planner.training.templates import Piece

_TYPO_RATE = 0.15  # of the longer words, in an example that has typos at all
_HESITATIONS = (" um ", " uh ", " like ", " er ", ", um, ", " just ", " maybe ", " please ", " you know ")
_SHORTHAND = {
    "about": "abt",
    "and": "&",
    "appointment": "appt",
    "before": "b4",
    "calendar": "cal",
    "meeting": "mtg",
    "minutes": "mins",
    "next": "nxt",
    "please": "pls",
    "tomorrow": "tmrw",
    "tonight": "tonite",
    "week": "wk",
    "what": "wat",
    "with": "w/",
    "you": "u",
}


def roughen(pieces: list[Piece], random: Random) -> list[Piece]:
    def typos(text: str) -> str:
        return re.sub(r"\b[A-Za-z]{4,}\b", lambda word: _mistype(word[0], random), text)

    habits: list[tuple[float, Callable[[str], str]]] = [
        (0.06, lambda text: re.sub(r"\w+", lambda word: _SHORTHAND.get(word[0], word[0]), text)),
        (0.08, lambda text: re.sub(r"\b(?:the|an?|my) (?=\w)", "", text)),
        (0.03, lambda text: re.sub(r" (?=\w)", lambda _: " um " if random.random() < 0.15 else " ", text)),
        (0.14, typos),
        (0.25, lambda text: text.replace("'", "")),
        (0.2, lambda text: re.sub(r"[,:?!.](?= |$)", "", text)),
        (0.4, str.lower),
        (0.02, str.upper),
        (0.02, str.title),
    ]
    for rate, habit in habits:
        if random.random() < rate:
            pieces = [Piece(habit(text), slot) for text, slot in pieces]
    if random.random() < 0.06:
        pieces = _hesitate(pieces, random)
    return capitalise(pieces) if random.random() < 0.35 else pieces


def capitalise(pieces: list[Piece]) -> list[Piece]:
    for index, (text, slot) in enumerate(pieces):
        if text.strip():
            raised = re.sub(r"\S", lambda letter: letter[0].upper(), text, count=1)
            return [*pieces[:index], Piece(raised, slot), *pieces[index + 1 :]]
    return pieces


def _hesitate(pieces: list[Piece], random: Random) -> list[Piece]:
    gaps = [index for index, (text, slot) in enumerate(pieces) if slot is None and text.endswith(" ")]
    if not gaps:
        return pieces
    after = random.choice(gaps) + 1
    return [*pieces[:after], Piece(random.choice(_HESITATIONS)), *pieces[after:]]


def _mistype(word: str, random: Random) -> str:
    if random.random() >= _TYPO_RATE:
        return word
    at = random.randrange(1, len(word) - 1)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    swapped = tail[0] + letter + tail[1:]
    return head + random.choice([tail, swapped, letter * 2 + tail, random.choice("aeiourstn") + tail])
