"""Seeded weeks to plan, and the rules that every plan must keep."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise

from sayso.domain.tasks import PRIORITIES
from tests.support.person import NOW

# Thursday to Wednesday, across the start of daylight saving.
DAYS = [NOW.replace(day=day, hour=9) for day in (8, 9, 12, 13, 14)]
PERIOD = {"start": "2035-03-08", "end": "2035-03-14"}
WORKING_DAY = timedelta(hours=8)
LENGTHS = (15, 20, 30, 45, 50, 60, 90, 120, 180)


@dataclass
class Week:
    meetings: list[dict] = field(default_factory=list)
    tasks: list[dict] = field(default_factory=list)

    @property
    def work(self):
        return sum(task["duration_minutes"] for task in self.tasks)

    def store(self, person):
        for meeting in self.meetings:
            person.post("/events/", **meeting)
        for task in self.tasks:
            person.post("/tasks/", **task)


def cut_week(random, idle=0.0, days=DAYS, lengths=LENGTHS):
    """Cut working days into meetings and pieces of tasks. Each task is due when, or soon after, its last piece ends."""
    week = Week()
    for morning in days:
        start, evening = morning, morning + WORKING_DAY
        while start < evening:
            minutes = min(random.choice(lengths), (evening - start) // timedelta(minutes=1))
            end = start + timedelta(minutes=minutes)
            if random.random() < 0.25:
                times = {"start_time": start.isoformat(), "end_time": end.isoformat()}
                week.meetings.append({"title": f"Meeting {len(week.meetings)}", **times})
            elif random.random() >= idle:
                if not week.tasks or random.random() < 0.7:
                    week.tasks.append({"title": f"Task {len(week.tasks)}", "duration_minutes": 0})
                task = (
                    random.choice(week.tasks[-3:]) if week.tasks[-1]["duration_minutes"] else week.tasks[-1]
                )
                task["duration_minutes"] += minutes
                task["due_date"] = random.choice(
                    [end, end.date(), end.date() + timedelta(days=1)]
                ).isoformat()
                task |= {"due_kind": "deadline", "priority": random.choice(PRIORITIES)}
            start = end
    random.shuffle(week.tasks)
    return week


def span(item):
    return tuple(
        datetime.fromisoformat(item[name]).astimezone(NOW.tzinfo) for name in ("start_time", "end_time")
    )


def minutes_of(blocks):
    return sum((end - start) // timedelta(minutes=1) for start, end in map(span, blocks))


def check_rules(blocks, meetings, tasks):
    """`blocks` are events, or a receipt's blocks, named as their tasks are."""
    for task in tasks:
        own = [block for block in blocks if block["title"] == task["title"]]
        assert minutes_of(own) <= task["duration_minutes"], task
        for start, end in map(span, own):
            due = task["due_date"]
            assert end.date().isoformat() <= due if len(due) == 10 else end <= datetime.fromisoformat(due), (
                task
            )
            assert start.weekday() < 5
            assert start.replace(hour=9, minute=0) <= start < end <= start.replace(hour=17, minute=0)
            assert end - start <= timedelta(hours=2)
    for (_, end), (start, _) in pairwise(sorted(map(span, blocks))):
        assert end <= start
    for start, end in map(span, blocks):
        assert not any(begins < end and start < ends for begins, ends in map(span, meetings))
