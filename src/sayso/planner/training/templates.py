"""The template language of the phrasings.

`(a|b)` is a choice, `[a|b]` a choice that may be left out, and `<name>` one of a filler's choices.
`{slot}` is a slot with its usual filler, and `{slot:...}` one with the given content.
A backslash makes the next character plain; `\\n` is a line break.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import NamedTuple

_SYMBOL = re.compile(r"\\.|<\w+>|\{\w+[:}]|[()\[\]|}]|[^\\<{()\[\]|}]+|.")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Piece(NamedTuple):
    text: str
    slot: str | None = None


@dataclass(frozen=True)
class _Filler:
    name: str


@dataclass(frozen=True)
class _Choice:
    options: tuple[tuple["_Node", ...], ...]
    optional: bool = False


@dataclass(frozen=True)
class _Slot:
    name: str
    content: _Choice | None


_Node = str | _Filler | _Choice | _Slot


class Grammar:
    def __init__(self, fillers: Mapping[str, Sequence[str]]) -> None:
        self._fillers = {
            name: _Choice(tuple(option for line in lines for option in _parse(line).options))
            for name, lines in fillers.items()
        }

    def draw(self, template: str, slots: Mapping[str, str], random: Random) -> list[Piece]:
        """One random expansion. `slots` names each slot's usual filler."""
        return list(self._expand(_parse(template), slots, random))

    def _expand(self, node: _Node, slots: Mapping[str, str], random: Random) -> Iterator[Piece]:
        match node:
            case str():
                yield Piece(node)
            case _Filler(name):
                yield from self._expand(self._fillers[name], slots, random)
            case _Slot(name, content):
                inner = self._expand(content or _Filler(slots[name]), slots, random)
                yield Piece("".join(piece.text for piece in inner), name)
            case _Choice(options, optional):
                if not optional or random.random() < 0.5:
                    for child in random.choice(options):
                        yield from self._expand(child, slots, random)


def escape(text: str) -> str:
    """A template that gives this very text."""
    return re.sub(r"[\\<{()\[\]|}]", r"\\\g<0>", text).replace("\n", r"\n")


@cache
def _parse(template: str) -> _Choice:
    try:
        return _choice(iter(_SYMBOL.findall(template)), closer=None)
    except ValueError as error:
        raise ValueError(f"{error} in the template {template!r}") from None


def _choice(symbols: Iterator[str], closer: str | None) -> _Choice:
    options: list[list[_Node]] = [[]]
    for symbol in symbols:
        if symbol == closer:
            break
        if symbol == "|":
            options.append([])
        else:
            options[-1].append(_node(symbol, symbols))
    else:
        if closer is not None:
            raise ValueError(f"missing {closer!r}")
    return _Choice(tuple(map(tuple, options)), optional=closer == "]")


def _node(symbol: str, symbols: Iterator[str]) -> _Node:
    opener = symbol[0]
    if opener in _CLOSERS.values() or symbol in ("{", "<"):
        raise ValueError(f"stray {symbol!r}")
    if opener == "\\":
        return symbol[1:].replace("n", "\n")
    if opener == "<":
        return _Filler(symbol[1:-1])
    if opener == "{":
        return _Slot(symbol[1:-1], _choice(symbols, "}") if symbol.endswith(":") else None)
    return _choice(symbols, _CLOSERS[opener]) if opener in _CLOSERS else symbol
