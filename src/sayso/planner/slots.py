"""From tagged stretches of text to an action's arguments."""

import re
from collections.abc import Sequence
from typing import Any

from sayso.planner.heads import Intent

ANOTHER = "another"  # the slot of the second and later items in "add milk, eggs and bread"
LIKEWISE = "likewise"  # that of an item that borrows the first one's verb: "call Ana at 3 and Ben at 4"
KINDS = frozenset({"list", "flag", "name", "time", "verbatim"})

_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’"}
_ARTICLES = frozenset({"a", "an", "the"})
_PARTICLES = frozenset({"up", "off", "to", "with", "w/", "for"})
_HESITATION = re.compile(r",? \b(?:u+m+|u+h+|erm?),?(?= )")

_Tagged = Sequence[tuple[str, str]]


def arguments(intent: Intent, tagged: _Tagged) -> list[dict[str, Any]]:
    """The arguments of each action that the (slot, text) pairs ask for. Usually there is one."""
    cleaned = [(slot, clean) for slot, text in tagged if (clean := _clean(text, intent.kinds.get(slot)))]
    args = _gathered(intent, [pair for pair in cleaned if pair[0] not in (ANOTHER, LIKEWISE)])
    slot = intent.repeats
    if slot is None or all(name not in (ANOTHER, LIKEWISE) for name, _ in cleaned):
        return [args]

    items: list[str] = []
    times: list[list[tuple[str, str]]] = [[]]  # those before the first item, then those after each
    for name, text in cleaned:
        if name == intent.time_slot:
            times[-1].append((name, text))
        elif name in (ANOTHER, LIKEWISE) or (name == slot and not items):
            item = _value([text], intent.kinds.get(slot))
            if name == LIKEWISE and items:
                item = f"{_verb(items[0])} {text}"
            items.append(args[slot] if name == slot else item)
            times.append([])
    shared = {name: value for name, value in args.items() if name != intent.time_slot}
    return [
        shared | {slot: item} | _gathered(intent, own)
        for item, own in zip(items, _shared_out(times), strict=True)
    ]


def _shared_out(times: list[list[tuple[str, str]]]) -> list[list[tuple[str, str]]]:
    """Each item's times. One that is said before or after all the items belongs to them all."""
    opening, *between, closing = times
    if not any(between):
        return [opening + closing] * (len(times) - 1)
    if opening and not closing:
        return [opening, *between]
    return [opening + own for own in (*between, closing)]


def _verb(title: str) -> str:
    """What is done, without to whom: "call", "pick up", "lunch with"."""
    words = title.split()
    last = max((at for at, word in enumerate(words[:-1]) if word.lower() in _PARTICLES), default=0)
    return " ".join(words[: last + 1])


def _gathered(intent: Intent, tagged: _Tagged) -> dict[str, Any]:
    pieces: dict[str, list[str]] = {}
    for slot, text in tagged:
        pieces.setdefault(slot, []).append(text)
    return {slot: _value(texts, intent.kinds.get(slot)) for slot, texts in pieces.items()}


def _value(texts: list[str], kind: str | None) -> Any:
    if kind == "flag":
        return True
    if kind == "list":
        return [text.removeprefix("#") for text in texts]
    text = " ".join(texts)
    if kind == "name":
        first, _, rest = text.partition(" ")
        return rest if rest and first.lower() in _ARTICLES else text.removeprefix("#")
    return text


def _clean(text: str, kind: str | None) -> str:
    if kind == "verbatim":
        return _unquote(text.strip())
    fluent = _HESITATION.sub("", " ".join(text.split()))
    return _unquote(fluent.strip(" ,;:?!\u2013\u2014").rstrip(" .-"))


def _unquote(text: str) -> str:
    """Drop quotation marks around the whole, or one whose partner fell outside the slot."""
    for opening, closing in _QUOTES.items():
        inner = text.removeprefix(opening).removesuffix(closing)
        ends_in_apostrophe = closing in "'’" and not text.startswith(opening)
        if inner != text and opening not in inner and not ends_in_apostrophe:
            return inner.strip()
    return text
