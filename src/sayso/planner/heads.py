"""The trained heads as one file: their weights, and the meaning of their inputs and outputs."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sayso.planner import crf
from sayso.planner.calibration import Calibration
from sayso.planner.features import Floats, Vocabulary

PATH = Path(__file__).with_name("heads.npz")


@dataclass(frozen=True)
class Intent:
    """What an intent's phrasings declare about its arguments."""

    name: str
    slots: list[str]
    kinds: dict[str, str]
    repeats: str | None
    twins: str | None

    @property
    def time_slot(self) -> str | None:
        return next((slot for slot, kind in self.kinds.items() if kind == "time"), None)


@dataclass(frozen=True)
class Variant:
    """One class of the classifier: an intent with some arguments fixed."""

    intent: str
    fixed: dict[str, Any]


@dataclass(frozen=True)
class Schema:
    intents: list[Intent]
    variants: list[Variant]
    slots: list[str]
    wording: list[str]  # the forms of the words that phrasings have outside their slots
    word_clues: Vocabulary
    passage_clues: Vocabulary

    def slot_masks(self) -> Floats:
        """For each intent, scores that forbid the slots that it lacks."""
        return np.stack(
            [crf.mask(map(self.slots.index, intent.slots), of=len(self.slots)) for intent in self.intents]
        )


@dataclass(frozen=True)
class Heads:
    schema: Schema
    weights: dict[str, Floats]
    fingerprint: str
    calibration: Calibration = field(default_factory=Calibration)

    def save(self, path: Path = PATH) -> None:
        """Weights are stored as bytes with a scale for each row."""
        about = asdict(self.schema) | {
            "word_clues": list(self.schema.word_clues.numbers),
            "passage_clues": list(self.schema.passage_clues.numbers),
            "fingerprint": self.fingerprint,
            "calibration": asdict(self.calibration),
        }
        arrays: dict[str, Any] = {"about": np.frombuffer(json.dumps(about).encode(), dtype=np.uint8)}
        for name, values in self.weights.items():
            scale = np.maximum(np.abs(values).max(axis=-1, keepdims=True) / 127, 1e-8)
            arrays[f"weights/{name}"] = np.round(values / scale).astype(np.int8)
            arrays[f"scales/{name}"] = scale.astype(np.float32)
        draft = path.with_suffix(".draft.npz")
        np.savez_compressed(draft, **arrays)
        draft.replace(path)


@cache
def load(path: Path = PATH) -> Heads:
    with np.load(path, allow_pickle=False) as arrays:
        about = json.loads(arrays["about"].tobytes())
        names = [key.removeprefix("weights/") for key in arrays.files if key.startswith("weights/")]
        weights = {name: arrays[f"weights/{name}"] * arrays[f"scales/{name}"] for name in names}
    schema = Schema(
        intents=[Intent(**intent) for intent in about["intents"]],
        variants=[Variant(**variant) for variant in about["variants"]],
        slots=about["slots"],
        wording=about["wording"],
        word_clues=Vocabulary.of(about["word_clues"]),
        passage_clues=Vocabulary.of(about["passage_clues"]),
    )
    return Heads(schema, weights, about["fingerprint"], Calibration(**about["calibration"]))
