"""Notes, and the passages by which they are searched."""

import re
import textwrap
from datetime import datetime
from typing import ClassVar

from pydantic import Field

from sayso.domain.record import Kind, Record
from sayso.domain.values import Tags, Text, new_id, utc_now

# Short enough that one sentence still shapes its passage's vector.
PASSAGE_LENGTH = 280
TITLE_LENGTH = 80
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")


class Note(Record):
    kind: ClassVar[Kind] = "note"

    note_id: str = Field(default_factory=new_id)
    content: Text = ""
    tags: Tags = Field(default_factory=list)
    written_at: datetime = Field(
        default_factory=utc_now, description="By the clock of the request that made it"
    )

    @property
    def searchable(self) -> str:
        return " ".join([self.title, *self.tags, self.content[:2000]])

    @property
    def is_titled(self) -> bool:
        """Whether the title says more than the content's own opening."""
        return self.title != title_from(self.content)

    def passages(self) -> list[str]:
        """The whole note in short runs of sentences, the first of them led by its title and tags."""
        heading = " ".join([self.title] * self.is_titled + [f"#{tag}" for tag in self.tags])
        passages: list[str] = []
        for sentence in SENTENCE_END.split(f"{heading}\n{self.content}"):
            for piece in textwrap.wrap(sentence, PASSAGE_LENGTH):
                if passages and len(passages[-1]) + len(piece) < PASSAGE_LENGTH:
                    passages[-1] += f" {piece}"
                else:
                    passages.append(piece)
        return passages


def title_from(content: str) -> str:
    first_line = content.strip().partition("\n")[0]
    return clipped(first_line.lstrip("# ") or first_line, TITLE_LENGTH)


def clipped(text: str, length: int) -> str:
    """The text on one line, cut at a word where it is too long."""
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[:length].rsplit(' ', 1)[0]}…"
