"""Turns examples into arrays, in batches of one length so that nothing needs padding or masks."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sayso.actions.phrasings import Library
from sayso.inference.encoder import Encoder
from sayso.planner import crf, features, slots
from sayso.planner.features import Floats, Indices, Vocabulary
from sayso.planner.heads import Intent, Schema, Variant
from sayso.planner.training.corpus import Example

_WORD_CLUES = 3000
_PASSAGE_CLUES = 6000
_BATCH = 48
_USES_OF_WORDING = 3
_Halves = NDArray[np.float16]


@dataclass(frozen=True)
class Batch:
    vectors: Floats
    word_clues: Indices
    passage_clues: Indices
    parts: Indices
    requests: Indices  # the rows that hold a single request; the arrays below have only those
    variants: Indices
    intents: Indices
    slots: Indices


class Dataset:
    def __init__(self, library: Library, examples: Sequence[Example], vectors: Sequence[_Halves]) -> None:
        word_clues = [features.word_clues(e.words, features.times_in(e.text, e.words)) for e in examples]
        passage_clues = [features.passage_clues(each.words) if each.variant else [] for each in examples]
        intents = _intents(library, examples)
        self.schema = Schema(
            intents=intents,
            variants=_variants(examples),
            slots=sorted({slot for intent in intents for slot in intent.slots}),
            wording=_wording(examples),
            word_clues=_commonest((clue for each in word_clues for w in each for clue in w), _WORD_CLUES),
            passage_clues=_commonest((clue for each in passage_clues for clue in each), _PASSAGE_CLUES),
        )
        self._examples = examples
        self._vectors = vectors
        self._word_clues = [
            np.stack([self.schema.word_clues.look_up(w) for w in each]) for each in word_clues
        ]
        self._passage_clues = [self.schema.passage_clues.look_up(each) for each in passage_clues]

    def shuffled(self, random: np.random.Generator) -> Iterator[tuple[float, Batch]]:
        """One epoch's batches, each with the share of the epoch that came before it."""
        by_length: dict[int, list[int]] = defaultdict(list)
        for row in random.permutation(len(self._examples)).tolist():
            by_length[len(self._examples[row].words)].append(row)
        batches = [
            rows[at : at + _BATCH] for rows in by_length.values() for at in range(0, len(rows), _BATCH)
        ]
        for done, index in enumerate(random.permutation(len(batches))):
            yield done / len(batches), self._batch(batches[index])

    def _batch(self, rows: list[int]) -> Batch:
        examples = [self._examples[row] for row in rows]
        length = len(examples[0].words)
        names = [intent.name for intent in self.schema.intents]
        variants = [example.variant for example in examples if example.variant]
        requests = [index for index, example in enumerate(examples) if example.variant]
        passage_clues = np.zeros((len(requests), 2 * length + 1), dtype=np.intp)
        slot_tags = np.zeros((len(requests), length), dtype=np.intp)
        for at, index in enumerate(requests):
            clues = self._passage_clues[rows[index]]
            passage_clues[at, : len(clues)] = clues
            spans = (
                crf.Span(self.schema.slots.index(slot), *place) for slot, *place in examples[index].spans
            )
            slot_tags[at] = crf.tags_of(spans, length)
        return Batch(
            vectors=np.stack([self._vectors[row] for row in rows]).astype(np.float32),
            word_clues=np.stack([self._word_clues[row] for row in rows]),
            passage_clues=passage_clues,
            parts=np.stack([crf.tags_of(_parts(example), length) for example in examples]),
            requests=np.array(requests, dtype=np.intp),
            variants=np.array([self.schema.variants.index(variant) for variant in variants], dtype=np.intp),
            intents=np.array([names.index(variant.intent) for variant in variants], dtype=np.intp),
            slots=slot_tags,
        )


def encode(examples: Sequence[Example], encoder: Encoder, cache: Path) -> list[_Halves]:
    """Each example's word vectors. The cache keeps those of the last run."""
    passages = [features.spellings(example.words) for example in examples]
    keys = [hashlib.sha256("\0".join([encoder.name, *words]).encode()).hexdigest()[:20] for words in passages]
    known: dict[str, _Halves] = {}
    if cache.exists():
        with np.load(cache) as stored:
            known = dict(zip(stored["keys"], np.split(stored["vectors"], stored["ends"][:-1]), strict=True))
    if missing := {key: words for key, words in zip(keys, passages, strict=True) if key not in known}:
        with ThreadPoolExecutor(cpu_count()) as pool:
            found = pool.map(lambda words: encoder.embed_words(words).astype(np.float16), missing.values())
            known.update(zip(missing, found, strict=True))
    vectors = [known[key] for key in keys]
    if missing:
        cache.parent.mkdir(parents=True, exist_ok=True)
        draft = cache.with_suffix(".draft.npz")
        np.savez(draft, keys=keys, vectors=np.concatenate(vectors), ends=np.cumsum([len(v) for v in vectors]))
        draft.replace(cache)
    return vectors


def _parts(example: Example) -> list[crf.Span]:
    if example.variant:
        return [crf.Span(0, 0, len(example.words))]
    return [crf.Span(0, start, end) for _, start, end in example.spans]


def _commonest(clues: Iterable[str], limit: int) -> Vocabulary:
    return Vocabulary.of(clue for clue, _ in Counter(clues).most_common(limit))


def _wording(examples: Sequence[Example]) -> list[str]:
    uses = Counter(
        form
        for example in examples
        if example.variant and example.spans
        for index, form in enumerate(features.forms(example.words))
        if not any(start <= index < end for _, start, end in example.spans)
    )
    return sorted(form for form, count in uses.items() if count >= _USES_OF_WORDING)


def _variants(examples: Sequence[Example]) -> list[Variant]:
    return list({repr(example.variant): example.variant for example in examples if example.variant}.values())


def _intents(library: Library, examples: Sequence[Example]) -> list[Intent]:
    used: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        if example.variant:
            used[example.variant.intent].update(slot for slot, _, _ in example.spans)
    for name, phrasings in library.intents.items():
        if unknown := set(phrasings.kinds.values()) - slots.KINDS:
            raise ValueError(f"{name} has slots of an unknown kind: {', '.join(sorted(unknown))}")
    return [
        Intent(name, sorted(used[name]), dict(phrasings.kinds), phrasings.repeats, phrasings.twins)
        for name, phrasings in library.intents.items()
    ]
