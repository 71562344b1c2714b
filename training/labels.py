"""Labelled sentences, as sentences/README.md describes them. To check files and count their labels:

python -m training.labels FILE...
"""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from sayso.understanding.language import COMMANDS, CONTEXTS

MARK = re.compile(r"\[(\w+) ([^\[\]]+)\]")


@dataclass(frozen=True)
class Part:
    command: str
    marked: str


@dataclass(frozen=True)
class Sentence:
    context: str
    parts: tuple[Part, ...]


def parse_line(line: str) -> Sentence:
    context, _, message = line.partition(" | ")
    if context not in CONTEXTS:
        raise ValueError(f"unknown context {context!r}")
    return Sentence(context, tuple(map(_parse_part, message.split(" ;; "))))


def _parse_part(part: str) -> Part:
    command, _, marked = part.partition(": ")
    if command not in COMMANDS or not marked.strip():
        raise ValueError(f"unknown or empty command {command!r}")
    if strange := {slot for slot, _ in MARK.findall(marked)} - set(COMMANDS[command]):
        raise ValueError(f"{command} has no slot {min(strange)}")
    if set("[]") & set(MARK.sub("", marked)):
        raise ValueError("a stray bracket")
    return Part(command, marked.strip())


def main() -> None:
    commands: Counter[str] = Counter()
    good = bad = 0
    for name in sys.argv[1:]:
        for number, line in enumerate(Path(name).read_text(encoding="utf-8").splitlines(), 1):
            try:
                commands.update(part.command for part in parse_line(line).parts)
                good += 1
            except ValueError as error:
                print(f"{name}:{number}: {error}")
                bad += 1
    print(f"{dict(commands.most_common())}\n{good} good lines, {bad} bad")
    sys.exit(bool(bad))


if __name__ == "__main__":
    main()
