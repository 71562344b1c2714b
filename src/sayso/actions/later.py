"""The actions that have Sayso do something later, by itself: snoozes, routines and price watches."""

import re
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Annotated
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, StringConstraints

from sayso import when
from sayso.actions import targets
from sayso.actions.action import Context, Outcome, Wording, action
from sayso.actions.arguments import Arguments, Ask, IsTime, NotForModels, Target, Time, TimeWords
from sayso.actions.descriptions import Description
from sayso.actions.display import listing
from sayso.actions.times import ask_time, read_rule, read_time, refuse_past
from sayso.connectors import shop
from sayso.domain import calculator
from sayso.domain.errors import InvalidInput, NotFound
from sayso.domain.events import Event
from sayso.domain.moments import later
from sayso.domain.notes import clipped
from sayso.domain.receipts import NeedsInput, Option, Question
from sayso.domain.record import Change
from sayso.domain.routines import Routine, Watch
from sayso.domain.tasks import Task
from sayso.domain.values import Line, Storable, short
from sayso.domain.words import stems

SNOOZE = timedelta(minutes=10)
MOST_WATCHES = 200
ABOUT_ANY = stems("alert stop sending daily weekly")
# A dollar is whichever dollar the shop uses.
CURRENCIES = {
    "USD CAD AUD NZD SGD HKD MXN": r"\$|dollars?|bucks|usd",
    "EUR": r"€|euros?|eur",
    "GBP": r"£|pounds?|quid|gbp",
}

Url = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000), Storable]
Amount = Annotated[
    Line, BeforeValidator(lambda value: str(value) if isinstance(value, int | float) else value)
]


class Snooze(Arguments):
    until: Time = None
    task_id: Annotated[Target | None, NotForModels()] = None


class CreateRoutine(Arguments):
    request: Annotated[Line, Ask("What should I do each time?")]
    schedule: Annotated[TimeWords, IsTime(), Ask("How often, and at what time?")]


class DeleteRoutine(Arguments):
    routine_id: Target = "routine"


class WatchPrice(Arguments):
    url: Annotated[Url, Ask("What is the address of the product's page?")]
    below: Amount | None = None


@action("tasks", "local", Wording("Snoozed", "Snooze"))
def snooze(ctx: Context, args: Snooze) -> Outcome:
    """Repeat the last reminder later."""
    clock, old = ctx.clock, _to_snooze(ctx, args.task_id)
    said = read_time(clock, "until", args.until) if args.until else when.When()
    wait = said.duration or said.shift or SNOOZE
    until = (said.usual or said.start) if said.start and not said.duration else later(clock.now, wait)
    if not isinstance(until, datetime):
        until = datetime.combine(until, ctx.request.user.profile.morning, clock.zone)
    refuse_past(clock, "until", args.until or "", until)
    new = old.changed(snoozed_until=until)
    return Outcome(
        f"“{new.title}” until {when.show(until, clock)} [{short(new.id)}]",
        new.as_json(),
        {"task_id": new.id, "until": until},
        changes=[Change.replacing(old, new)],
        mentions=[new.mention()],
    )


@action("tasks", "local", Wording("Added routine", "Add routine"))
def create_routine(ctx: Context, args: CreateRoutine) -> Outcome:
    """Run an English request, such as "show my plan", on a schedule."""
    clock = ctx.clock
    said = read_time(clock, "schedule", args.schedule)
    if not (said.recurrence and said.start):
        raise ask_time("schedule", "How often should that be? For instance, every weekday at 7.")
    start = said.usual or said.start
    zone = said.zone or clock.zone
    if not isinstance(start, datetime):
        start = datetime.combine(start, ctx.request.user.profile.morning, zone)
    start = start.astimezone(zone)
    steps = ctx.services.plan_alone(ctx, args.request)
    if not steps or any(step.doubt or step.action == "create_routine" for step in steps):
        question = f"I could not do “{args.request}” by myself. What should I do each time?"
        raise NeedsInput(Question(question=question, argument="request"))
    routine = Routine(
        title=args.request,
        recurrence=read_rule(clock, said.recurrence, start),
        series_start=start,
        timezone=zone.key,
        steps=[step.model_dump(mode="json", exclude_defaults=True) for step in steps],
    )
    return Outcome(described(ctx, routine), routine.as_json(), changes=[Change.adding(routine)])


@action("lookup", "local", Wording("Watching", "Watch"))
def watch_price(ctx: Context, args: WatchPrice) -> Outcome:
    """Report when a product page's price drops."""
    url = args.url if "://" in args.url else f"https://{args.url}"
    try:
        address = urlsplit(url)
    except ValueError:
        raise InvalidInput(f"“{args.url}” is not a web address.") from None
    shop.check_address(url, ctx.services.settings.watch_hosts)
    if len(ctx.data.watches.resembling([])) >= MOST_WATCHES:
        raise InvalidInput(f"At most {MOST_WATCHES} prices can be watched at once.")
    below, currency = _price(args.below) if args.below else (None, None)
    watch = Watch(
        title=clipped(f"{address.hostname}{address.path}", 100), url=url, below=below, currency=currency
    )
    return Outcome(described(ctx, watch), watch.as_json(), {"url": url}, changes=[Change.adding(watch)])


@action("tasks", "read")
def list_routines(ctx: Context, args: Arguments) -> Outcome:
    """Show routines and price watches."""
    found = everything(ctx)
    return Outcome(
        listing("Routines and watches:", [described(ctx, one) for one in found])
        if found
        else "No routines or watches.",
        {"items": [{"kind": one.kind, **one.as_json()} for one in found]},
    )


@action("tasks", "local", Wording("Stopped", "Stop"))
def delete_routine(ctx: Context, args: DeleteRoutine) -> Outcome:
    """Stop a routine or a price watch."""
    stored = everything(ctx)
    wanted = stems(args.routine_id) - ABOUT_ANY if args.given("routine_id") else set()
    fitting = [one for one in stored if short(one.id) in args.routine_id]
    fitting = fitting or [one for one in stored if wanted <= stems(f"{one.searchable} {_sort_of(one)}")]
    if not fitting:
        raise NotFound(f"Not found: no routine or watch matches “{args.routine_id}”.")
    if len(fitting) > 1:
        options = [Option(label=described(ctx, one), args={"routine_id": one.id}) for one in fitting]
        raise NeedsInput(
            Question(question="Which one?", argument="routine_id", expects="choice", options=options)
        )
    (one,) = fitting
    return Outcome(described(ctx, one), one.as_json(), {"routine_id": one.id}, changes=[Change.removing(one)])


def _sort_of(one: Routine | Watch) -> str:
    """What else it may be called: "the price watch", "my evening routine"."""
    if isinstance(one, Watch):
        return "price watch tracking"
    assert isinstance(one.series_start, datetime)
    is_early = one.series_start.astimezone(ZoneInfo(one.timezone)).hour < 12
    return f"routine {'morning' if is_early else 'evening'}"


def _to_snooze(ctx: Context, named: str | None) -> Task | Event:
    if named and (event := ctx.data.events.get(named)):
        return event
    if named and Description.literal(named).words:
        task: Task = targets.one(ctx, "task", named).record
        return task
    reminder = ctx.data.notifications.latest_reminder()
    record = reminder and reminder.about and ctx.data.records(reminder.about.kind).get(reminder.about.id)
    if isinstance(record, Event) or (isinstance(record, Task) and record.is_open):
        return record
    raise NotFound("Not found: there is no reminder to snooze.")


def _price(words: str) -> tuple[Decimal, str | None]:
    currency = next(
        (codes for codes, signs in CURRENCIES.items() if re.search(signs, words, re.IGNORECASE)), None
    )
    number = re.sub(
        "|".join([*CURRENCIES.values(), "below|under|less than"]), " ", words, flags=re.IGNORECASE
    )
    try:
        amount, _ = calculator.calculate(re.sub(r"(?<=\d),(?=\d\d?\b)", ".", number))
    except InvalidInput:
        amount = Decimal(0)
    if amount <= 0:
        raise NeedsInput(Question(question=f"“{words}” is not a price. Below what amount?", argument="below"))
    return Decimal(f"{amount:f}"), currency


def everything(ctx: Context) -> list[Routine | Watch]:
    return [*ctx.data.routines.resembling([]), *ctx.data.watches.resembling([])]


def described(ctx: Context, one: Routine | Watch) -> str:
    if isinstance(one, Routine):
        assert isinstance(one.series_start, datetime)
        there = ctx.request.user.profile.clock(ctx.clock.now, one.timezone)
        zone = "" if one.timezone == ctx.clock.zone.key else f", {one.timezone} time"
        actions = ", ".join(step["action"].replace("_", " ") for step in one.steps)
        details = [
            actions,
            f"{when.describe_rule(one.recurrence, there)} at {when.show_time(one.series_start, there)}{zone}",
        ]
    else:
        memory = alarm.memory if (alarm := ctx.data.alarms.get(one.id)) else {}
        seen = memory.get("error") or (
            f"last seen at {memory['price']}" if "price" in memory else "checked hourly"
        )
        details = ["for any drop" if one.below is None else f"for a price below {one.below}", seen]
    return f"{' · '.join([f'“{one.title}”', *details])} [{short(one.id)}]"
