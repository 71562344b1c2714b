"""Search in 100,000 notes, each with its real vector."""

import hashlib
import os
import statistics
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import platformdirs

from benchmarks.harness import Row, median_of
from benchmarks.phrases import Phrases
from sayso.domain.notes import Note, title_from
from sayso.references.note_index import CANDIDATES
from sayso.store.passages import Sought

NOTES = 100_000
QUERIES = 100
AT_ONCE = 1000


def measure(bench):
    phrases, texts = Phrases(seed=4), {}
    while len(texts) < NOTES:
        texts[phrases.note()] = None
    texts, questions = list(texts), [phrases.question() for _ in range(QUERIES + 5)]
    with bench.core() as core:
        vectors, user_id = embedded(core.encoder, texts), core.owner().user_id
        add_notes(core, user_id, dict(zip(texts, vectors, strict=True)))
        bench.settle()
        recall = statistics.mean(recall_at_10(core, user_id, question, vectors) for question in questions)
    with bench.serving() as (_, me):

        def search(number):
            assert me.post("/notes/search", query=questions[number], limit=10)["items"]

        median = median_of(search, QUERIES)
    yield Row(
        f"Search in {NOTES:,} notes",
        "median 100 ms; recall@10 0.95",
        f"median {median:.0f} ms; recall {recall:.3f}",
        median <= 100 and recall >= 0.95,
    )


def embedded(encoder, texts):
    """Kept in Sayso's cache, since it takes minutes."""
    digest = hashlib.sha256("\n".join([encoder.name, *texts]).encode()).hexdigest()[:16]
    kept = (
        platformdirs.user_cache_path("sayso", appauthor=False, ensure_exists=True) / f"benchmark-{digest}.npy"
    )
    if not kept.exists():
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            batches = (texts[first : first + AT_ONCE] for first in range(0, len(texts), AT_ONCE))
            np.save(kept, np.concatenate(list(pool.map(encoder.embed, batches))))
    return np.load(kept)


def add_notes(core, user_id, vectors):
    texts, model = list(vectors), core.encoder.name
    for first in range(0, len(texts), AT_ONCE):
        with core.store.writing(user_id) as data:
            for text in texts[first : first + AT_ONCE]:
                data.notes.put(Note(title=title_from(text), content=text))
            passages = data.passages.lacking_vectors(model, AT_ONCE)
            data.passages.set_vectors(model, {p.passage_id: vectors[p.text] for p in passages})


def recall_at_10(core, user_id, question, vectors):
    """The share of the ten nearest vectors, by a scan of them all, that the store's own search finds."""
    vector = core.encoder.embed([question])[0]
    tenth = np.sort(vectors @ vector)[-10]
    with core.store.reading(user_id) as data:
        found = data.passages.nearest(Sought(core.encoder.name, vector, CANDIDATES))
    return min(10, sum(passage.likeness >= tenth - 1e-6 for passage in found)) / 10
