"""Identifies what the heads are made from, so that a test can tell when they are stale."""

import hashlib
import re
import tomllib
from pathlib import Path

from sayso.actions import phrasings

_PLANNER = Path(__file__).parents[1]
_CODE = (
    "words.py",
    "features.py",
    "network.py",
    "crf.py",
    "heads.py",
    "training/templates.py",
    "training/noise.py",
    "training/corpus.py",
    "training/dataset.py",
    "training/gradients.py",
    "training/fitting.py",
    "training/calibration.toml",
)


def fingerprint() -> str:
    sources = [*phrasings.files(), *(_PLANNER / name for name in _CODE)]
    return hashlib.sha256("\0".join(map(substance, sources)).encode()).hexdigest()


def substance(path: Path) -> str:
    """A file's content without its comments, layout and line endings."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".toml":
        return ascii(tomllib.loads(text))
    return " ".join(re.sub(r"(?m)(^\s*|  )# .*", "", text).split())
