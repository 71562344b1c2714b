"""A message's time as it grows to the limit, in prose and in repeats that make a careless pattern backtrack."""

import statistics

from benchmarks.harness import Row, milliseconds
from sayso.domain.values import MAX_MESSAGE

TIMES_LONGER = 5
LEEWAY = 1.5
SHAPES = [  # an opening, what is repeated, and an ending
    ("note that ", "the pump is loud and ", "old"),
    ("email bo@example.com saying ", "see you there. ", "Bye"),
    ("add ", "figs, ", "and tea to the shopping list"),
    ("move the lunch to ", "friday ", "please"),
    ("delete ", "of delete ", "\nit"),
    ("delete ", "remove the date from ", "\nit"),
    ("when is the lunch", ".", "again"),
    ("it's at Pret", ".", "now"),
    ("note that ", "“", ""),
    ("note that ", "a", ""),
    ("", "ok", "then what"),
]


def measure(bench):
    with bench.serving() as (_, me):
        me.plan("note that the local model is loaded")
        pairs = [
            [planning(me, shape, length) for length in (MAX_MESSAGE // TIMES_LONGER, MAX_MESSAGE)]
            for shape in SHAPES
        ]
    growth, slowest = max(long / short for short, long in pairs), max(long for _, long in pairs)
    yield Row(
        f"`/plan` on a message {TIMES_LONGER} times as long, at the limit: the worst of {len(SHAPES)} kinds",
        f"at most {TIMES_LONGER * LEEWAY} times the time",
        f"{growth:.1f} times; the slowest takes {slowest / 1000:.1f} s",
        growth <= TIMES_LONGER * LEEWAY,
    )


def planning(me, shape, length):
    opening, unit, ending = shape
    repeats = (length - len(opening + ending)) // len(unit)
    # Each is a little shorter than the last, so that no cache answers it.
    messages = [opening + unit * (repeats - fewer) + ending for fewer in range(3)]
    return statistics.median(milliseconds(me.plan, message) for message in messages)
