"""A place in the tokens, with the few moves that every reader is written in."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from sayso.when.grammar.tokens import Kind, Token

T = TypeVar("T")
P = ParamSpec("P")

_END = Token(Kind.END, "", -1, -1)
_LONGEST_PHRASE = 5


class Cursor:
    def __init__(self, tokens: list[Token], *, day_first: bool) -> None:
        self.tokens = tokens
        self.day_first = day_first
        self.at = 0
        # Every phrase that starts at each token, shortest first, so that a look-up builds no strings.
        texts = [token.text for token in tokens]
        self._phrases = [
            [" ".join(texts[at : at + size]) for size in range(1, min(_LONGEST_PHRASE, len(texts) - at) + 1)]
            for at in range(len(texts) + 1)
        ]

    def peek(self, ahead: int = 0) -> Token:
        place = self.at + ahead
        return self.tokens[place] if 0 <= place < len(self.tokens) else _END

    @property
    def glued(self) -> bool:
        """Whether the next token touches the last, as "h" does in "15h"."""
        return self.peek().start == self.peek(-1).end

    def take(self, *phrases: str) -> str | None:
        """Move past the longest of these phrases that comes next."""
        return self._take_among(phrases)

    def look_up(self, table: Mapping[str, T]) -> T | None:
        """Move past the longest of the table's phrases that comes next, and give its meaning."""
        phrase = self._take_among(table)
        return None if phrase is None else table[phrase]

    def token(self, *kinds: Kind) -> Token | None:
        if self.peek().kind not in kinds:
            return None
        self.at += 1
        return self.peek(-1)

    def number(self, low: int, high: int, kind: Kind = Kind.NUMBER) -> int | None:
        if self.peek().kind is not kind or not low <= self.peek().value <= high:
            return None
        self.at += 1
        return self.peek(-1).value

    def _take_among(self, phrases: Mapping[str, object] | tuple[str, ...]) -> str | None:
        candidates = self._phrases[self.at]
        for size in range(len(candidates), 0, -1):
            if candidates[size - 1] in phrases:
                self.at += size
                return candidates[size - 1]
        return None


def reader(
    read: Callable[Concatenate[Cursor, P], T | None],
) -> Callable[Concatenate[Cursor, P], T | None]:
    """Make a function a rule of the grammar: when it gives None, the cursor is put back."""

    @wraps(read)
    def attempt(cursor: Cursor, /, *args: P.args, **kwargs: P.kwargs) -> T | None:
        start = cursor.at
        found = read(cursor, *args, **kwargs)
        if found is None:
            cursor.at = start
        return found

    return attempt
