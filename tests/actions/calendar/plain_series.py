"""A series as a plain list of occurrences, at most one a day, each edited by hand."""

from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

DAY = timedelta(days=1)
HORIZON = timedelta(days=130)


def utc(moment, zone=UTC):
    timed = moment if isinstance(moment, datetime) else datetime.combine(moment, time(), zone)
    return timed.astimezone(UTC)


def days_of(rule, first):
    start = datetime.combine(first, time())
    return [
        moment.date() for moment in rrulestr(rule, dtstart=start).between(start, start + HORIZON, inc=True)
    ]


@dataclass
class Occurrence:
    """Its `day` is the one that the rule gave it. What is None is as the series has it."""

    day: date
    start: datetime | date | None = None
    length: timedelta | None = None
    title: str | None = None
    cancelled: bool = False
    paused: bool = False
    by_rule: bool = True

    @property
    def is_changed(self):
        return bool(self.start or self.length or self.title)

    @property
    def is_live(self):
        return not (self.cancelled or self.paused)


@dataclass
class Series:
    """With no `hour`, of whole days."""

    title: str
    rule: str
    zone: ZoneInfo
    hour: time | None
    length: timedelta
    occurrences: list[Occurrence]
    pauses: list[tuple[datetime, datetime]] = field(default_factory=list)

    def slot(self, one):
        return one.day if self.hour is None else datetime.combine(one.day, self.hour, self.zone)

    def start(self, one):
        return one.start or self.slot(one)

    def end(self, one):
        start = self.start(one)
        if self.hour is None:
            return start + (one.length or self.length) - DAY
        return utc(start) + one.length if one.length else utc(start).astimezone(self.zone) + self.length

    def day_of(self, one):
        return one.start.astimezone(self.zone).date() if one.start and self.hour else one.start or one.day

    def rows(self):
        live = (one for one in self.occurrences if one.is_live)
        return [(utc(self.start(one)), utc(self.end(one)), one.title or self.title) for one in live]

    def split_off(self, is_earlier):
        """Gives up the earlier occurrences, as a series of their own."""
        earlier = [one for one in self.occurrences if is_earlier(one)]
        self.occurrences = [one for one in self.occurrences if one not in earlier]
        return replace(self, occurrences=earlier)

    def shift_days(self, days):
        for one in self.occurrences:
            one.day += days

    def take_rule(self, rule, first):
        """An exception stays on its day. A changed occurrence stays even if the rule leaves that day."""
        days = days_of(rule, first)
        exceptions = [one for one in self.occurrences if one.is_changed or one.cancelled or not one.by_rule]
        staying = {one.day: one for one in exceptions if one.day in days and one.by_rule}
        staying |= {one.day: one for one in exceptions if not (one.by_rule or one.cancelled)}
        for one in exceptions:
            if one not in staying.values() and not one.cancelled:
                one.day = one.day if self.day_of(one) in staying else self.day_of(one)
                staying[one.day] = one
        for one in staying.values():
            one.by_rule = one.day in days
        by_day = {day: Occurrence(day) for day in days} | staying
        self.rule, self.occurrences = rule, [by_day[day] for day in sorted(by_day)]

    def apply_pauses(self):
        for one in self.occurrences:
            start = utc(self.start(one))
            one.paused = not one.cancelled and any(first <= start < end for first, end in self.pauses)

    def forget_idle_pauses(self):
        starts = [utc(self.start(one)) for one in self.occurrences if one.paused]
        self.pauses = [(first, end) for first, end in self.pauses if any(first <= at < end for at in starts)]
