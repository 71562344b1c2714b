"""What a conversation has lately been about, which "it" and "the second one" point at."""

from dataclasses import dataclass

from sayso.domain.record import Mention


@dataclass(frozen=True)
class Shown:
    """The records that one request showed, in order."""

    mentions: tuple[Mention, ...]
    were_changed: bool
    """Whether they were shown as changes, and so without numbers."""


@dataclass(frozen=True)
class Focus:
    shown: tuple[Shown, ...] = ()
    """Latest first."""

    @property
    def recent(self) -> list[tuple[Mention, ...]]:
        return [shown.mentions for shown in self.shown]

    def last_list(self, *, by_number: bool) -> tuple[Mention, ...]:
        """What a position counts in. After "move 3 and 4", "1" is still the first of the list that had numbers."""
        several = [shown for shown in self.shown if len(shown.mentions) > 1]
        numbered = [shown for shown in several if by_number and not shown.were_changed]
        return next((shown.mentions for shown in numbered or several), ())
