"""Public corpora as lines in the command language. The corpora themselves are not part of the project.

The sentences and their first labels are the work of each corpus's authors, whom its module names. The mapping onto
Sayso's commands is model-made, and leaves out a row that it cannot label surely.
"""

from collections.abc import Iterator
from pathlib import Path

from training.corpora import clinc150, hwu64, smcalflow


def convert(folder: Path) -> Iterator[str]:
    """The lines of smcalflow.jsonl, hwu64.jsonl and clinc150.jsonl in the folder, the same each time."""
    for corpus in (smcalflow, hwu64, clinc150):
        yield from dict.fromkeys(corpus.convert(folder))
