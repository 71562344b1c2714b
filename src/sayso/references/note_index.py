"""Search notes by meaning and by keyword together."""

from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass

from sayso.domain.errors import Unavailable
from sayso.domain.notes import Note
from sayso.domain.words import UNSPACED_SCRIPTS, content_words, stems
from sayso.inference.encoder import Encoder
from sayso.store import Store
from sayso.store.passages import Passage, Sought

BATCH = 64
CANDIDATES = 100
# A passage with all the query's words and no likeness in meaning scores this much; with half, a quarter of it.
KEYWORD_WEIGHT = 0.6
RELEVANT = 0.35
# Matches far behind the best one are noise, whatever their own score.
SHARE_OF_BEST = 0.6


@dataclass(frozen=True)
class Hit:
    note: Note
    score: float
    excerpt: str


@dataclass(frozen=True)
class Found:
    hits: list[Hit]
    by_meaning: bool
    """False when the embedding model could not be had, and only keywords were compared."""


class NoteIndex:
    def __init__(self, store: Store, encoder: Encoder) -> None:
        self._store = store
        self._encoder = encoder

    def catch_up(self, user_id: str) -> None:
        """Give a vector to every passage that lacks this model's. The slow part holds no transaction."""
        model = self._encoder.name
        while True:
            with self._store.reading(user_id) as data:
                passages = data.passages.lacking_vectors(model, BATCH)
            if not passages:
                return
            vectors = self._encoder.embed([passage.text for passage in passages])
            with self._store.writing(user_id) as data:
                data.passages.set_vectors(
                    model, {p.passage_id: v for p, v in zip(passages, vectors, strict=True)}
                )

    def catch_up_if_ready(self, user_id: str) -> None:
        """For after a write, which must neither wait for a download nor fail for want of the model."""
        if self._encoder.is_downloaded():
            with suppress(Unavailable):
                self.catch_up(user_id)

    def search(self, user_id: str, query: str, limit: int) -> Found:
        vector = None
        with suppress(Unavailable):
            self.catch_up(user_id)
            vector = self._encoder.embed([query])[0]
        sought = Sought(self._encoder.name, vector, max(CANDIDATES, 2 * limit))
        with self._store.reading(user_id) as data:
            passages = [
                *data.passages.with_any_word(content_words(query), sought),
                *data.passages.containing(UNSPACED_SCRIPTS.findall(query), sought),
                *data.passages.nearest(sought),
            ]
            wanted = stems(query)
            scored = sorted(((score_of(p, wanted), p) for p in passages), key=lambda pair: -pair[0])
            floor = max(RELEVANT, SHARE_OF_BEST * scored[0][0]) if scored else RELEVANT
            hits: dict[str, Hit] = {}
            for score, passage in scored:
                if score < floor or len(hits) == limit:
                    break
                if passage.note_id not in hits and (note := data.notes.get(passage.note_id)):
                    hits[note.note_id] = Hit(note, round(score, 3), passage.text)
        return Found(list(hits.values()), by_meaning=vector is not None)


def score_of(passage: Passage, wanted: Set[str]) -> float:
    """From 0 to 1. Either kind of evidence can carry a match, and both together rank highest."""
    meaning, have = min(1.0, max(0.0, passage.likeness)), stems(passage.text)
    shared = [
        word for word in wanted if word in have or (UNSPACED_SCRIPTS.match(word) and word in passage.text)
    ]
    keywords = (len(shared) / len(wanted)) ** 2 if wanted else 0
    return 1 - (1 - meaning) * (1 - KEYWORD_WEIGHT * keywords)
