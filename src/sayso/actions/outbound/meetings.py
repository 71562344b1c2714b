"""What an invitation is about, and what its guests have been sent so far. The receipts are the only account of that."""

from dataclasses import dataclass

from sayso.actions.action import Context
from sayso.domain.errors import NotFound, WrongState
from sayso.domain.events import Event
from sayso.domain.guests import is_own
from sayso.domain.moments import day_of, instant
from sayso.domain.receipts import Receipt
from sayso.domain.values import SHORT_ID
from sayso.references import targets
from sayso.references.times import read_time, window_of

SENDING = ("send_invitation", "cancel_invitation")
HEXADECIMAL = set("0123456789abcdef")


@dataclass(frozen=True)
class Meeting:
    event: Event
    """A whole event or series, or one occurrence."""
    is_off: bool
    """It was deleted."""
    receipts: list[Receipt]
    """Of the invitations and cancellations of any part of it, oldest first."""

    @property
    def occurrence(self) -> str | None:
        return self.event.original_start.isoformat() if self.event.original_start else None

    @property
    def uid(self) -> str:
        """A restore can give the event another id, but guests know it by the first."""
        return next((str(sent.result["uid"]) for sent in self._sent), f"{self.event.id}@sayso")

    @property
    def sequence(self) -> int:
        """Above that of all that went out, or may have."""
        doubtful = [r for r in self.receipts if r.status != "done" and r.journal.in_doubt]
        return max((int(sent.result["sequence"]) + 1 for sent in self._sent), default=0) + len(doubtful)

    @property
    def invited(self) -> list[str]:
        """The addresses that hold an invitation to it. Once a series is off, to any part of it."""
        held: dict[tuple[str, str | None], bool] = {}
        for sent in self._sent:
            part = sent.result.get("occurrence")
            for address in map(str.lower, sent.result["to"]):
                if part is None:  # what is said of the series holds for each occurrence
                    held = {key: holds for key, holds in held.items() if key[0] != address}
                held[address, part] = sent.result["method"] == "REQUEST"
        if self.is_off and not self.occurrence:
            return list(dict.fromkeys(address for (address, _), holds in held.items() if holds))
        addresses = dict.fromkeys(address for address, _ in held)
        return [a for a in addresses if held.get((a, self.occurrence), held.get((a, None)))]

    @property
    def was_sent(self) -> bool:
        return any(sent.result["method"] == "REQUEST" for sent in self._sent)

    @property
    def _sent(self) -> list[Receipt]:
        return [receipt for receipt in self.receipts if receipt.status == "done" and "uid" in receipt.result]


def find_meeting(ctx: Context, description: str, occurrence: str | None) -> Meeting:
    """One that was deleted is found by its id."""
    event_id, _, start = description.partition("@")
    is_an_id = len(event_id) >= SHORT_ID and set(event_id) <= HEXADECIMAL
    stored = ctx.data.events.get(event_id) if is_an_id else None
    deleted = _find_deleted(ctx, event_id) if is_an_id and not stored else None
    if series := stored or deleted:
        words = occurrence or start
    else:
        match = targets.one(ctx, "event", description)
        series, meant = match.record, match.occurrence and match.occurrence.original_start
        words = occurrence or (meant.isoformat() if meant else "")
    if not is_own(series):
        raise WrongState(
            f"“{series.title}” came from another calendar, so its guests hear of it from its organiser there."
        )
    part, is_cancelled = (
        _find_occurrence(ctx, series, words) if words and series.recurrence else (series, False)
    )
    return Meeting(part, bool(deleted) or is_cancelled, ctx.data.receipts.about_event(SENDING, series.id))


def _find_deleted(ctx: Context, event_id: str) -> Event | None:
    """As a receipt last saw it: that of its deletion, or, if a sync deleted it, that of an invitation."""
    if (removal := ctx.data.receipts.find_removal(event_id)) and removal.kind == "event":
        return Event.model_validate(removal.before)
    sent = (
        receipt.result.get("event") for receipt in reversed(ctx.data.receipts.about_event(SENDING, event_id))
    )
    return next((Event.model_validate(fields | {"original_start": None}) for fields in sent if fields), None)


def _find_occurrence(ctx: Context, series: Event, words: str) -> tuple[Event, bool]:
    """With whether it is cancelled."""
    zone, said = ctx.clock.zone, read_time(ctx.clock, "occurrence", words)
    window = window_of(said, ctx.clock)
    cancelled = [series.overridden(override) for override in series.overrides if override.cancelled]
    if said.start:
        if exact := series.occurrence_at(said.start):
            return exact, False
        for event in cancelled:
            if event.original_start and instant(event.original_start) == instant(said.start):
                return event, True
    if found := next(series.occurrences(window, zone), None):
        return found, False
    if gone := next((event for event in cancelled if event.window(zone).overlaps(window)), None):
        return gone, True
    raise NotFound(f"Not found: “{series.title}” has no occurrence on {day_of(window.start, zone)}.")
