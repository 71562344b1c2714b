"""Google's `reminders` and Sayso's. Google's by e-mail are left alone, and those that it cannot hold stay here."""

from typing import Any

from sayso.domain.reminders import Reminder

MOST_OVERRIDES = 5
MOST_MINUTES = 4 * 7 * 24 * 60
POPUP = "popup"


def read(field: dict[str, Any] | None) -> list[Reminder] | None:
    if not field or field.get("useDefault"):
        return None
    popups = (override for override in field.get("overrides") or () if override["method"] == POPUP)
    return [Reminder(minutes_before=minutes) for minutes in sorted({p.get("minutes", 0) for p in popups})]


def changes(reminders: list[Reminder] | None, field: dict[str, Any] | None) -> dict[str, Any]:
    """What to send to an event whose `reminders` are `field`. Of too many, the nearest to the start are sent."""
    present = read(field)
    if reminders is None:
        return {} if present is None else {"reminders": {"useDefault": True, "overrides": []}}
    others = [override for override in (field or {}).get("overrides") or () if override["method"] != POPUP]
    fitting = _fit(reminders)[: MOST_OVERRIDES - len(others)]
    if present == [Reminder(minutes_before=minutes) for minutes in fitting]:
        return {}
    popups = [{"method": POPUP, "minutes": minutes} for minutes in fitting]
    return {"reminders": {"useDefault": False, "overrides": [*others, *popups]}}


def differ(one: list[Reminder] | None, other: list[Reminder] | None) -> bool:
    """In what Google can hold of them."""
    return one != other if one is None or other is None else _fit(one) != _fit(other)


def _fit(reminders: list[Reminder]) -> list[int]:
    leads = {reminder.minutes_before for reminder in reminders}
    return sorted(lead for lead in leads if lead is not None and lead <= MOST_MINUTES)[:MOST_OVERRIDES]
