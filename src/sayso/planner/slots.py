"""From tagged stretches of text to an action's arguments."""

from collections.abc import Sequence
from typing import Any

from sayso.planner.heads import Intent

ANOTHER = "another"  # the slot of the second and later items in "add milk, eggs and bread"
KINDS = frozenset({"list", "flag", "name", "time", "verbatim"})

_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’"}
_ARTICLES = frozenset({"a", "an", "the"})


def arguments(intent: Intent, tagged: Sequence[tuple[str, str]]) -> list[dict[str, Any]]:
    """The arguments of each action that the (slot, text) pairs ask for. Usually there is one."""
    pieces: dict[str, list[str]] = {}
    for slot, text in tagged:
        if cleaned := _clean(text, intent.kinds.get(slot)):
            pieces.setdefault(slot, []).append(cleaned)
    others = pieces.pop(ANOTHER, [])
    args = {slot: _value(texts, intent.kinds.get(slot)) for slot, texts in pieces.items()}
    if intent.repeats is None or not others:
        return [args]
    repeated = [args | {intent.repeats: other} for other in others]
    return [args, *repeated] if intent.repeats in args else repeated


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
    return _unquote(" ".join(text.split()).strip(" ,;:?!\u2013\u2014").rstrip(" .-"))


def _unquote(text: str) -> str:
    """Drop quotation marks around the whole, or one whose partner fell outside the slot."""
    for opening, closing in _QUOTES.items():
        inner = text.removeprefix(opening).removesuffix(closing)
        ends_in_apostrophe = closing in "'’" and not text.startswith(opening)
        if inner != text and opening not in inner and not ends_in_apostrophe:
            return inner.strip()
    return text
