"""The three questions that the heads answer about a passage: which intent, which slots, which parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sayso.inference.encoder import Encoder
from sayso.planner import crf, features, network
from sayso.planner.features import Floats
from sayso.planner.heads import Heads
from sayso.planner.words import Word

MAX_WORDS = 64

# The heads are surer of their templates than they should be of new wordings.
_INTENT_TEMPERATURE = 1.0
_TAG_TEMPERATURE = 1.0


@dataclass(frozen=True)
class Passage:
    """Up to `MAX_WORDS` words, encoded."""

    words: Sequence[Word]
    vectors: Floats
    states: Floats


class Model:
    def __init__(self, encoder: Encoder, heads: Heads) -> None:
        self.schema = heads.schema
        self._encoder = encoder
        self._weights = heads.weights
        self._slot_masks = heads.schema.slot_masks()

    def encode(self, text: str, words: Sequence[Word]) -> Passage:
        vectors = self._encoder.embed_words(features.spellings(words))[None]
        clues = np.stack([self.schema.word_clues.look_up(each) for each in features.word_clues(text, words)])
        embedded = network.embed(self._weights, vectors, clues[None])
        return Passage(words, vectors, network.recur(self._weights, embedded).states)

    def classify(self, passage: Passage) -> Floats:
        """The probability of each of the schema's variants."""
        clues = self.schema.passage_clues.look_up(features.passage_clues(passage.words))
        units = network.gist_units(self._weights, features.gist(passage.vectors), clues[None])
        by_gist = network.linear(units, self._weights, "gist_variants")
        by_order = network.linear(passage.states.max(axis=1), self._weights, "variants")
        return network.softmax((by_gist + by_order)[0] / (2 * _INTENT_TEMPERATURE))

    def tag(self, passage: Passage, intent: int) -> tuple[list[crf.Span], float]:
        """The slots of the schema's intent at that index, and the probability that all are right."""
        units = network.slot_units(self._weights, passage.states, np.array([intent]))
        scores = network.linear(units, self._weights, "slots") + self._slot_masks[intent]
        return self._decode(scores, "slots")

    def split(self, passage: Passage) -> tuple[list[crf.Span], float]:
        """The requests in the passage, less the words that join them, and the probability of that."""
        return self._decode(network.linear(passage.states, self._weights, "parts"), "parts")

    def _decode(self, scores: Floats, layer: str) -> tuple[list[crf.Span], float]:
        transitions = self._weights[f"{layer}_transitions"]
        return crf.Chain(scores / _TAG_TEMPERATURE, transitions / _TAG_TEMPERATURE).best()
