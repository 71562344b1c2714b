"""What the ways of answering a question take and give."""

from collections.abc import Sequence
from dataclasses import dataclass

from sayso.actions.search.questions import Question
from sayso.domain.record import Record
from sayso.references.search_index import Hit
from sayso.store import UserData
from sayso.when import Clock

# A record that lacks a word of the question answers it only if it is this close in meaning.
SAME_MEANING = 0.55


@dataclass(frozen=True)
class Answer:
    text: str
    record: Record
    """For a series, the occurrence that answers."""


@dataclass(frozen=True)
class Inquiry:
    question: Question
    clock: Clock
    data: UserData
    hits: Sequence[Hit]
    named: Record | None
    """The record that it is known to be about."""

    def find_fitting(self, *kinds: str) -> list[Record]:
        """The records that have every word of the subject, or else those that mean the same."""
        if self.named:
            return [self.named] if self.named.kind in kinds else []
        by_words = [hit for hit in self.hits if self.question.is_about(hit.passage.words)]
        by_meaning = [hit for hit in self.hits[:1] if hit.passage.likeness >= SAME_MEANING]
        return [hit.record for hit in by_words or by_meaning if hit.record.kind in kinds]
