"""Readers of what a length is for: an offset from now, a window, a duration or a move."""

from sayso.when.grammar import words
from sayso.when.grammar.cursor import Cursor, reader
from sayso.when.grammar.lengths import length_of, read_length
from sayso.when.grammar.parts import Amount, Direction, Length, Marker, Offset, Parts, Reach, Unit, Which
from sayso.when.grammar.tokens import Kind

_ROUGHLY = ("about", "around", "approximately", "like", "just", "exactly", "another")
_SIGNS = words.table((1, "from now, hence, time, ' time"), (-1, "ago"))
_ONE_UNIT = {"hour": Unit.HOUR, "minute": Unit.MINUTE, "fortnight": Unit.FORTNIGHT}


@reader
def read_offset(cursor: Cursor) -> Parts | None:
    """As in "in 20 mins", "3 days ago" and "within a week"."""
    if sign := cursor.look_up({"next business day": 1, "next working day": 1, "next workday": 1}):
        return (Offset(Length(workdays=sign)),)
    lead = cursor.take("in", "after", "within", "+")
    cursor.take(*_ROUGHLY)
    if lead == "within" and cursor.take("the hour"):
        return Marker.BY, Offset(length_of(1, Unit.HOUR))
    length = read_length(cursor)
    sign = cursor.look_up(_SIGNS) or (1 if lead else None)
    if length is None or sign is None:
        return None
    offset = Offset(length.signed(sign))
    return (Marker.BY, offset) if lead == "within" else (offset,)


@reader
def read_reach(cursor: Cursor) -> Parts | None:
    """As in "the next three days", "the past hour" and "the 5 coming minutes"."""
    cursor.take("within the", "within")
    count = cursor.number(1, 999)
    word = cursor.peek().text
    which = cursor.look_up(words.WHICH)
    if which in (None, Which.THIS):
        return None
    length = None if count else read_length(cursor)
    if length is None:
        unit = cursor.look_up(words.UNITS if count or word == "past" else _ONE_UNIT)
        if unit is None:
            return None
        length = length_of(count or 1, unit)
    return (Reach(length.signed(-1 if which is Which.LAST else 1)),)


@reader
def read_amount(cursor: Cursor) -> Parts | None:
    """A duration, or the size of a move."""
    lead = cursor.take("for", "by")
    if lead:
        cursor.take(*_ROUGHLY, "the next")
    if lead != "for" and _is_time_of_day(cursor):
        return None
    length = read_length(cursor)
    if length is None:
        return None
    if lead is None and cursor.peek(-2).text == "more":
        return Amount(length), Direction.LONGER
    direction = cursor.look_up({"early": Direction.EARLIER, "late": Direction.LATER})
    if lead == "by":
        return Marker.BY, Amount(length)
    return (Amount(length), direction) if direction else (Amount(length),)


def _is_time_of_day(cursor: Cursor) -> bool:
    """As "15h" and "1400 hours" are."""
    number, unit = cursor.peek(), cursor.peek(1).text
    military = len(number.text) == 4 and not number.spelled and unit in ("hours", "hrs")
    return number.kind is Kind.NUMBER and (military or (unit == "h" and number.value > 6))


@reader
def read_direction(cursor: Cursor) -> Parts | None:
    direction = cursor.look_up(words.DIRECTIONS)
    return None if direction is None else (direction,)
