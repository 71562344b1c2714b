"""Readers of lengths of time: "an hour and a half", "1h30", "a couple of weeks"."""

from sayso.when.grammar.cursor import Cursor, reader
from sayso.when.grammar.parts import Length, Unit
from sayso.when.grammar.tokens import Kind
from sayso.when.grammar.words import UNITS, table

_VAGUE = table((2.0, "a couple, a couple of, couple, couple of"), (3.0, "a few, few"), (1.0, "a, an"))
_FRACTIONS = table(
    (0.5, "half, a half, an half, one half, ½"),
    (0.25, "quarter, a quarter, one quarter, ¼"),
    (0.75, "three quarters, three - quarters, 3 quarters, ¾"),
)
_SECONDS = {Unit.SECOND: 1, Unit.MINUTE: 60, Unit.HOUR: 3600}
_DAYS = {Unit.DAY: 1, Unit.WEEK: 7, Unit.FORTNIGHT: 14}
_MONTHS = {Unit.MONTH: 1, Unit.QUARTER: 3, Unit.YEAR: 12}


def length_of(quantity: float, unit: Unit) -> Length:
    if unit in _SECONDS:
        return Length(seconds=round(quantity * _SECONDS[unit]))
    if unit in _DAYS:
        days, rest = divmod(quantity * _DAYS[unit], 1)
        # Half a day is twelve hours, but half a week names no hour.
        return Length(days=int(days), seconds=round(rest * 86400) if unit is Unit.DAY else 0)
    if unit in _MONTHS:
        months, rest = divmod(quantity * _MONTHS[unit], 1)
        return Length(months=int(months), days=round(rest * 30))
    return Length(workdays=round(quantity))


@reader
def read_length(cursor: Cursor) -> Length | None:
    """One or more terms, each in a smaller unit than the last."""
    term = _read_term(cursor, below=None)
    if term is None:
        return None
    total, unit = term
    while term := _read_term(cursor, below=unit):
        total, unit = total.plus(term[0]), term[1]
    if unit is Unit.HOUR and (minutes := _read_unnamed_minutes(cursor)):
        return total.plus(length_of(minutes, Unit.MINUTE))
    return total


@reader
def _read_term(cursor: Cursor, below: Unit | None) -> tuple[Length, Unit] | None:
    if below:
        cursor.take("and")
    for read_quantity in (_read_fraction_of, _read_quantity):
        start = cursor.at
        quantity = read_quantity(cursor)
        cursor.take("-", "more")
        if quantity is not None and (unit := cursor.look_up(UNITS)):
            if below and unit.value >= below.value:
                return None
            return length_of(quantity + (_read_and_fraction(cursor) or 0), unit), unit
        cursor.at = start
    return None


@reader
def _read_quantity(cursor: Cursor) -> float | None:
    if token := cursor.token(Kind.DECIMAL):
        return float(token.text)
    if token := cursor.token(Kind.NUMBER):
        return token.value + (_read_and_fraction(cursor) or _read_fraction(cursor) or 0)
    if cursor.peek(1).kind is Kind.NUMBER and cursor.peek(2).text in ("minute", "min", "hour", "hr"):
        return _read_quantity(cursor) if cursor.take("a", "an") else None
    # Neither "a d" nor the "a quarter" of "a quarter past" is a length.
    if len(cursor.peek(1).text) == 1 or cursor.peek(1).text == "quarter":
        return None
    return cursor.look_up(_VAGUE)


@reader
def _read_fraction_of(cursor: Cursor) -> float | None:
    fraction = _read_fraction(cursor)
    cursor.take("of")
    cursor.take("a", "an")
    return fraction


@reader
def _read_fraction(cursor: Cursor) -> float | None:
    if token := cursor.token(Kind.FRACTION):
        top, bottom = map(int, token.text.split("/"))
        return top / bottom if top < bottom <= 4 else None
    return cursor.look_up(_FRACTIONS)


@reader
def _read_and_fraction(cursor: Cursor) -> float | None:
    return _read_fraction(cursor) if cursor.take("and") else None


@reader
def _read_unnamed_minutes(cursor: Cursor) -> int | None:
    """The 30 of "1h30", "an hour thirty" or "an hour and 30"."""
    is_added = not cursor.peek(2).text and cursor.take("and")
    if not (is_added or cursor.glued or cursor.peek().spelled):
        return None
    minutes = cursor.number(1 if cursor.glued else 13, 59)
    return None if cursor.peek().text in UNITS else minutes
