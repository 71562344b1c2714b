"""Named days. Where countries differ, the date is that of the United States."""

from sayso.when.grammar.parts import Date, Day, Holiday, Length, Month, NthDay, Offset
from sayso.when.grammar.words import table

EASTER = "easter"
"""The one holiday that the other parts cannot express."""


def _nth(nth: int, weekday: int, month: int) -> NthDay:
    return NthDay(nth, (weekday,), Month(month))


def _from(anchor: Day, days: int) -> Offset:
    return Offset(Length(days=days), anchor)


_THANKSGIVING = _nth(4, 3, 11)

HOLIDAYS: dict[str, Day] = table(
    (Date(1, 1), "new year day, new years day, new year, new years"),
    (_nth(3, 0, 1), "mlk day, martin luther king day"),
    (Date(14, 2), "valentine day, valentines day, valentines"),
    (_nth(3, 0, 2), "presidents day, president day, presidents ' day"),
    (Date(17, 3), "st patrick day, st patricks day, saint patrick day, saint patricks day"),
    (Date(1, 4), "april fools, april fools day, april fool day"),
    (_from(Holiday(EASTER), -47), "mardi gras, shrove tuesday, pancake day"),
    (_from(Holiday(EASTER), -46), "ash wednesday"),
    (_from(Holiday(EASTER), -7), "palm sunday"),
    (_from(Holiday(EASTER), -2), "good friday"),
    (Holiday(EASTER), "easter, easter sunday, easter day"),
    (_from(Holiday(EASTER), 1), "easter monday"),
    (Date(22, 4), "earth day"),
    (Date(1, 5), "may day"),
    (Date(5, 5), "cinco de mayo"),
    (_nth(2, 6, 5), "mother day, mothers day"),
    (_nth(-1, 0, 5), "memorial day"),
    (_nth(3, 6, 6), "father day, fathers day"),
    (Date(19, 6), "juneteenth"),
    (Date(1, 7), "canada day"),
    (Date(4, 7), "independence day"),
    (_nth(1, 0, 9), "labor day, labour day"),
    (_nth(2, 0, 10), "columbus day"),
    (Date(31, 10), "halloween"),
    (Date(11, 11), "veterans day, veteran day, remembrance day"),
    (_THANKSGIVING, "thanksgiving, thanksgiving day"),
    (_from(_THANKSGIVING, 1), "black friday"),
    (_from(_THANKSGIVING, 4), "cyber monday"),
    (Date(24, 12), "christmas eve"),
    (Date(25, 12), "christmas, christmas day"),
    (Date(26, 12), "boxing day"),
    (Date(31, 12), "new year eve, new years eve, nye"),
)

BREAKS = table(
    ((2, 1), "easter"),
    ((0, 3), "thanksgiving"),
    ((1, 1), "christmas"),
    ((1, 0), "new year, new years"),
)
"""How many days before and after a holiday "over" it takes in."""
