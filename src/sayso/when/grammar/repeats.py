"""Readers of repeats. They give how often; the days and times around them give when."""

from sayso.when.grammar import words
from sayso.when.grammar.cursor import Cursor, reader
from sayso.when.grammar.parts import Count, Parts, Repeat, Unit, Weekday
from sayso.when.grammar.tokens import Kind
from sayso.when.repeats.rule import Frequency

_PERIODS = {
    Unit.HOUR: (Frequency.HOURLY, 1),
    Unit.DAY: (Frequency.DAILY, 1),
    Unit.WEEK: (Frequency.WEEKLY, 1),
    Unit.FORTNIGHT: (Frequency.WEEKLY, 2),
    Unit.MONTH: (Frequency.MONTHLY, 1),
    Unit.QUARTER: (Frequency.MONTHLY, 3),
    Unit.YEAR: (Frequency.YEARLY, 1),
}
_WORKDAYS = tuple(map(Weekday, words.WORKING_WEEK))
_WEEKEND = (Weekday(5), Weekday(6))
_DAY_SETS = words.table(
    (_WORKDAYS, "weekday, week day, workday, work day, working day, business day"), (_WEEKEND, "weekend")
)
_PLURALS: dict[str, Parts] = {
    **{name: (Repeat(), Weekday(number)) for name, number in words.PLURAL_WEEKDAYS.items()},
    **{f"{name}s": (Repeat(), *days) for name, days in _DAY_SETS.items()},
    **{f"{name}s": (Repeat(), part) for name, part in words.DAY_PARTS.items()},
    "nightly": (Repeat(Frequency.DAILY), words.NIGHT),
    "weeknights": (Repeat(), *_WORKDAYS, words.NIGHT),
    "weekday": (Repeat(), *_WORKDAYS),
    "mwf": (Repeat(), Weekday(0), Weekday(2), Weekday(4)),
}


@reader
def read_repeat(cursor: Cursor) -> Parts | None:
    if repeat := cursor.look_up(words.REPEATS):
        return (repeat,)
    return cursor.look_up(_PLURALS) or _read_every(cursor) or _read_times_per(cursor)


@reader
def _read_every(cursor: Cursor) -> Parts | None:
    lead = cursor.take("every", "every single", "alternate", "alternating")
    if lead is None:
        return None
    if periodic := _read_period(cursor, 1 if lead.startswith("every") else 2):
        return (periodic,)
    interval = 2 if cursor.take("other") or not lead.startswith("every") else 1
    if days := cursor.look_up(_DAY_SETS):
        return None if interval > 1 and days is _WORKDAYS else (Repeat(None, interval), *days)
    counts_something = cursor.peek().kind is Kind.NUMBER and cursor.peek(1).text not in words.MONTHS
    return None if counts_something else (Repeat(None, interval),)


@reader
def _read_period(cursor: Cursor, interval: int) -> Repeat | None:
    """The "2 weeks" of "every 2 weeks"."""
    is_ordinal = cursor.peek().kind is Kind.ORDINAL
    if token := cursor.token(Kind.NUMBER, Kind.ORDINAL):
        interval = token.value
    elif cursor.take("other", "couple of", "couple"):
        interval = 2
    unit = None if cursor.peek().text == "night" else cursor.look_up(words.UNITS)
    if unit is Unit.MINUTE and interval % 60 == 0:
        unit, interval = Unit.HOUR, interval // 60
    elif unit is Unit.MINUTE:
        return Repeat(Frequency.DAILY, times=-(-24 * 60 // interval))
    if unit is None or unit not in _PERIODS or not interval or (is_ordinal and cursor.peek().text == "of"):
        return None
    frequency, size = _PERIODS[unit]
    return Repeat(frequency, interval * size)


@reader
def _read_times_per(cursor: Cursor) -> Parts | None:
    """As in "once a week", "twice daily" and "10 times"."""
    times = cursor.look_up({"once": 1, "twice": 2})
    if times is None:
        times = cursor.number(1, 999_999)
        if times is None or not cursor.take("times", "x", "occurrences", "sessions"):
            return None
    start = cursor.at
    repeat = _read_period(cursor, 1) if cursor.take("a", "an", "per", "every") else None
    if repeat := repeat or cursor.look_up(words.REPEATS):
        return (repeat._replace(times=times),)
    cursor.at = start
    return (Count(times),)
