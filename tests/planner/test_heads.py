from random import Random

import numpy as np
import pytest

from sayso.actions import phrasings
from sayso.actions.phrasings import Group, Library, Phrasings
from sayso.planner import crf, features, heads, network
from sayso.planner.calibration import Calibration, Evidence
from sayso.planner.training import calibrating, fitting, gradients
from sayso.planner.training.corpus import Corpus
from sayso.planner.training.dataset import Dataset
from sayso.planner.training.fingerprint import fingerprint, substance
from sayso.planner.training.templates import Grammar, Piece, escape

TOY = Library(
    intents={
        "wave": Phrasings((Group(("wave at {person} now",), count=6),), slots={"person": "name"}),
        "bow": Phrasings(
            (Group(("bow to {person} now",), count=6, fixed={"deep": True}),), slots={"person": "name"}
        ),
    },
    fillers={"name": ("Ann|Bo",), "request_frame": ("{request}",), "joiner": ("( and )",)},
)


@pytest.fixture(scope="module")
def toy_examples():
    return Corpus(TOY, vocabulary=[]).examples()


@pytest.fixture(scope="module")
def toy_dataset(toy_examples):
    examples, random = toy_examples[:14], np.random.default_rng(0)
    return Dataset(TOY, examples, [random.normal(0, 0.3, (len(each.words), 384)) for each in examples])


def test_the_heads_are_up_to_date():
    assert heads.load().fingerprint == fingerprint(), "rebuild them: python -m sayso.planner.training"


def test_the_heads_are_small():
    assert heads.PATH.stat().st_size < 2_000_000


@pytest.mark.parametrize("name", ["code.py", "data.toml"])
def test_the_fingerprint_ignores_line_endings_and_comments_but_not_content(tmp_path, name):
    def of(content):
        (tmp_path / name).write_bytes(content)
        return substance(tmp_path / name)

    assert of(b"a = '''\nx\n'''\n") == of(b"# why\r\na = '''\r\nx\r\n'''\r\n") != of(b"a = '''\ny\n'''\n")


def test_templates_expand_choices_fillers_and_slots():
    grammar = Grammar({"pet": ["cat|dog"]})
    drawn = [
        grammar.draw(r"(feed|walk) [my ]{who}{mark:\(!\)}", {"who": "pet"}, Random(n)) for n in range(99)
    ]
    assert {"".join(piece.text for piece in pieces) for pieces in drawn} == {
        f"{verb} {my}{pet}(!)" for verb in ("feed", "walk") for my in ("", "my ") for pet in ("cat", "dog")
    }
    assert {pieces[-2] for pieces in drawn} == {Piece("cat", "who"), Piece("dog", "who")}


@pytest.mark.parametrize("template", ["(a|b", "a]", "{slot:a", "{ a", "(a]"])
def test_a_malformed_template_is_named(template):
    with pytest.raises(ValueError, match="in the template"):
        Grammar({}).draw(template, {}, Random(0))


def test_escaped_text_expands_to_itself():
    text = "a (b|c) [d] {e} <f> C:\\new\ng"
    assert "".join(piece.text for piece in Grammar({}).draw(escape(text), {}, Random(0))) == text


def test_calibration_tempers_heads_that_are_too_bold():
    bold, certain = Evidence(slots=0.9), Evidence()
    assert Calibration().confidence(bold) == pytest.approx(0.9, abs=0.001)
    fitted = calibrating.fit([(bold, True), (bold, False), (certain, True)] * 100)
    assert fitted.confidence(bold) == pytest.approx(0.5, abs=0.1)
    assert fitted.confidence(certain) > 0.95
    assert fitted.confidence(Evidence(slots=0.0)) == 0


def test_phrasings_alone_define_the_intents_and_their_slots(toy_dataset, toy_examples):
    assert {intent.name: intent.slots for intent in toy_dataset.schema.intents} == {
        "wave": ["person"],
        "bow": ["person"],
    }
    assert [variant.fixed for variant in toy_dataset.schema.variants] == [{}, {"deep": True}]
    assert toy_examples == Corpus(TOY, vocabulary=[]).examples()


def test_every_intent_with_arguments_has_display_examples():
    assert all(phrasings.examples(intent.name) for intent in heads.load().schema.intents if intent.slots)
    assert phrasings.examples("no_such_action") == []


def test_the_chain_agrees_with_trying_every_tagging():
    random = np.random.default_rng(1)
    scores, transitions = random.normal(size=(1, 4, 5)), random.normal(size=(5, 5))
    odds = {tags: np.exp(path_score(scores[0], transitions, tags)) for tags in taggings(4, 5)}
    best = max(odds, key=odds.get)
    spans, probability = crf.Chain(scores, transitions).best()
    assert spans == crf.spans_of(best)
    assert probability == pytest.approx(odds[best] / sum(odds.values()))


def test_the_gradients_match_finite_differences(toy_dataset, monkeypatch):
    monkeypatch.setattr(gradients, "_LABEL_SMOOTHING", 0)
    random, masks = np.random.default_rng(2), toy_dataset.schema.slot_masks()
    initial = fitting.initial_weights(toy_dataset.schema, random)
    weights = {name: values + random.normal(0, 0.05, values.shape) for name, values in initial.items()}
    batch = next(b for _, b in toy_dataset.shuffled(random) if len(b.requests) > 1 and b.parts.shape[1] == 4)
    backpropagation = gradients.Backpropagation(weights, masks, random=None)
    backpropagation.run(batch)

    assert backpropagation.gradients.keys() == weights.keys()
    for name, gradient in backpropagation.gradients.items():
        nudge = random.normal(0, 1e-7, gradient.shape)
        if name.endswith("_clues"):
            nudge[0] = 0
        above, below = (loss(weights | {name: weights[name] + sign * nudge}, batch) for sign in (1, -1))
        assert (above - below) / 2 == pytest.approx(np.sum(gradient * nudge), rel=1e-3), name


def test_saved_heads_load_nearly_unchanged(toy_dataset, tmp_path):
    weights = fitting.initial_weights(toy_dataset.schema, np.random.default_rng(3))
    calibration = Calibration(slots_slope=0.5)
    heads.Heads(toy_dataset.schema, weights, "mark", calibration).save(tmp_path / "heads.npz")
    loaded = heads.load(tmp_path / "heads.npz")
    assert (loaded.schema, loaded.fingerprint, loaded.calibration) == (
        toy_dataset.schema,
        "mark",
        calibration,
    )
    assert all(np.allclose(loaded.weights[name], weights[name], atol=0.005) for name in weights)


def taggings(length, tags):
    for tagging in np.ndindex(*[tags] * length):
        pairs = zip((crf.OUTSIDE, *tagging), tagging, strict=False)
        if all(tag % 2 or tag == crf.OUTSIDE or before in (tag, tag - 1) for before, tag in pairs):
            yield tagging


def path_score(scores, transitions, tags):
    return scores[np.arange(len(tags)), tags].sum() + transitions[tags[:-1], tags[1:]].sum()


def loss(weights, batch):
    """The training loss, the slow and obvious way."""

    def tagging(inputs, layer, right):
        transitions = weights[f"{layer}_transitions"]
        return sum(
            np.logaddexp.reduce([path_score(scores, transitions, tags) for tags in taggings(*scores.shape)])
            - path_score(scores, transitions, tuple(tags))
            for scores, tags in zip(network.linear(inputs, weights, layer), right, strict=True)
        )

    def classifying(inputs, layer):
        shares = network.softmax(network.linear(inputs, weights, layer))
        return -np.log(shares[np.arange(len(shares)), batch.variants]).sum()

    states = network.recur(weights, network.embed(weights, batch.vectors, batch.word_clues)).states
    requests, gists = states[batch.requests], features.gist(batch.vectors[batch.requests])
    return (
        gradients.PARTS_WEIGHT * tagging(states, "parts", batch.parts)
        + tagging(network.slot_units(weights, requests, batch.intents), "slots", batch.slots)
        + classifying(requests.max(axis=1), "variants")
        + classifying(network.gist_units(weights, gists, batch.passage_clues), "gist_variants")
    )
