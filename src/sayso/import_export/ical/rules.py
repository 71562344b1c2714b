"""A file's repeat rules: kept as a rule where Sayso can follow them, and otherwise spelled out."""

import re
from contextlib import suppress
from datetime import datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from sayso import when
from sayso.domain.moments import DAY, instant
from sayso.import_export.field_limits import quoted
from sayso.import_export.ical.components import Component
from sayso.when import BadRule, Moment
from sayso.when.repeats.edit import check_standard_rule

MAX_SPELLED_OUT = 2_500
MAX_WALKED = 100_000  # dateutil cannot skip to a day, and passes every moment before it
STEPS = 4
FURTHEST = 100 * 366 * DAY
DAY_PARTS = ("BYMONTH", "BYMONTHDAY", "BYYEARDAY")
UNTIL_IN_UTC = re.compile(r"(?<=UNTIL=)[12][0-9]{7}T[0-9]{6}Z")
TIMES_OF_DAY = re.compile(r"BY(HOUR|MINUTE|SECOND)=[^;]*")


def rules_of(component: Component, name: str) -> list[str]:
    """Each once, without the parts that say nothing."""
    rules = (
        ";".join(part for part in "".join(found.value.upper().split()).split(";") if _is_significant(part))
        for found in component.all(name)
    )
    return list(dict.fromkeys(filter(None, rules)))


def _is_significant(part: str) -> bool:
    return bool(part) and not part.startswith(("X-", "COUNT=-")) and part != "RSCALE=GREGORIAN"


def normalize_supported_rule(rule: str, start: Moment) -> str | None:
    """The rule in normal form, if Sayso's own expansion gives just what RFC 5545 does."""
    if isinstance(start, datetime) and not isinstance(start.tzinfo, ZoneInfo):
        return None
    try:
        # RFC 5545 has times of day ignored in a series of whole days.
        return check_standard_rule(rule if isinstance(start, datetime) else TIMES_OF_DAY.sub("", rule), start)
    except BadRule:
        return None


def convert_until_to_date(rule: str, zone: tzinfo) -> str:
    """Outlook names the last of a series of whole days by its midnight in UTC, which may be the day before."""
    if found := UNTIL_IN_UTC.search(rule):
        with suppress(ValueError):
            if (local := datetime.fromisoformat(found[0]).astimezone(zone)).time() == time.min:
                return rule.replace(found[0], f"{local:%Y%m%d}")
    return rule


def find_resume_point(first: list[Moment], now: datetime) -> Moment | None:
    """Where to spell out more of a long series that begins with `first`, so that it has moments to come.

    It advances in steps, so that the same text seldom reads differently from one import to the next.
    """
    span = max(instant(first[-1]) - instant(first[0]), DAY)
    step = max(span.days // STEPS, 1) * DAY
    steps = (now - instant(first[0])) // step
    is_in_reach = steps * step / span * MAX_SPELLED_OUT <= MAX_WALKED
    return first[0] + steps * step if steps > 0 and is_in_reach else None


def expand_rules(rules: list[str], start: Moment, since: Moment | None = None) -> tuple[list[Moment], bool]:
    """The rules' first moments from `since` on, and whether those are all that there are."""
    import icalendar
    import recurring_ical_events

    event = icalendar.Event()
    event.add("DTSTART", start)
    calendar = icalendar.Calendar()
    calendar.add_component(event)
    found: list[Moment] = []
    reach = timedelta(days=1)
    try:
        for rule in filter(lambda rule: _can_fall(rule, start), rules):
            event.add("RRULE", icalendar.vRecur.from_ical(rule))
        query = recurring_ical_events.of(calendar)
        while len(found) <= MAX_SPELLED_OUT and reach < 4 * FURTHEST:
            inside = query.between(since or start, (since or start) + min(reach, FURTHEST))
            found, reach = [occurrence["DTSTART"].dt for occurrence in inside], reach * 4
    except (ValueError, TypeError, KeyError):
        raise BadRule(f"its repeat rule {quoted(' '.join(rules))} cannot be followed") from None
    ends = all("COUNT=" in rule or "UNTIL=" in rule for rule in rules)
    return sorted(found, key=instant)[:MAX_SPELLED_OUT], ends and len(found) <= MAX_SPELLED_OUT


def _can_fall(rule: str, start: Moment) -> bool:
    """dateutil searches until the year 9999 for a day that never comes, so such rules are kept from it."""
    parts = dict(part.partition("=")[::2] for part in rule.split(";"))
    within_days = parts.get("FREQ") in ("MINUTELY", "HOURLY")
    never_advances = int(parts.get("INTERVAL", 1)) < 1 or (within_days and "BYSETPOS" in parts)
    if parts.get("FREQ") == "SECONDLY" or never_advances:
        raise ValueError(rule)
    days = ";".join(["FREQ=DAILY", *(f"{name}={parts[name]}" for name in DAY_PARTS if name in parts)])
    return next(when.occurrences(days, start), None) is not None
