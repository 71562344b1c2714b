"""The three questions that the heads answer about a passage: which intent, which slots, which parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sayso import when
from sayso.inference.encoder import Encoder
from sayso.planner import crf, features, network
from sayso.planner.features import Floats
from sayso.planner.heads import Heads
from sayso.planner.words import Word

MAX_WORDS = 64


@dataclass(frozen=True)
class Passage:
    """Up to `MAX_WORDS` words, encoded."""

    words: Sequence[Word]
    times: Sequence[when.Span]
    vectors: Floats
    states: Floats


@dataclass(frozen=True)
class Cut:
    """One request ends before the word at `end`, and the next begins with the word at `start`."""

    end: int
    start: int
    probability: float


class Model:
    def __init__(self, encoder: Encoder, heads: Heads) -> None:
        self.schema = heads.schema
        self.wording = frozenset(heads.schema.wording)
        self.calibration = heads.calibration
        self._encoder = encoder
        self._weights = heads.weights
        self._slot_masks = heads.schema.slot_masks()

    def encode(self, text: str, words: Sequence[Word]) -> Passage:
        vectors = self._encoder.embed_words(features.spellings(words))[None]
        times = features.times_in(text, words)
        clues = np.stack([self.schema.word_clues.look_up(each) for each in features.word_clues(words, times)])
        embedded = network.embed(self._weights, vectors, clues[None])
        return Passage(words, times, vectors, network.recur(self._weights, embedded).states)

    def classify(self, passage: Passage) -> Floats:
        """The probability of each of the schema's variants."""
        clues = self.schema.passage_clues.look_up(features.passage_clues(passage.words))
        units = network.gist_units(self._weights, features.gist(passage.vectors), clues[None])
        by_gist = network.linear(units, self._weights, "gist_variants")
        by_order = network.linear(passage.states.max(axis=1), self._weights, "variants")
        return network.softmax((by_gist + by_order)[0] / 2)

    def tag(self, passage: Passage, intent: int) -> tuple[list[crf.Span], float]:
        """The slots of the schema's intent at that index, and the probability that all are right."""
        units = network.slot_units(self._weights, passage.states, np.array([intent]))
        scores = network.linear(units, self._weights, "slots") + self._slot_masks[intent]
        return crf.Chain(scores, self._weights["slots_transitions"]).best()

    def split(self, passage: Passage) -> tuple[list[crf.Span], float]:
        """The requests in the passage, less the words that join them, and the probability of that."""
        scores = network.linear(passage.states, self._weights, "parts")
        return crf.Chain(scores, self._weights["parts_transitions"]).best()

    def likeliest_cut(self, passage: Passage) -> Cut:
        """Where a second request would begin, if the passage of two or more words had one."""
        scores = network.linear(passage.states, self._weights, "parts")
        tags, _ = crf.Chain(scores, self._weights["parts_transitions"]).expectations()
        outside, begins, _ = tags[0].T
        start = 1 + int(begins[1:].argmax())
        end = start
        while end > 1 and outside[end - 1] > begins[start] / 2:
            end -= 1
        return Cut(end, start, float(begins[start]))
