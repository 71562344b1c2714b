"""How much of the work `plan_time` places on weeks that are known to fit, and how long it takes."""

from datetime import timedelta
from random import Random

from benchmarks.harness import Row, median_of
from tests.support.seeded_weeks import DAYS, PERIOD, check_rules, cut_week, minutes_of

WEEKS = 20
LEAST_PLACED = 0.95
TASKS = 200
MOST_MILLISECONDS = 1000


def measure(bench):
    with bench.serving() as (_, owner):
        shares = [share_placed(owner.new_user(), cut_week(Random(seed))) for seed in range(WEEKS)]
        yield Row(
            f"`plan_time` on {WEEKS} weeks, each cut from a schedule with no minute free: the work placed",
            f"at least {LEAST_PLACED:.0%}",
            f"{sum(shares) / WEEKS:.1%}; {min(shares):.1%} in the worst week",
            min(shares) >= LEAST_PLACED,
        )
        for work, taken in time_planning(owner.new_user()).items():
            yield Row(
                f"`plan_time`, {TASKS} tasks: {work}",
                "under 1 s",
                f"{taken:.0f} ms",
                taken < MOST_MILLISECONDS,
            )


def share_placed(me, week):
    week.store(me)
    blocks = me.do("plan_time", **PERIOD)["args"]["blocks"]
    check_rules(blocks, week.meetings, week.tasks)
    return minutes_of(blocks) / week.work


def time_planning(me):
    """Over as many full days as hold the tasks, so that each one needs a block."""
    days = [day + timedelta(weeks=number) for number in range(6) for day in DAYS]
    month = cut_week(Random(0), days=days, lengths=(15, 30, 45, 60))
    month.tasks = sorted(month.tasks, key=lambda task: task["due_date"])[:TASKS]
    assert len(month.tasks) == TASKS
    month.store(me)

    def plan(_=None):
        return me.do("plan_time", start=PERIOD["start"], end=month.tasks[-1]["due_date"][:10])

    first = median_of(plan, times=5, warm_up=1)
    me.post(f"/receipts/{plan()['id']}/approve")
    urgent = {"due_date": PERIOD["start"], "duration_minutes": 240, "priority": "critical"}
    me.post("/tasks/", title="Emergency", **urgent)
    return {"a first plan": first, "again, to fit in an urgent task": median_of(plan, times=5, warm_up=1)}
