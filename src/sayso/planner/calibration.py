"""From the heads' own probabilities, which are too bold on unfamiliar wording, to a confidence."""

import math
from dataclasses import dataclass
from typing import NamedTuple

_EDGE = 1e-4  # keeps the odds of a certainty finite


class Evidence(NamedTuple):
    """The heads' probability for each of their answers, and how often those answers look unsound."""

    split: float = 1.0
    intent: float = 1.0
    slots: float = 1.0
    flaws: int = 0
    strays: int = 0  # words that are in no slot, and in no phrasing either


@dataclass(frozen=True)
class Calibration:
    """Platt scaling of each probability. The defaults leave them as they are."""

    split_slope: float = 1.0
    split_shift: float = 0.0
    intent_slope: float = 1.0
    intent_shift: float = 0.0
    slots_slope: float = 1.0
    slots_shift: float = 0.0
    flaw_log_odds: float = -1.0
    stray_log_odds: float = 1.0

    def confidence(self, evidence: Evidence) -> float:
        return (
            _scaled(evidence.split, self.split_slope, self.split_shift)
            * _scaled(evidence.intent, self.intent_slope, self.intent_shift)
            * _scaled(evidence.slots, self.slots_slope, self.slots_shift)
            * _sigmoid(self.flaw_log_odds) ** evidence.flaws
            * _sigmoid(self.stray_log_odds) ** evidence.strays
        )


def _scaled(probability: float, slope: float, shift: float) -> float:
    if probability <= 0:
        return 0.0
    probability = min(probability, 1 - _EDGE)
    return _sigmoid(slope * math.log(probability / (1 - probability)) + shift)


def _sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2
