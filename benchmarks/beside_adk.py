"""Everyday requests, by Sayso and by the usual ADK chain, on one stand-in for Gemini that takes 500 ms a call."""

import statistics
import time
from contextlib import closing
from dataclasses import dataclass

from benchmarks.everyday import REQUESTS
from benchmarks.harness import Row, milliseconds
from tests.support.models import Gemini

DELAY = 0.5


class SlowGemini(Gemini):
    """Makes the right calls when it is offered tools, and answers in words otherwise, or once it has their results."""

    calls = None

    def answer(self, seen):
        time.sleep(DELAY)
        has_results = any("functionResponse" in part for part in seen.json["contents"][-1]["parts"])
        return self.response(
            self.calls if self.calls and seen.json.get("tools") and not has_results else "Fine."
        )


@dataclass
class Cost:
    median: float
    calls: int
    kilobytes: float

    def __str__(self):
        return f"{self.calls} calls, median {self.median:.0f} ms, {self.kilobytes:.1f} kB a request"


def cost_of(say, gemini):
    gemini.calls = None
    say("how are you?")
    gemini.seen.clear()
    times = []
    for message, gemini.calls in REQUESTS.items():
        times.append(milliseconds(say, message))
    sent = sum(len(seen.body) for seen in gemini.seen)
    return Cost(statistics.median(times), len(gemini.seen), sent / 1000 / len(REQUESTS))


def measure(bench):
    from benchmarks.usual_chain import UsualChain

    with SlowGemini() as gemini:
        with closing(UsualChain(gemini.url)) as chain:
            usual = cost_of(chain.say, gemini)
        yield Row(f"{len(REQUESTS)} everyday requests, the usual ADK chain", "", str(usual), met=True)
        for planner, factor in (("auto", 10), ("model", 3.5)):
            with bench.serving(SAYSO_MODEL="", SAYSO_PLANNER=planner, **gemini.settings()) as (_, owner):
                me = owner.new_user()
                cost = cost_of(me.say, gemini)
                assert {receipt["status"] for receipt in me.items("/receipts/")} >= {"done"}
            faster, share = usual.median / cost.median, cost.calls / usual.calls
            yield Row(
                f"The same by Sayso, `SAYSO_PLANNER={planner}`",
                f"25% of its calls; {factor} times faster",
                f"{cost}: {share:.0%} of its calls, {faster:.1f} times faster",
                share <= 0.25 and faster >= factor,
            )
