"""The backward pass of `planner.network`: the gradient of one batch's summed loss."""

import numpy as np
from scipy import sparse

from sayso.planner import crf, features, network
from sayso.planner.features import Floats, Indices
from sayso.planner.network import Recurrence, Weights
from sayso.planner.training.dataset import Batch

_VECTOR_DROPOUT = 0.15
_CLUE_DROPOUT = 0.2  # high, so that the heads cope with unseen words and with times that the grammar misses
_UNIT_DROPOUT = 0.2
_LABEL_SMOOTHING = 0.03
PARTS_WEIGHT = 3  # boundaries are rare beside slots, and a missed one spoils two requests


class Backpropagation:
    """Works out `gradients` for one batch. With no source of randomness there is no dropout."""

    def __init__(self, weights: Weights, slot_masks: Floats, random: np.random.Generator | None) -> None:
        self._weights = weights
        self._slot_masks = slot_masks
        self._random = random
        self.gradients: dict[str, Floats] = {}

    def run(self, batch: Batch) -> None:
        vectors = batch.vectors * self._dropout(batch.vectors)
        clues = self._thinned(batch.word_clues)
        recurrence = network.recur(self._weights, network.embed(self._weights, vectors, clues))
        kept = self._dropout(states := recurrence.states, _UNIT_DROPOUT)
        states = states * kept

        to_states = self._tagging(states, "parts", batch.parts, weight=PARTS_WEIGHT)
        if len(batch.requests):
            requests = states[batch.requests]
            to_states[batch.requests] += self._slots(requests, batch) + self._variants(requests, batch)
            self._gist(batch)

        to_embedded = self._recurrence(recurrence, to_states * kept)
        self._learn("projection", vectors, to_embedded)
        self._table("word_clues", clues, to_embedded)

    def _variants(self, states: Floats, batch: Batch) -> Floats:
        to_pooled = self._classifying(states.max(axis=1), "variants", batch.variants)
        to_states = np.zeros_like(states)
        np.put_along_axis(to_states, states.argmax(axis=1)[:, None], to_pooled[:, None], axis=1)
        return to_states

    def _slots(self, states: Floats, batch: Batch) -> Floats:
        units = network.slot_units(self._weights, states, batch.intents)
        masks = self._slot_masks[batch.intents, None]
        to_units = self._tagging(units, "slots", batch.slots, masks) * (units > 0)
        self.gradients["slot_intents"] = np.zeros_like(self._weights["slot_intents"])
        np.add.at(self.gradients["slot_intents"], batch.intents, to_units.sum(axis=1))
        return self._linear("slot_units", states, to_units)

    def _gist(self, batch: Batch) -> None:
        gists = features.gist(batch.vectors[batch.requests])
        gists *= self._dropout(gists)
        clues = self._thinned(batch.passage_clues)
        units = network.gist_units(self._weights, gists, clues)
        kept = self._dropout(units, _UNIT_DROPOUT) * (units > 0)
        to_units = self._classifying(units * kept, "gist_variants", batch.variants) * kept
        self._learn("gist_units", gists, to_units)
        self._table("passage_clues", clues, to_units)

    def _classifying(self, inputs: Floats, layer: str, right: Indices) -> Floats:
        errors = network.softmax(network.linear(inputs, self._weights, layer))
        errors -= _LABEL_SMOOTHING / errors.shape[1]
        errors[np.arange(len(right)), right] -= 1 - _LABEL_SMOOTHING
        return self._linear(layer, inputs, errors)

    def _tagging(
        self, inputs: Floats, layer: str, right: Indices, masks: Floats | float = 0.0, weight: float = 1.0
    ) -> Floats:
        scores = network.linear(inputs, self._weights, layer) + masks
        tags, transitions = crf.Chain(scores, self._weights[f"{layer}_transitions"]).expectations()
        tags[*np.indices(right.shape), right] -= 1
        np.subtract.at(transitions, (right[:, :-1], right[:, 1:]), 1)
        self.gradients[f"{layer}_transitions"] = weight * transitions.round(12).astype(inputs.dtype)
        return self._linear(layer, inputs, weight * tags.round(12).astype(inputs.dtype))  # denormals are slow

    def _recurrence(self, trace: Recurrence, to_states: Floats) -> Floats:
        forward, backward = np.split(to_states.swapaxes(0, 1), 2, axis=-1)
        to_outputs = np.stack([forward, backward[::-1]], axis=1)
        to_gates = np.empty_like(trace.gates)
        to_output, to_cell = np.zeros_like(to_outputs[0]), np.zeros_like(to_outputs[0])
        recurrent = np.ascontiguousarray(self._weights["recurrent"].mT)
        for step in reversed(range(len(to_gates))):
            admit, keep, emit, candidate = np.split(trace.gates[step], 4, axis=-1)
            squashed = np.tanh(trace.cells[step + 1])
            to_output += to_outputs[step]
            to_cell += to_output * emit * (1 - squashed * squashed)
            through_each_gate = [
                to_cell * candidate * admit * (1 - admit) * 2,
                to_cell * trace.cells[step] * keep * (1 - keep) * 2,
                to_output * squashed * emit * (1 - emit) * 2,
                to_cell * admit * (1 - candidate * candidate),
            ]
            np.concatenate(through_each_gate, axis=-1, out=to_gates[step])
            to_output = to_gates[step] @ recurrent
            to_cell *= keep

        flat = _by_direction(to_gates)
        self.gradients["gates"] = _by_direction(trace.inputs).mT @ flat
        self.gradients["recurrent"] = _by_direction(trace.outputs[:-1]).mT @ flat
        self.gradients["gates_bias"] = flat.sum(axis=1, keepdims=True)
        to_inputs = (flat @ self._weights["gates"].mT).reshape(2, len(to_gates), len(to_states), -1)
        to_embedded: Floats = (to_inputs[0] + to_inputs[1, ::-1]).swapaxes(0, 1)
        return to_embedded

    def _linear(self, layer: str, inputs: Floats, to_outputs: Floats) -> Floats:
        self._learn(layer, inputs, to_outputs)
        return (_rows(to_outputs) @ self._weights[layer].T).reshape(inputs.shape)

    def _learn(self, layer: str, inputs: Floats, to_outputs: Floats) -> None:
        self.gradients[layer] = _rows(inputs).T @ _rows(to_outputs)
        self.gradients[f"{layer}_bias"] = _rows(to_outputs).sum(axis=0)

    def _table(self, table: str, clues: Indices, to_sums: Floats) -> None:
        clues = clues.reshape(-1, clues.shape[-1])
        rows, columns = clues.nonzero()  # clue zero stays weightless
        uses = sparse.csr_array(
            (np.ones(len(rows), dtype=to_sums.dtype), (clues[rows, columns], rows)),
            shape=(len(self._weights[table]), len(clues)),
        )
        self.gradients[table] = uses @ _rows(to_sums)

    def _dropout(self, values: Floats, rate: float = _VECTOR_DROPOUT) -> Floats:
        if self._random is None:
            return np.ones_like(values)
        kept = self._random.random(values.shape, dtype=np.float32) >= rate
        return np.multiply(kept, 1 / (1 - rate), dtype=np.float32)

    def _thinned(self, clues: Indices) -> Indices:
        return clues if self._random is None else clues * (self._random.random(clues.shape) >= _CLUE_DROPOUT)


def _rows(values: Floats) -> Floats:
    return values.reshape(-1, values.shape[-1])


def _by_direction(values: Floats) -> Floats:
    return values.swapaxes(0, 1).reshape(2, -1, values.shape[-1])
