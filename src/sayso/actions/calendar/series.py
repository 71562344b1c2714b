"""What becomes of a repeat rule when its whole series moves."""

from datetime import datetime

from sayso import when
from sayso.domain.receipts import NeedsInput, Option, Question
from sayso.when import Clock, Moment, When
from sayso.when.clock import day_of
from sayso.when.display import WEEKDAY_NAMES

NO_LATER_CHANGE = "A repeat cannot change from a later day on. Cancel it from that day, and add a new one."


def moved_rule(clock: Clock, argument: str, said: When, rule: str, old: Moment, new: Moment) -> str:
    """`old` and `new` are its starts, in its own zone. `argument` is the one that gave the new start."""
    if said.shift or day_of(old) == day_of(new):
        return when.shift_rule(rule, old, new)
    if swaps := when.weekday_swaps(rule, day_of(new)):
        raise _which_day(clock, argument, swaps, new)
    return when.move_rule(rule, old, new)


def _which_day(clock: Clock, argument: str, swaps: dict[int | None, str], new: Moment) -> NeedsInput:
    name, since = WEEKDAY_NAMES[new.weekday()], clock.now if isinstance(new, datetime) else clock.today
    options = [
        Option(
            label=f"All of them: only on {name}" if gone is None else WEEKDAY_NAMES[gone],
            args={"recurrence": rule, argument: when.first_to_come(rule, new, since).isoformat()},
        )
        for gone, rule in swaps.items()
    ]
    question = f"It repeats on several days. Which of them moves to {name}?"
    return NeedsInput(Question(question=question, argument="recurrence", expects="choice", options=options))
