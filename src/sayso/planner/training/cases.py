"""Messages with their right readings, for calibration and for measuring."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sayso.actions import phrasings
from sayso.planner.reader import Reading

NOTHING = "nothing"  # stands for any intent that asks for no action

_NO_ACTION = frozenset({"greeting", "thanks", "help", "dismiss", "remark", "question", "unsupported"})
_SHARED_NAMES = {"task_id": "id", "event_id": "id", "note_id": "id", "due_date": "time", "start_time": "time"}
_PRONOUNS = ("it", "that")


@dataclass(frozen=True)
class Case:
    message: str
    wanted: Sequence[Mapping[str, Any]]  # each reading's intent, under "is", and all its arguments

    def is_met_by(self, readings: Sequence[Reading]) -> bool:
        if self.wanted[0]["is"] == NOTHING:
            return all(reading.intent in _NO_ACTION for reading in readings)
        found = [{"is": reading.intent, **reading.args} for reading in readings]
        return list(map(_meaning, found)) == list(map(_meaning, self.wanted))


def load(path: Path) -> list[Case]:
    rows = tomllib.loads(path.read_text(encoding="utf-8"))["cases"]
    return [Case(message, wanted) for message, *wanted in rows]


def _meaning(reading: Mapping[str, Any]) -> dict[str, Any]:
    """A reading without what later steps settle: which of twin intents it is, and what "it" is."""
    meaning = {_SHARED_NAMES.get(name, name): value for name, value in reading.items()}
    if str(meaning.get("id")).lower() in _PRONOUNS:
        del meaning["id"]
    if "time" in meaning:
        meaning["time"] = re.sub(r"^(?:on|at) ", "", meaning["time"])
    return meaning | {"is": phrasings.load().intents[reading["is"]].twins or reading["is"]}
