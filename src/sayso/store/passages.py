"""The index of notes: their passages by keyword and by vector."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    Connection,
    Select,
    bindparam,
    column,
    func,
    literal_column,
    or_,
    select,
    table,
    update,
)

from sayso.domain.words import WORD
from sayso.store import tables

Vector = NDArray[np.float32]
STORED_AS = np.dtype("<f4")
MAX_KEYWORDS = 32

columns = tables.passages.c
fts = table("passages_fts", column("rowid"), column("text"), column("rank"))


@dataclass(frozen=True)
class Passage:
    passage_id: int
    note_id: str
    text: str
    vector: Vector | None


class Passages:
    def __init__(self, connection: Connection, user_id: str) -> None:
        self._connection = connection
        self._mine = columns.user_id == user_id
        self._all = select(tables.passages).where(self._mine)

    def lacking_vectors(self, model: str, limit: int) -> list[Passage]:
        """Those with no vector, or with another model's, which cannot be compared with this one's."""
        # Two ranges, where "not equal" would not use the index.
        query = self._all.where(or_(columns.model < model, columns.model > model))
        return self._load(query.limit(limit), model)

    def set_vectors(self, model: str, vectors: Mapping[int, Vector]) -> None:
        statement = update(tables.passages).where(self._mine, columns.passage_id == bindparam("id"))
        rows = [
            {"id": i, "model": model, "vector": v.astype(STORED_AS).tobytes()} for i, v in vectors.items()
        ]
        self._connection.execute(statement, rows)

    def nearest(self, model: str, vector: Vector, limit: int) -> list[Passage]:
        query = select(columns.passage_id, columns.vector).where(self._mine, columns.model == model)
        rows = self._connection.execute(query).all()
        matrix = np.frombuffer(b"".join(row.vector for row in rows), STORED_AS).reshape(-1, len(vector))
        best = [rows[index].passage_id for index in np.argsort(-(matrix @ vector))[:limit]]
        return self._load(self._all.where(columns.passage_id.in_(best)), model)

    def with_any_word(self, model: str, words: Sequence[str], limit: int) -> list[Passage]:
        """The best keyword matches. Only plain words count, so that none is query syntax."""
        words = [word for word in words if WORD.fullmatch(word)][:MAX_KEYWORDS]
        if not words:
            return []
        if self._connection.dialect.name == "sqlite":
            wanted = " OR ".join(f'"{word}"' for word in words)
            query = self._all.join(fts, fts.c.rowid == columns.passage_id).where(fts.c.text.match(wanted))
            return self._load(query.order_by(fts.c.rank).limit(limit), model)
        english: Any = literal_column("'english'")
        document, terms = func.to_tsvector(english, columns.text), func.to_tsquery(english, " | ".join(words))
        query = self._all.where(document.bool_op("@@")(terms)).order_by(func.ts_rank(document, terms).desc())
        return self._load(query.limit(limit), model)

    def containing(self, model: str, fragments: Iterable[str], limit: int) -> list[Passage]:
        """A scan, for scripts that put no spaces between words."""
        matches = [columns.text.contains(fragment, autoescape=True) for fragment in fragments][:MAX_KEYWORDS]
        return self._load(self._all.where(or_(*matches)).limit(limit), model) if matches else []

    def _load(self, query: Select[Any], model: str) -> list[Passage]:
        return [
            Passage(
                row.passage_id,
                row.note_id,
                row.text,
                np.frombuffer(row.vector, STORED_AS) if row.model == model else None,
            )
            for row in self._connection.execute(query)
        ]
