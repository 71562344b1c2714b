"""Fits the weights with AdamW."""

from collections.abc import Callable

import numpy as np

from sayso.inference.encoder import DIMENSIONS
from sayso.planner import crf
from sayso.planner.features import Floats
from sayso.planner.heads import Schema
from sayso.planner.training.dataset import Dataset
from sayso.planner.training.gradients import Backpropagation

EPOCHS = 8

_WIDTH = 128
_UNITS = 96
_RATE = 0.004
_WARM_UP = 0.03  # the share of training in which the rate climbs; then it falls to zero
_DECAY = 0.05
_MAX_NORM = 250.0


def fit(dataset: Dataset, report: Callable[[str], None]) -> dict[str, Floats]:
    random = np.random.default_rng(0)
    weights, slot_masks = initial_weights(dataset.schema, random), dataset.schema.slot_masks()
    optimiser = _AdamW(weights)
    for epoch in range(EPOCHS):
        report(f"Epoch {epoch + 1} of {EPOCHS}")
        for done, batch in dataset.shuffled(random):
            backpropagation = Backpropagation(weights, slot_masks, random)
            backpropagation.run(batch)
            progress = (epoch + done) / EPOCHS
            optimiser.step(backpropagation.gradients, _RATE * min(progress / _WARM_UP, 1 - progress))
    return weights


def initial_weights(schema: Schema, random: np.random.Generator) -> dict[str, Floats]:
    slot_tags, part_tags = crf.tag_count(len(schema.slots)), crf.tag_count(1)
    layers = {
        "projection": (DIMENSIONS, _WIDTH),
        "parts": (2 * _UNITS, part_tags),
        "variants": (2 * _UNITS, len(schema.variants)),
        "slot_units": (2 * _UNITS, _WIDTH),
        "slots": (_WIDTH, slot_tags),
        "gist_units": (2 * DIMENSIONS, _WIDTH),
        "gist_variants": (_WIDTH, len(schema.variants)),
    }
    matrices = layers | {"gates": (2, _WIDTH, 4 * _UNITS), "recurrent": (2, _UNITS, 4 * _UNITS)}
    zeros = {f"{name}_bias": shape[1:] for name, shape in layers.items()} | {
        "gates_bias": (2, 1, 4 * _UNITS),
        "word_clues": (len(schema.word_clues), _WIDTH),
        "passage_clues": (len(schema.passage_clues), _WIDTH),
        "slot_intents": (len(schema.intents), _WIDTH),
        "slots_transitions": (slot_tags, slot_tags),
        "parts_transitions": (part_tags, part_tags),
    }
    weights = {name: np.zeros(shape, dtype=np.float32) for name, shape in zeros.items()}
    for name, shape in matrices.items():
        weights[name] = random.normal(0, (2 * shape[-2]) ** -0.5, shape).astype(np.float32)
    weights["gates_bias"][..., _UNITS : 2 * _UNITS] = 0.5  # start out remembering
    return weights


class _AdamW:
    def __init__(self, weights: dict[str, Floats]) -> None:
        self._weights = weights
        self._means = {name: np.zeros_like(values) for name, values in weights.items()}
        self._squares = {name: np.zeros_like(values) for name, values in weights.items()}
        self._steps = 0

    def step(self, gradients: dict[str, Floats], rate: float) -> None:
        self._steps += 1
        norm = sum(float(np.vdot(gradient, gradient)) for gradient in gradients.values()) ** 0.5
        clip = _MAX_NORM / max(norm, _MAX_NORM)
        unbiased = rate * (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for name, whole in gradients.items():
            # A batch uses few rows of a table of clues, and only those move.
            rows = np.flatnonzero(whole.any(axis=1)) if name.endswith("_clues") else slice(None)
            gradient = whole[rows] * clip + 1e-12  # keeps idle moments from decaying into slow denormals
            mean = self._means[name][rows] = 0.9 * self._means[name][rows] + 0.1 * gradient
            square = self._squares[name][rows] = 0.999 * self._squares[name][rows] + 0.001 * gradient**2
            weights = self._weights[name]
            weights[rows] = weights[rows] * (1 - rate * _DECAY) - unbiased * mean / (np.sqrt(square) + 1e-4)
