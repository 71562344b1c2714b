"""The index of notes: their passages by keyword and by vector."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import (
    Connection,
    Float,
    Select,
    bindparam,
    column,
    func,
    literal_column,
    or_,
    select,
    table,
    text,
    union,
    update,
)

from sayso.domain.words import WORD
from sayso.store import tables
from sayso.store.columns import Vector
from sayso.store.vector_cache import Batch, VectorCache

MAX_KEYWORDS = 32
LOADED_AT_ONCE = 5000
RANKED_PER_WORD = 300
# An iterative scan goes on until it has enough of this user's passages, among all users' in the index.
HNSW_SETTINGS = text(
    "SELECT set_config('hnsw.ef_search', '200', true), set_config('hnsw.iterative_scan', 'relaxed_order', true)"
)

columns = tables.passages.c
TSVECTOR: Any = literal_column("text_fts")
fts = table("passages_fts", column("rowid"), column("text"), column("rank"))


@dataclass(frozen=True)
class Passage:
    passage_id: int
    note_id: str
    text: str
    likeness: float = 0.0
    """The cosine between its vector and the one sought, where there are both."""


@dataclass(frozen=True)
class Sought:
    model: str
    vector: Vector | None
    limit: int


class Passages:
    def __init__(self, connection: Connection, user_id: str) -> None:
        self._connection = connection
        self._is_sqlite = connection.dialect.name == "sqlite"
        self._user_id = user_id

    def lacking_vectors(self, model: str, limit: int) -> list[Passage]:
        """Those with no vector, or with another model's, which cannot be compared with this one's."""
        return [
            Passage(*row)
            for side in self._select_other_models(model)
            for row in self._rows(side.limit(limit))
        ]

    def set_vectors(self, model: str, vectors: Mapping[int, Vector]) -> None:
        statement = update(tables.passages).filter_by(user_id=self._user_id, passage_id=bindparam("id"))
        self._connection.execute(
            statement, [{"id": i, "model": model, "vector": v} for i, v in vectors.items()]
        )

    def nearest(self, sought: Sought) -> list[Passage]:
        if sought.vector is None:
            return []
        if not self._is_sqlite:
            self._connection.execute(HNSW_SETTINGS)
            query = self._all.where(columns.model == sought.model).order_by(_distance(sought.vector))
            return self._score_passages(query, sought)
        cache: VectorCache = self._connection.get_execution_options()["vector_cache"]
        matrix = cache.of(self._user_id, sought.model)
        matrix.catch_up(lambda last: self._vectors_after(last, sought.model))
        # Another search may have added passages that are too new for this transaction to see.
        newest = self._connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = 'passages'")) or 0
        while True:
            best = {
                passage_id
                for passage_id in matrix.nearest(sought.vector, sought.limit)
                if passage_id <= newest
            }
            found = self._score_passages(self._any.where(columns.passage_id.in_(best)), sought)
            if len(found) == len(best):
                return found
            matrix.remove_rows(list(best - {passage.passage_id for passage in found}))

    def with_any_word(self, words: Sequence[str], sought: Sought) -> list[Passage]:
        """The best keyword matches. Only plain words count, so that none is query syntax."""
        words = [word for word in words if WORD.fullmatch(word)][:MAX_KEYWORDS]
        if not words:
            return []
        ids = self._by_fts5(words) if self._is_sqlite else self._by_tsvector(words)
        best = self._connection.scalars(ids.limit(sought.limit)).all()
        return self._score_passages(self._any.where(columns.passage_id.in_(best)), sought)

    def containing(self, fragments: Iterable[str], sought: Sought) -> list[Passage]:
        """A scan, for scripts that put no spaces between words."""
        matches = [columns.text.contains(fragment, autoescape=True) for fragment in fragments][:MAX_KEYWORDS]
        return self._score_passages(self._all.where(or_(*matches)), sought) if matches else []

    @property
    def _any(self) -> Select[Any]:
        """For ids that are known to be the user's: naming the user would tempt SQLite away from the key."""
        return select(columns.passage_id, columns.note_id, columns.text)

    @property
    def _all(self) -> Select[Any]:
        return self._any.filter_by(user_id=self._user_id)

    def _by_fts5(self, words: Sequence[str]) -> Select[Any]:
        wanted = fts.c.text.match(" OR ".join(f'"{word}"' for word in words))
        ids = select(columns.passage_id).filter_by(user_id=self._user_id)
        return ids.join(fts, fts.c.rowid == columns.passage_id).where(wanted).order_by(fts.c.rank)

    def _by_tsvector(self, words: Sequence[str]) -> Select[Any]:
        """Ranking reads each match. So it gets some with all the words, and some with each: all, of a rare one."""

        def terms(expression: str) -> Any:
            return func.to_tsquery(literal_column("'english'"), expression)

        mine = select(columns.passage_id, TSVECTOR.label("words")).where(columns.user_id == self._user_id)
        samples = (mine.where(TSVECTOR.bool_op("@@")(terms(some))) for some in {" & ".join(words), *words})
        found = union(*(sample.limit(RANKED_PER_WORD) for sample in samples)).subquery()
        return select(found.c.passage_id).order_by(
            func.ts_rank(found.c.words, terms(" | ".join(words))).desc()
        )

    def _select_other_models(self, model: str) -> list[Select[Any]]:
        """Two ranges, where "not equal" would not use the index."""
        return [self._all.where(columns.model < model), self._all.where(columns.model > model)]

    def _vectors_after(self, last: int, model: str) -> Iterator[Batch]:
        """In order, and only up to the first that still lacks its vector, so that none is passed over."""
        query = select(columns.passage_id, columns.vector).filter_by(user_id=self._user_id, model=model)
        for side in self._select_other_models(model):
            if gap := min((row.passage_id for row in self._rows(side)), default=None):
                query = query.where(columns.passage_id < gap)
        query = query.where(columns.passage_id > last).order_by(columns.passage_id)
        for rows in self._connection.execute(query).partitions(LOADED_AT_ONCE):
            yield [row.passage_id for row in rows], np.stack([row.vector for row in rows])

    def _score_passages(self, query: Select[Any], sought: Sought) -> list[Passage]:
        query = query.limit(sought.limit)
        if sought.vector is None:
            return [Passage(*row) for row in self._rows(query)]
        rows = self._rows(
            query.add_columns(columns.model, columns.vector if self._is_sqlite else _distance(sought.vector))
        )
        passages = []
        for passage_id, note_id, words, model, measure in rows:
            likeness = (
                0 if model != sought.model else measure @ sought.vector if self._is_sqlite else -measure
            )
            passages.append(Passage(passage_id, note_id, words, float(likeness)))
        return passages

    def _rows(self, query: Select[Any]) -> Sequence[Any]:
        return self._connection.execute(query).all()


def _distance(vector: Vector) -> Any:
    """pgvector's negative inner product."""
    return columns.vector.op("<#>", return_type=Float)(bindparam(None, vector, type_=columns.vector.type))
