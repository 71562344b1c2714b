"""Example phrasings of each action, from which the on-device planner learns.

All of them are model-written. docs/planner.md describes the format.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Group:
    """Templates that share their fixed arguments."""

    templates: tuple[str, ...]
    count: int  # how many examples to draw
    fixed: Mapping[str, Any] = field(default_factory=dict)
    frame: str = "request"  # the filler that surrounds each example with greetings, "please" and so on
    joins: bool = True  # whether it can be recognised as one of several requests in a message
    yields: bool = False  # whether it gives a result that a later request can pass on
    follows: bool = False  # whether it passes on the result of the request before it


@dataclass(frozen=True)
class Phrasings:
    """The ways of saying one intent."""

    groups: tuple[Group, ...]
    examples: list[str] = field(default_factory=list)  # for help and docs
    slots: Mapping[str, str] = field(default_factory=dict)  # each slot's usual filler
    kinds: Mapping[str, str] = field(default_factory=dict)  # slots that are not plain text
    repeats: str | None = None  # the slot of which each `{another}` gives one more reading
    twins: str | None = None  # shared by intents that only the stored records can tell apart


@dataclass(frozen=True)
class Library:
    intents: Mapping[str, Phrasings]
    fillers: Mapping[str, tuple[str, ...]]


def files() -> list[Path]:
    return sorted(FOLDER.glob("*.toml"))


@cache
def load() -> Library:
    intents: dict[str, Phrasings] = {}
    fillers: dict[str, tuple[str, ...]] = {}
    for path in files():
        tables = tomllib.loads(path.read_text(encoding="utf-8"))
        _add(fillers, {name: _lines(text) for name, text in tables.pop("fillers", {}).items()}, path)
        _add(intents, {name: _phrasings(table) for name, table in tables.items()}, path)
    return Library(intents, fillers)


def examples(action: str) -> list[str]:
    """A few plain ways to ask for the action; none if it has no phrasings."""
    found = load().intents.get(action)
    return list(found.examples) if found else []


def _phrasings(table: dict[str, Any]) -> Phrasings:
    groups = tuple(Group(**group | {"templates": _lines(group["templates"])}) for group in table["groups"])
    return Phrasings(groups, **{key: value for key, value in table.items() if key != "groups"})


def _lines(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())


def _add(known: dict[str, Any], new: Mapping[str, Any], path: Path) -> None:
    if repeated := known.keys() & new.keys():
        raise ValueError(f"{path.name} defines {', '.join(sorted(repeated))} a second time")
    known.update(new)
