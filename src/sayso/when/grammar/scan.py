"""Tokens to parts: at each place, the reader that gets furthest wins."""

from collections.abc import Callable
from typing import NamedTuple

from sayso.when.grammar import amounts, dates, days, repeats, times, words
from sayso.when.grammar.cursor import Cursor
from sayso.when.grammar.parts import Marker, Part, Parts, Unknown
from sayso.when.grammar.tokens import Token, tokenize

Reader = Callable[[Cursor], Parts | None]


class Piece(NamedTuple):
    """What one reader made of a run of tokens."""

    parts: Parts
    tokens: list[Token]


def _single(read: Callable[[Cursor], Part | None]) -> Reader:
    return lambda cursor: None if (part := read(cursor)) is None else (part,)


def _read_marker(cursor: Cursor) -> Marker | None:
    return cursor.look_up(words.MARKERS) or (Marker.FILLER if cursor.take("/", ":", "'") else None)


# Of two readers that get equally far, the earlier wins.
_READERS: tuple[Reader, ...] = (
    times.read_timestamp,
    repeats.read_repeat,
    times.read_day_part,
    times.read_rest_of_day,
    amounts.read_reach,
    amounts.read_offset,
    _single(days.read_day),
    _single(days.read_period),
    days.read_end_of_day,
    days.read_weekday_range,
    dates.read_date_range,
    amounts.read_amount,
    times.read_time,
    times.read_time_range,
    times.read_time_offset,
    times.read_half,
    times.read_now,
    times.read_zone,
    amounts.read_direction,
    _single(_read_marker),
)


def scan(text: str, *, day_first: bool = False) -> list[Piece]:
    """Every token of the text, in pieces. Readers look a bounded way ahead, so the time is linear."""
    cursor = Cursor(tokenize(text), day_first=day_first)
    pieces = []
    while cursor.at < len(cursor.tokens):
        start, token = cursor.at, cursor.peek()
        parts: Parts = (Unknown(text[token.start : token.end]),)
        furthest = start
        for read in _READERS:
            cursor.at = start
            if (found := read(cursor)) and cursor.at > furthest:
                parts, furthest = found, cursor.at
        cursor.at = max(furthest, start + 1)
        pieces.append(Piece(parts, cursor.tokens[start : cursor.at]))
    return pieces
