"""Readers of days that are named by another: "the night before", "that week", "over Easter"."""

from sayso.when.grammar import words
from sayso.when.grammar.cursor import Cursor, reader
from sayso.when.grammar.days import read_day, read_holiday
from sayso.when.grammar.holidays import BREAKS, HOLIDAYS
from sayso.when.grammar.parts import (
    Around,
    BaseDay,
    Day,
    Length,
    Marker,
    NthDay,
    Offset,
    Parts,
    RelativeDay,
    Unit,
    Weekday,
    WeekdayFrom,
    WeekOf,
)

_SIDES = {"before": -1, "prior": -1, "after": 1, "of": 0}
_BASE_OR_TODAY = RelativeDay(0, from_base=True)
_SATURDAY = 5


@reader
def read_beside_base(cursor: Cursor) -> Parts | None:
    """As in "that evening", "the following week" and "the Monday after"."""
    if cursor.peek(2).text in ("next", "the") and cursor.take("same day"):
        return (Marker.SAME,)
    lead = cursor.take("that", "that same", "following", "the next")
    before, noun = cursor.peek(-1).text, cursor.peek().text
    if not cursor.take("day", "week", "weekend", *words.DAY_PARTS, *words.WEEKDAYS):
        return None
    if lead == "the next":  # "the next week" and "the next Friday" count from today
        return _beside(noun, 1, _BASE_OR_TODAY) if noun in words.DAY_PARTS else None
    if lead == "following":
        if noun in words.WEEKDAYS:
            return *_beside("week", 1, _BASE_OR_TODAY), Weekday(words.WEEKDAYS[noun])
        return None if noun == "weekend" else _beside(noun, 1, _BASE_OR_TODAY)
    if lead:
        return _beside(noun, 0, BaseDay())
    sign = cursor.look_up(_SIDES)
    if sign and before in ("", "the") and noun in words.DAY_PARTS and (anchor := _read_anchor(cursor)):
        return _beside(noun, sign, anchor)
    if sign is None or cursor.peek().text not in ("", "at", "same"):
        return None
    return _beside(noun, sign, _BASE_OR_TODAY if (noun, sign) == ("week", 1) else BaseDay())


@reader
def _read_anchor(cursor: Cursor) -> Day | None:
    cursor.take("the")
    return read_day(cursor)


def _beside(noun: str, sign: int, anchor: Day) -> Parts:
    if noun == "week":
        return (WeekOf(Offset(Length(days=7 * sign), anchor)),)
    if noun == "weekend":
        return (WeekOf(WeekdayFrom(sign, _SATURDAY, anchor) if sign else anchor, Unit.WEEKEND),)
    if noun in words.WEEKDAYS:
        number = words.WEEKDAYS[noun]
        return (WeekdayFrom(sign, number, anchor),) if sign else (WeekOf(anchor), Weekday(number))
    day = Offset(Length(days=sign), anchor)
    return (day,) if noun == "day" else (day, words.DAY_PARTS[noun])


@reader
def read_holiday_break(cursor: Cursor) -> Parts | None:
    """As in "over Easter", "Christmas week" and "Labor Day weekend"."""
    lead = cursor.take("over", "over the")
    holiday = read_holiday(cursor)
    if holiday is None:
        return None
    if cursor.take("week"):
        return (WeekOf(holiday),)
    is_weekend = cursor.take("weekend")
    days = BREAKS.get(holiday.name)
    if days and (lead or is_weekend):
        return (Around(holiday, *days),)
    match HOLIDAYS[holiday.name]:
        case NthDay(_, (0,), _) if is_weekend:
            return (Around(holiday, 2, 0),)
    return (WeekOf(holiday, Unit.WEEKEND),) if is_weekend else None
