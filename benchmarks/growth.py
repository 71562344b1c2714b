"""A request's time, on an empty account and as records and conversation pile up."""

import statistics
from datetime import timedelta
from itertools import count

from benchmarks.harness import Bench, Row, milliseconds
from benchmarks.phrases import Phrases
from sayso.domain.events import Event
from sayso.domain.history import Interaction
from sayso.domain.receipts import Receipt
from sayso.domain.tasks import Task
from sayso.domain.values import new_id
from tests.support.person import NOW, statuses

PER_DAY = 8  # of tasks, and of events. More records are more years, so a day's plan stays as long
DAYS_AHEAD = 60


class Writer:
    """Says a reminder, an event and a note in turn, each of them new."""

    def __init__(self, me):
        self._me, self._phrases, self._numbers = me, Phrases(seed=1), count()

    def __call__(self, _):
        number, thing = next(self._numbers), self._phrases.thing()
        day = self._me.now + timedelta(days=number // 3 + 1)
        message = (
            f"remind me to order the {thing} tomorrow at 6pm",
            f"schedule a review of the {thing} on {day:%B %d %Y} at 8pm",
            f"note that the {thing} is in the shed",
        )[number % 3]
        reply = self._me.say(message)
        assert statuses(reply) == ["done"], reply["response"]


def measure(bench):
    with bench.serving() as (_, owner), bench.core() as core:
        write = Writer(owner.new_user())
        times = [milliseconds(write, number) for number in range(620)][20:]
        median, worst = statistics.median(times), statistics.quantiles(times, n=100)[98]
        measured = f"median {median:.0f} ms, p99 {worst:.0f} ms"
        yield Row("`/query` that writes", "median 40 ms, p99 150 ms", measured, median <= 40 and worst <= 150)

        base = owner.new_user()
        add_records(core, base, 10_000)
        bench.settle()
        for work, records, turns in (
            ("from 10,000 to 100,000 records", 100_000, 0),
            ("at 5,000 turns", 10_000, 5000),
        ):
            with (
                Bench(bench.postgres) as other,
                other.serving() as (_, grown_owner),
                other.core() as grown_core,
            ):
                grown = grown_owner.new_user()
                add_records(grown_core, grown, records)
                add_turns(grown_core, grown, turns)
                other.settle()
                base.now = grown.now = NOW + timedelta(
                    days=30 * bool(turns)
                )  # so that no new event is in the way
                pairs = [side_by_side(kind(base), kind(grown)) for kind in (Writer, planning, checking)]
            yield Row(
                f"A write, a day's plan, a conflict check: {work}",
                "at most twice the time",
                ", ".join(f"{old:.0f} → {new:.0f} ms" for old, new in pairs),
                all(new <= 2 * old for old, new in pairs),
            )


def side_by_side(one, other):
    """Their medians, taken in turns, so that whatever else the machine does slows both alike."""
    times = [(milliseconds(one, number), milliseconds(other, number)) for number in range(66)][6:]
    return [statistics.median(side) for side in zip(*times, strict=True)]


def planning(me):
    return lambda _: ask(me, "what's my plan for friday", "daily_plan")


def checking(me):
    return lambda _: ask(me, "do I have any conflicts on friday at 10am", "check_conflicts")


def ask(me, message, action):
    assert [receipt["action"] for receipt in me.say(message)["tool_calls"]] == [action]


def add_records(core, me, records):
    """Half are tasks and half events. One past task in fifty was never done."""
    phrases, zone = Phrases(seed=2), str(NOW.tzinfo)
    for first in range(0, records // 2, 1000):
        with core.store.writing(me.user_id) as data:
            for number in range(first, first + 1000):
                day, slot = divmod(number, PER_DAY)
                at = NOW.replace(hour=8 + slot) + timedelta(days=DAYS_AHEAD - day)
                status = "done" if at < NOW and number % 50 else "pending"
                data.tasks.put(Task(title=phrases.errand(), due_date=at.date(), status=status, timezone=zone))
                end = at + timedelta(minutes=45)
                data.events.put(Event(title=phrases.errand(), start_time=at, end_time=end, timezone=zone))


def add_turns(core, me, turns):
    phrases = Phrases(seed=3)
    with core.store.writing(me.user_id) as data:
        for _ in range(turns):
            said = phrases.errand()
            receipt = Receipt(
                action="create_task",
                args={"title": said},
                status="done",
                workflow_id=new_id(),
                step_id="step1",
                session_id=me.session_id,
            )
            data.receipts.put(receipt)
            data.history.put(
                Interaction(
                    session_id=me.session_id,
                    message=f"remind me to {said}",
                    response=f"Added task “{said}”",
                    agent_used="on_device_planner",
                    receipt_ids=[receipt.id],
                    latency_ms=20,
                    sent_at=NOW,
                )
            )
