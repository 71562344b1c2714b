"""The forward pass of the heads, over a batch of passages of one length.

A two-way LSTM reads the words. From its states come the scores of the intents, of the boundaries
between requests and, given an intent, of the slots. A second classifier sees only the gist and the
word pairs; the two err differently, so their mean is better than either.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sayso.planner.features import Floats, Indices

Weights = Mapping[str, Floats]


@dataclass(frozen=True)
class Recurrence:
    """The LSTM's values by (step, direction, passage, unit), which training needs again."""

    inputs: Floats
    gates: Floats  # input, forget, output and candidate
    cells: Floats  # with the zero state first
    outputs: Floats  # likewise

    @property
    def states(self) -> Floats:
        """Both directions' outputs by (passage, word, unit)."""
        forward, backward = self.outputs[1:, 0], self.outputs[:0:-1, 1]
        return np.concatenate([forward, backward], axis=-1).swapaxes(0, 1)


def linear(inputs: Floats, weights: Weights, layer: str) -> Floats:
    matrix = weights[layer]
    flat = inputs.reshape(-1, len(matrix)) @ matrix + weights[f"{layer}_bias"]
    return flat.reshape(*inputs.shape[:-1], -1)


def embed(weights: Weights, vectors: Floats, clues: Indices) -> Floats:
    embedded: Floats = linear(vectors, weights, "projection") + weights["word_clues"][clues].sum(axis=-2)
    return embedded


def recur(weights: Weights, embedded: Floats) -> Recurrence:
    passages, steps, _ = embedded.shape
    units = weights["recurrent"].shape[1]
    by_step = embedded.swapaxes(0, 1)
    inputs = np.stack([by_step, by_step[::-1]], axis=1)
    gates = inputs @ weights["gates"] + weights["gates_bias"]
    cells, outputs = np.zeros((2, steps + 1, 2, passages, units), dtype=embedded.dtype)
    for step, gate in enumerate(gates):
        gate += outputs[step] @ weights["recurrent"]
        np.tanh(gate, out=gate)
        gate[..., : 3 * units] += 1  # (tanh + 1) / 2 is a sigmoid that cannot overflow
        gate[..., : 3 * units] /= 2
        admit, keep, emit, candidate = np.split(gate, 4, axis=-1)
        cells[step + 1] = keep * cells[step] + admit * candidate
        outputs[step + 1] = emit * np.tanh(cells[step + 1])
    return Recurrence(inputs, gates, cells, outputs)


def slot_units(weights: Weights, states: Floats, intents: Indices) -> Floats:
    """The hidden layer under the slot scores, where the intent comes in."""
    summed = linear(states, weights, "slot_units") + weights["slot_intents"][intents, None]
    units: Floats = np.maximum(summed, 0)
    return units


def gist_units(weights: Weights, gists: Floats, clues: Indices) -> Floats:
    """The hidden layer of the second classifier."""
    summed = linear(gists, weights, "gist_units") + weights["passage_clues"][clues].sum(axis=-2)
    units: Floats = np.maximum(summed, 0)
    return units


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares
