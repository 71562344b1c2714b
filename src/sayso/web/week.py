"""Where each event goes in a week's grid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from zoneinfo import ZoneInfo

from sayso.domain.availability import Booking, Busy
from sayso.domain.events import Event
from sayso.domain.moments import DAY, Window

MINUTES_A_DAY = 24 * 60
# Anything shorter is drawn this long, so that its title fits, and so needs a lane for this long.
SHORTEST_DRAWN = 25
USUAL_HOURS = (7, 21)


@dataclass
class Block:
    """The part of a booking that lies in one day, in minutes from that day's midnight."""

    busy: Busy
    start: int
    end: int
    lane: int = 0
    lanes: int = 1

    @property
    def record(self) -> Booking:
        return self.busy.record


@dataclass(frozen=True)
class Banner:
    """An all-day event, across the columns from `first` to `last`."""

    event: Event
    first: int
    last: int
    row: int


@dataclass
class Day:
    date: date
    blocks: list[Block]
    all_day: list[Event] = field(default_factory=list)


@dataclass(frozen=True)
class Week:
    days: list[Day]
    banners: list[Banner]
    hours: range

    @classmethod
    def lay_out(cls, monday: date, busy: Sequence[Busy], all_day: Sequence[Event], zone: ZoneInfo) -> "Week":
        dates = [monday + offset * DAY for offset in range(7)]
        days = [Day(day, _assign_lanes(_make_blocks(day, busy, zone))) for day in dates]
        banners = _make_banners(monday, all_day)
        for banner in banners:
            for day in days[banner.first : banner.last + 1]:
                day.all_day.append(banner.event)
        blocks = [block for day in days for block in day.blocks]
        first = min([USUAL_HOURS[0], *(block.start // 60 for block in blocks)])
        last = max([USUAL_HOURS[1], *(-(-block.end // 60) for block in blocks)])
        return cls(days, banners, range(first, min(last, 24)))


def count_minutes(moment: datetime, zone: ZoneInfo) -> int:
    """Since midnight, by the clock on the wall."""
    local = moment.astimezone(zone)
    return local.hour * 60 + local.minute


def _make_blocks(day: date, busy: Iterable[Busy], zone: ZoneInfo) -> list[Block]:
    whole, blocks = Window.of(day, day, zone), []
    for taken in busy:
        if taken.window.overlaps(whole):
            part = taken.window.shared_with(whole)
            start = min(count_minutes(part.start, zone), MINUTES_A_DAY - SHORTEST_DRAWN)
            end = MINUTES_A_DAY if part.end == whole.end else count_minutes(part.end, zone)
            blocks.append(Block(taken, start, max(end, start + SHORTEST_DRAWN)))
    return sorted(blocks, key=lambda block: (block.start, -block.end))


def _assign_lanes(blocks: list[Block]) -> list[Block]:
    """Blocks that overlap, directly or through others, share the day's width between them."""
    cluster: list[Block] = []
    for block in blocks:
        taken = {other.lane for other in cluster if other.end > block.start}
        cluster = [*cluster, block] if taken else [block]
        block.lane = _find_first_free(taken)
        for member in cluster:
            member.lanes = max(other.lane for other in cluster) + 1
    return blocks


def _make_banners(monday: date, events: Iterable[Event]) -> list[Banner]:
    banners: list[Banner] = []
    for event in events:  # in order of their starts
        first, last = max(0, (event.start_time - monday).days), min(6, (event.end_time - monday).days)
        banners.append(
            Banner(event, first, last, _find_first_free({b.row for b in banners if b.last >= first}))
        )
    return banners


def _find_first_free(taken: set[int]) -> int:
    return min(set(range(len(taken) + 1)) - taken)
