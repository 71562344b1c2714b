"""From the phrasings to the heads."""

from collections.abc import Callable

from platformdirs import user_cache_path

from sayso.actions import phrasings
from sayso.inference.encoder import Encoder
from sayso.planner.heads import Heads
from sayso.planner.training import calibrating, dataset, fitting
from sayso.planner.training.corpus import Corpus
from sayso.planner.training.fingerprint import fingerprint


def build(report: Callable[[str], None]) -> Heads:
    made_from, library, encoder = fingerprint(), phrasings.load(), Encoder()
    examples = Corpus(library, encoder.vocabulary()).examples()
    report(f"Encoding {len(examples):,} examples")
    vectors = dataset.encode(examples, encoder, user_cache_path("sayso") / "training-vectors.npz")
    data = dataset.Dataset(library, examples, vectors)
    heads = Heads(data.schema, fitting.fit(data, report), made_from)
    report("Calibrating")
    return calibrating.calibrated(heads, encoder)
