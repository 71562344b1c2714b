"""SQLite has no index of vectors, and reading 100,000 of them takes half a second. So they are kept in memory.

A passage never changes and its id is never used again, so the cache only has to add the newer ones, and to strike
out one that turns out to be gone.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from sayso.store.columns import DIMENSIONS, STORED_AS, Vector

MOST_VECTORS = 200_000  # 300 MB. The user who searched last is kept, whatever their number
GROWTH = 1.25

Batch = tuple[Sequence[int], Sequence[int], Vector]
"""Passages' ids, a number for the kind of each one's record, and their vectors."""


class Matrix:
    """One user's vectors by one model, in the order of their passages' ids."""

    def __init__(self) -> None:
        self.count = 0
        self._ids = np.empty(0, np.int64)
        self._kinds = np.empty(0, np.int8)
        self._rows = np.empty((0, DIMENSIONS), STORED_AS)
        self._lock = threading.Lock()

    def catch_up(self, newer_than: Callable[[int], Iterable[Batch]]) -> None:
        with self._lock:
            for ids, kinds, rows in newer_than(int(self._ids[self.count - 1]) if self.count else 0):
                end = self.count + len(ids)
                if end > len(self._ids):
                    self._grow(int(end * GROWTH))
                self._ids[self.count : end], self._rows[self.count : end] = ids, rows
                self._kinds[self.count : end] = kinds
                self.count = end

    def nearest(self, vector: Vector, kinds: Sequence[int], limit: int) -> list[int]:
        with self._lock:
            ids, rows = self._ids[: self.count], self._rows[: self.count]
            is_unwanted = ~np.isin(self._kinds[: self.count], kinds)
        likeness = np.nan_to_num(np.einsum("ij,j", rows, vector), nan=-2)  # a BLAS would start threads
        likeness[is_unwanted] = -2
        best = np.argpartition(-likeness, limit)[:limit] if len(ids) > limit else np.arange(len(ids))
        return [int(passage_id) for passage_id in ids[best[likeness[best] > -2]]]

    def remove_rows(self, gone: Sequence[int]) -> None:
        with self._lock:
            self._rows[np.searchsorted(self._ids[: self.count], gone)] = np.nan

    def _grow(self, room: int) -> None:
        ids, rows = np.empty(room, np.int64), np.empty((room, DIMENSIONS), STORED_AS)
        ids[: self.count], rows[: self.count] = self._ids[: self.count], self._rows[: self.count]
        self._ids, self._kinds, self._rows = ids, np.resize(self._kinds, room), rows


class VectorCache:
    def __init__(self) -> None:
        self._matrices: OrderedDict[tuple[str, str], Matrix] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, user_id: str, model: str) -> Matrix:
        with self._lock:
            matrix = self._matrices.setdefault((user_id, model), Matrix())
            self._matrices.move_to_end((user_id, model))
            while len(self._matrices) > 1 and sum(m.count for m in self._matrices.values()) > MOST_VECTORS:
                self._matrices.popitem(last=False)
            return matrix
