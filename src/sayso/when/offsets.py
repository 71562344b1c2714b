"""Words that count a time from something else: "an hour before", "right after", "the morning of"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from sayso.when.grammar.parts import Amount
from sayso.when.grammar.scan import scan

_SIDE = re.compile(
    r"\b(?:(?P<before>before(?:hand)?|b4|prior(?: to)?|ahead(?: of(?: time)?)?|in advance(?: of)?|early)"
    r"|(?P<after>after(?:wards?)?)|of)(?![\w'’-])",
    re.IGNORECASE,
)
_NEXT_TO = re.compile(r"\b(?:right|just|straight|directly|immediately)\s+$", re.IGNORECASE)
_A_DAY = re.compile(
    r"\b(?:on\s+)?the\s+(?:(?P<unit>day|week)|(?P<part>morning|afternoon|evening|night))\s+$", re.IGNORECASE
)
_WORD = re.compile(r"(?<!\S)(?!(?:for|in|at|by)\b)\S+", re.IGNORECASE)
_LONGEST_GAP = 40  # characters, as in "an hour and three quarters"


@dataclass(frozen=True)
class Offset:
    start: int
    end: int
    sign: int
    """-1 for before, 1 for after, and 0 for the same day."""
    gap: timedelta | None = timedelta()
    """None when it counts in days, and so gives no hour."""
    days: str = ""
    day_part: str = ""
    is_bare: bool = False
    """A lone "before" or "after", which need not be about a time at all."""

    def day_from(self, day: date) -> str:
        """Words for the day that it comes to, which know of months and working days."""
        counted = f"{self.days} {'before' if self.sign < 0 else 'after'}" if self.sign else "on"
        return f"{counted} {day.isoformat()} {self.day_part}".strip()


def offsets(text: str) -> Iterator[Offset]:
    for side in _SIDE.finditer(text):
        if offset := _ending_at(text, side):
            yield offset


def _ending_at(text: str, side: re.Match[str]) -> Offset | None:
    sign = -1 if side["before"] else 1 if side["after"] else 0
    reach = (max(side.start() - _LONGEST_GAP, 0), side.start())
    if day := _A_DAY.search(text, *reach):
        is_week_of = not sign and (day["unit"] or "").lower() == "week"
        days = f"a {day['unit'] or 'day'}"
        return None if is_week_of else Offset(day.start(), side.end(), sign, None, days, day["part"] or "")
    if not sign:
        return None
    for word in _WORD.finditer(text, *reach):
        said = text[word.start() : side.start()].strip()
        match [part for piece in scan(said) for part in piece.parts]:
            case [Amount(length)] if length.spans_days:
                return Offset(word.start(), side.end(), sign, None, said)
            case [Amount(length)]:
                return Offset(word.start(), side.end(), sign, timedelta(seconds=length.seconds))
    if next_to := _NEXT_TO.search(text, *reach):
        return Offset(next_to.start(), side.end(), sign)
    is_preposition = side[0].lower() in ("before", "after")
    return Offset(side.start(), side.end(), sign, is_bare=True) if is_preposition else None
