"""Cut work into blocks, and put each as early as it can go."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sayso.domain.moments import DAWN_OF_TIME, Window
from sayso.domain.tasks import Priority

LONGEST_BLOCK = timedelta(hours=2)
SHORT_BLOCK = timedelta(minutes=30)
# Blocks this short are cut only for work that would not fit otherwise.
SHORTEST_BLOCK = timedelta(minutes=15)
NO_TIME = timedelta()

Layout = dict[str, list[Window]]
"""Each task's blocks, by its id."""


@dataclass(frozen=True)
class Job:
    """The work on one task that is to be placed."""

    task_id: str
    length: timedelta
    priority: Priority
    earliest: datetime
    deadline: datetime
    chain: str
    """Jobs of one chain are done one after another."""
    held: Sequence[Window] = ()
    """Its blocks from an earlier plan."""
    waits_for_event: bool = False
    """Whether an event sets `earliest`, and not an earlier job of its chain."""

    @property
    def span(self) -> Window:
        return Window(self.earliest, self.deadline)


def lay_out(
    jobs: Sequence[Job], shares: Mapping[str, timedelta], free: Sequence[Window], kept: Layout
) -> Layout:
    """Give each job in turn its share of time, or what is left. Its `kept` blocks count, if they are in order."""
    gaps = subtract(free, (block for blocks in kept.values() for block in blocks))
    layout: Layout = {}
    chain_ends: dict[str, datetime] = {}
    for job in jobs:
        span = Window(max(job.earliest, chain_ends.get(job.chain, DAWN_OF_TIME)), job.deadline)
        blocks = [block for block in kept.get(job.task_id, ()) if block.start >= span.start]
        if (wanted := shares[job.task_id] - total_length(blocks)) > NO_TIME:
            new = _cut_blocks(gaps, span, wanted, SHORT_BLOCK)
            if total_length(new) < wanted:
                new = _cut_blocks(gaps, span, wanted, SHORTEST_BLOCK)
            for block in new:
                _take(gaps, block)
            blocks = sorted(blocks + new)
        layout[job.task_id] = blocks
        chain_ends[job.chain] = blocks[-1].end if blocks else span.start
    return layout


def subtract(windows: Iterable[Window], taken: Iterable[Window]) -> list[Window]:
    """What is left of the windows, which are in order and apart."""
    left = list(windows)
    for window in taken:
        _take(left, window)
    return left


def total_length(windows: Iterable[Window]) -> timedelta:
    return sum((window.length for window in windows), NO_TIME)


def time_within(span: Window, windows: Iterable[Window]) -> timedelta:
    return max(NO_TIME, total_length(span.shared_with(window) for window in filter(span.overlaps, windows)))


def _cut_blocks(gaps: Sequence[Window], span: Window, wanted: timedelta, least: timedelta) -> list[Window]:
    blocks = []
    for gap in gaps:
        if not wanted or gap.start >= span.end:
            break
        start, end = max(gap.start, span.start), min(gap.end, span.end)
        while length := _choose_length(wanted, end - start, least):
            blocks.append(Window(start, start + length))
            start, wanted = start + length, wanted - length
    return blocks


def _choose_length(wanted: timedelta, room: timedelta, least: timedelta) -> timedelta:
    """The longest block that is not under `least`, and leaves no rest that is. Zero if there is none."""
    if wanted <= min(room, LONGEST_BLOCK):
        return wanted
    length = min(room, LONGEST_BLOCK, wanted - least)
    if least <= room - least < length < room:  # or the end of this gap would be too short to use
        length = room - least
    return length if length >= least else NO_TIME


def _take(gaps: list[Window], taken: Window) -> None:
    first = last = bisect_right(gaps, taken.start, key=lambda gap: gap.end)
    while last < len(gaps) and gaps[last].start < taken.end:
        last += 1
    if last > first:
        ends = Window(gaps[first].start, taken.start), Window(taken.end, gaps[last - 1].end)
        gaps[first:last] = [end for end in ends if end.start < end.end]
