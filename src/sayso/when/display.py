"""Times as receipts show them, the same on every platform and in every locale."""

from datetime import date, datetime, timedelta

from sayso.when.clock import Clock, Moment, day_of

WEEKDAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def show(moment: Moment, clock: Clock) -> str:
    """Such as "Wed, Mar 10, 6:00 PM", with the year only when it is not this one."""
    day = day_of(clock.local(moment))
    weekday = WEEKDAY_NAMES[day.weekday()][:3] + ("" if clock.day_first else ",")
    text = f"{weekday} {show_date(day, day_first=clock.day_first, year=day.year != clock.today.year)}"
    return f"{text}, {show_time(moment, clock)}" if isinstance(moment, datetime) else text


def show_date(day: date, *, day_first: bool, year: bool) -> str:
    month = MONTH_NAMES[day.month - 1][:3]
    if day_first:
        return f"{day.day} {month} {day.year}" if year else f"{day.day} {month}"
    return f"{month} {day.day}, {day.year}" if year else f"{month} {day.day}"


def show_time(moment: datetime, clock: Clock) -> str:
    local = moment.astimezone(clock.zone)
    return show_hour(local.hour, local.minute, hour24=clock.hour24)


def show_hour(hour: int, minute: int, *, hour24: bool) -> str:
    if hour24:
        return f"{hour:02}:{minute:02}"
    return f"{hour % 12 or 12}:{minute:02} {'AM' if hour < 12 else 'PM'}"


def show_span(start: Moment, end: Moment, clock: Clock) -> str:
    """Such as "Mon, Mar 15, 2:00 PM to 3:00 PM", with a dash. A bare `end` is the last day."""
    first, last = show(start, clock), show(end, clock)
    if first == last:
        return first
    same_day = day_of(clock.local(start)) == day_of(clock.local(end))
    if same_day and isinstance(end, datetime):
        last = show_time(end, clock)
    return f"{first} – {last}"


def show_duration(length: timedelta) -> str:
    """Such as "1 h 30 min". The sign is left to the caller's wording."""
    seconds = round(abs(length).total_seconds())
    if 0 < seconds < 60:
        return f"{seconds} s"
    hours, minutes = divmod(seconds // 60, 60)
    days, hours = divmod(hours, 24)
    amounts = ((days, "day" if days == 1 else "days"), (hours, "h"), (minutes, "min"))
    return " ".join(f"{amount} {unit}" for amount, unit in amounts if amount) or "0 min"


def show_ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
