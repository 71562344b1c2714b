"""Reads a message as intents with arguments. It keeps no state and knows nothing of stored records."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sayso.inference.encoder import Encoder
from sayso.planner import heads, slots, splitting
from sayso.planner.heads import Intent
from sayso.planner.model import MAX_WORDS, Model
from sayso.planner.splitting import Block, Part
from sayso.planner.words import split_words

SURE = 0.85
"""A reading at least this confident needs no second opinion."""

PLAUSIBLE = 0.4
"""Under this confidence, ask rather than write."""

_ALTERNATIVES = 3
_IMPLIED_HEADING = "to do"


@dataclass(frozen=True)
class Reading:
    intent: str  # an action's name, or an intent such as "remark" that asks for none
    args: dict[str, Any]  # in the user's own spelling and case, with the phrasing's fixed arguments
    text: str  # the part of the message that this covers
    confidence: float  # that both intent and arguments are right
    alternatives: tuple[tuple[str, float], ...]  # the next best intents, with their probabilities


class Reader:
    """Loads its models on first use, and may be shared between threads."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def read(self, message: str) -> list[Reading]:
        """One reading for each request in the message, in order. A blank message has none."""
        readings: list[Reading] = []
        for block in splitting.blocks(message):
            if block.items:
                readings += self._read_list(block)
            else:
                for part in splitting.parts(self._model, block.text):
                    readings += self._read_or_divide(block.text, part)
        return readings

    def read_as(self, text: str, intent: str) -> Reading:
        """The text's arguments, given its intent. The confidence is that of the arguments alone."""
        if intent not in self._intents:
            raise ValueError(f"no phrasings teach the intent {intent!r}")
        if not text.strip():
            return Reading(intent, {}, "", 0.0, ())
        first, *others = self._read_whole(text, intent)
        if others and (slot := self._intents[intent].repeats):
            items = ", ".join(reading.args[slot] for reading in (first, *others))
            return replace(first, args=first.args | {slot: items})
        return first

    @cached_property
    def _model(self) -> Model:
        return Model(self._encoder, heads.load())

    @cached_property
    def _intents(self) -> dict[str, Intent]:
        return {intent.name: intent for intent in self._model.schema.intents}

    def _read_or_divide(self, text: str, part: Part) -> list[Reading]:
        """A part that reads badly may be two requests whose boundary was missed."""
        whole = self._read_part(text, part)
        if whole[0].confidence >= SURE or not (halves := splitting.halves(self._model, text, part)):
            return whole
        first, second = (self._read_or_divide(text, half) for half in halves)
        both_ask = first[-1].args and second[0].args
        if both_ask and first[-1].confidence * second[0].confidence > whole[0].confidence:
            return [*first, *second]
        return whole

    def _read_list(self, block: Block) -> list[Reading]:
        """Each item is read as the end of the heading's sentence, unless the list is a text to keep."""
        heading = block.heading.rstrip(":")
        if heading:
            opening = self._read_whole(f"{heading}: {block.items[0]}")[0]
            kinds = self._intents[opening.intent].kinds
            for slot in opening.args:
                if kinds.get(slot) == "verbatim":
                    text = block.text.strip()
                    said, found, _ = opening.text.rpartition(opening.args[slot])
                    body = text[len(said if found and len(said) < len(heading) else block.heading) :]
                    return [replace(opening, args=opening.args | {slot: body.strip()}, text=text)]
        return [
            replace(reading, text=item) for item in block.items for reading in self._read_item(heading, item)
        ]

    def _read_item(self, heading: str, item: str) -> list[Reading]:
        """An item that is no request, even with its heading, is taken for something to do."""
        readings = self._read_whole(f"{heading}: {item}" if heading else item)
        if readings[0].args and readings[0].confidence >= PLAUSIBLE:
            return readings
        implied = self._read_whole(f"{_IMPLIED_HEADING}: {item}")
        ceiling = PLAUSIBLE / 2 if heading else PLAUSIBLE  # ask about a heading that meant nothing
        return [replace(reading, confidence=min(reading.confidence, ceiling)) for reading in implied]

    def _read_whole(self, text: str, intent: str | None = None) -> list[Reading]:
        words = split_words(text)
        part = Part(words[0].start, words[-1].end, self._model.encode(text, words[:MAX_WORDS]), 1.0)
        return self._read_part(text, part, intent)

    def _read_part(self, text: str, part: Part, given: str | None = None) -> list[Reading]:
        variants = list(zip(self._model.schema.variants, self._model.classify(part.passage), strict=True))
        shares = dict.fromkeys(self._intents, 0.0)
        for variant, share in variants:
            shares[variant.intent] += float(share)
        ranked = sorted(shares.items(), key=lambda pair: -pair[1])
        intent = self._intents[given or ranked[0][0]]
        variant, share = max((v for v in variants if v[0].intent == intent.name), key=lambda v: v[1])

        tagged, confidence = self._tag(text, part, intent)
        confidence *= part.probability * float(share) / max(shares[intent.name], 1e-30)
        if given is None:
            confidence *= sum(shares[name] for name in self._twins(intent))
        alternatives = tuple(pair for pair in ranked if pair[0] != intent.name)[:_ALTERNATIVES]
        covered = text[part.start : part.end]
        return [
            Reading(intent.name, args | variant.fixed, covered, min(confidence, 1.0), alternatives)
            for args in slots.arguments(intent, tagged)
        ]

    def _tag(self, text: str, part: Part, intent: Intent) -> tuple[list[tuple[str, str]], float]:
        """The (slot, text) pairs of a request, and the probability that they are right."""
        schema, words = self._model.schema, part.passage.words
        spans, probability = self._model.tag(part.passage, schema.intents.index(intent))
        places = [(schema.slots[kind], words[start].start, words[end - 1].end) for kind, start, end in spans]
        if places and words[-1].end < part.end:
            # The heads saw only the beginning. The last slot takes the rest, so that nothing said is lost.
            slot, start, _ = places.pop()
            places.append((slot, start, part.end))
            if intent.kinds.get(slot) != "verbatim":
                probability = 0.0
        return [(slot, text[start:end]) for slot, start, end in places], probability

    def _twins(self, intent: Intent) -> list[str]:
        """The intent, with those that only the stored records can tell from it."""
        if intent.twins is None:
            return [intent.name]
        return [other.name for other in self._intents.values() if other.twins == intent.twins]
