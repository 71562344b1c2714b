"""A linear-chain CRF over begin/inside/outside tags.

Tag 0 is outside any span; tag 2k + 1 begins a span of kind k, and tag 2k + 2 continues it.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sayso.planner.features import Floats, Indices

OUTSIDE = 0
FORBIDDEN = -60.0  # a finite score, so that sums and gradients stay finite


class Span(NamedTuple):
    kind: int
    start: int
    end: int


def tag_count(kinds: int) -> int:
    return 2 * kinds + 1


def tags_of(spans: Iterable[Span], length: int) -> Indices:
    tags = np.full(length, OUTSIDE, dtype=np.intp)
    for kind, start, end in spans:
        tags[start:end] = 2 * kind + 2
        tags[start] = 2 * kind + 1
    return tags


def spans_of(tags: Sequence[int]) -> list[Span]:
    spans: list[Span] = []
    for index, tag in enumerate(tags):
        if tag % 2:
            spans.append(Span(tag // 2, index, index + 1))
        elif tag != OUTSIDE:
            spans[-1] = spans[-1]._replace(end=index + 1)
    return spans


def mask(kinds: Iterable[int], of: int) -> Floats:
    """Scores to add, that forbid all other kinds of span."""
    scores = np.full(tag_count(of), FORBIDDEN, dtype=np.float32)
    scores[[OUTSIDE, *(2 * kind + offset for kind in kinds for offset in (1, 2))]] = 0
    return scores


class Chain:
    """The distribution over taggings, for a batch of scores by (passage, word, tag)."""

    def __init__(self, scores: Floats, transitions: Floats) -> None:
        previous, tag = np.indices(transitions.shape)
        possible = (tag % 2 == 1) | (tag == OUTSIDE) | (previous == tag) | (previous == tag - 1)
        self._moves = np.exp(transitions, dtype=np.float64) * possible
        self._odds = np.exp(scores - scores.max(axis=-1, keepdims=True), dtype=np.float64)
        self._odds[:, 0, 2::2] = 0  # the first word continues nothing

        self._forward = self._odds.copy()
        self._scales = np.empty((*scores.shape[:2], 1))
        for step in range(scores.shape[1]):
            if step:
                self._forward[:, step] *= self._forward[:, step - 1] @ self._moves
            self._scales[:, step] = self._forward[:, step].sum(axis=-1, keepdims=True)
            self._forward[:, step] /= self._scales[:, step]

    def best(self) -> tuple[list[Span], float]:
        """The first passage's likeliest spans (Viterbi), and their probability."""
        odds = self._odds[0] / self._scales[0]
        best, pointers = odds[0], []
        for word in odds[1:]:
            paths = best[:, None] * self._moves
            pointers.append(paths.argmax(axis=0))
            best = paths.max(axis=0) * word
        tags = [int(best.argmax())]
        for pointer in reversed(pointers):
            tags.append(int(pointer[tags[-1]]))
        return spans_of(tags[::-1]), min(float(best.max()), 1.0)

    def expectations(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each word's probability of each tag, and how often each transition is expected in all."""
        backward = np.ones_like(self._forward)
        transitions = np.zeros_like(self._moves)
        for step in range(backward.shape[1] - 1, 0, -1):
            ahead = self._odds[:, step] * backward[:, step] / self._scales[:, step]
            transitions += self._forward[:, step - 1].T @ ahead
            backward[:, step - 1] = ahead @ self._moves.T
        return self._forward * backward, transitions * self._moves
