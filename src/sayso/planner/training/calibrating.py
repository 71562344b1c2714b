"""Fits the calibration to messages that are worded apart from the phrasings."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from sayso.inference.encoder import Encoder
from sayso.planner.calibration import Calibration, Evidence
from sayso.planner.heads import Heads
from sayso.planner.reader import Reader
from sayso.planner.training import cases

CASES = Path(__file__).with_name("calibration.toml")

_PULL = 2.0  # towards the defaults, as a few hundred cases hold few mistakes to learn from
_EDGE = 1e-6


def calibrated(heads: Heads, encoder: Encoder) -> Heads:
    reader = Reader(encoder, replace(heads, calibration=Calibration()))
    outcomes = []
    for case in cases.load(CASES):
        readings = reader.read(case.message)
        weakest = min(readings, key=lambda reading: reading.confidence)
        outcomes.append((weakest.evidence, case.is_met_by(readings)))
    return replace(heads, calibration=fit(outcomes))


def fit(outcomes: Sequence[tuple[Evidence, bool]]) -> Calibration:
    """The likeliest calibration, given each reading's evidence and whether it was right."""
    defaults = np.array(astuple(Calibration()))
    right = np.array([was_right for _, was_right in outcomes])

    def loss(values: NDArray[np.float64]) -> float:
        calibration = Calibration(*values)
        stated = np.clip([calibration.confidence(evidence) for evidence, _ in outcomes], _EDGE, 1 - _EDGE)
        surprise = -np.log(np.where(right, stated, 1 - stated)).sum()
        return float(surprise + _PULL * np.square(values - defaults).sum())

    return Calibration(*optimize.minimize(loss, defaults).x.round(3).tolist())
