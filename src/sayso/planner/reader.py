"""Reads a message as intents with arguments. It keeps no state and knows nothing of stored records."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any

from sayso import when
from sayso.domain.values import one_line
from sayso.inference.encoder import Encoder
from sayso.planner import heads, slots, splitting, tagging
from sayso.planner.calibration import Evidence
from sayso.planner.heads import Heads, Intent
from sayso.planner.model import Model
from sayso.planner.splitting import Block, Part
from sayso.planner.words import split_words

SURE = 0.9
"""A reading at least this confident needs no second opinion."""

PLAUSIBLE = 0.4
"""Under this confidence, ask rather than write."""

MOST_REQUESTS = 100
"""Later requests of one message are counted but not read. No plan holds this many."""

BRIEF = 300
"""The rules that set a reading right see no more characters than this, as their work grows faster than the text."""

_DEEPEST_DIVISION = 2  # each level reads the same words again
_SENTENCE_END = re.compile(r"[.!?\n]\s*$")
_ALTERNATIVES = 3
_IMPLIED_HEADING = "to do"
_PLAIN_ITEM = "milk"  # shows what a heading means, whatever stands under it


@dataclass(frozen=True)
class Reading:
    intent: str  # an action's name, or an intent such as "remark" that asks for none
    args: dict[str, Any]  # in the user's own spelling and case, with the phrasing's fixed arguments
    text: str  # the part of the message that this covers
    confidence: float  # that both intent and arguments are right
    alternatives: tuple[tuple[str, float], ...]  # the next best intents, with their probabilities
    evidence: Evidence = field(default_factory=Evidence, repr=False)  # what the confidence was made from
    has_condition: bool = False
    has_exception: bool = False

    @property
    def is_brief(self) -> bool:
        return len(self.text) <= BRIEF

    @property
    def line(self) -> str:
        """The text with single, plain spaces, for a pattern to match."""
        return one_line(self.text)


def runs(readings: list[Reading]) -> list[list[Reading]]:
    """The readings by request: one that names several items has a reading for each."""
    return [list(run) for _, run in groupby(readings, key=lambda reading: (reading.intent, reading.text))]


class Reader:
    """Loads its models on first use, and may be shared between threads."""

    def __init__(self, encoder: Encoder, trained: Heads | None = None) -> None:
        self._encoder = encoder
        self._trained = trained

    def read(self, message: str) -> list[Reading]:
        """One reading for each request in the message, in order. A blank message has none."""
        readings: list[Reading] = []
        for block in splitting.blocks(message):
            read_block = self._read_list if block.items else self._read_prose
            readings += read_block(block, len(readings))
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
        return Model(self._encoder, self._trained or heads.load())

    @cached_property
    def _intents(self) -> dict[str, Intent]:
        return {intent.name: intent for intent in self._model.schema.intents}

    def _read_prose(self, block: Block, earlier: int) -> list[Reading]:
        text = block.text
        readings: list[Reading] = []
        sentence_start = 0  # the first reading of the current sentence
        read_to = 0
        for part in splitting.parts(self._model, text):
            since, read_to = text[read_to : part.end], part.end
            if earlier + len(readings) >= MOST_REQUESTS:
                readings.append(_unread(text[part.start : part.end]))
                continue
            if _SENTENCE_END.search(text, max(part.start - 8, 0), part.start):
                sentence_start = len(readings)
            read = self._read_or_divide(text, part, _DEEPEST_DIVISION)
            if readings and (longer := self._carried_on(readings[-1], read, since)):
                readings[-1] = longer
                continue
            for reading in read:
                continues = len(readings) > sentence_start
                readings.append(self._on_same_day(readings[-1], reading) if continues else reading)
        return readings

    def _carried_on(self, earlier: Reading, later: list[Reading], words: str) -> Reading | None:
        """Words that ask for nothing, straight after a text to keep, are more of that text."""
        if any(reading.intent != "remark" for reading in later):
            return None
        for slot, kind in self._intents[earlier.intent].kinds.items():
            said, found, rest = earlier.text.rpartition(str(earlier.args.get(slot, "\n")))
            if kind == "verbatim" and found and not rest.strip(" .!?"):
                kept = f"{found}{rest}{words}"
                return replace(earlier, args=earlier.args | {slot: kept}, text=f"{said}{kept}")
        return None

    def _on_same_day(self, earlier: Reading, later: Reading) -> Reading:
        """In "dentist on Friday at 9 and haircut at 2", both are on Friday."""
        slot = self._intents[later.intent].time_slot
        if earlier.intent != later.intent or slot not in earlier.args or slot not in later.args:
            return later
        return replace(later, args=later.args | {slot: when.carry_day(earlier.args[slot], later.args[slot])})

    def _read_or_divide(self, text: str, part: Part, depth: int) -> list[Reading]:
        """A part that reads badly may be two requests whose boundary was missed."""
        whole = self._read_part(text, part)
        if whole[0].confidence >= SURE or not depth:
            return whole
        if not (halves := splitting.halves(self._model, text, part)):
            return whole
        first, second = (self._read_or_divide(text, half, depth - 1) for half in halves)
        both_ask = first[-1].args and second[0].args
        if both_ask and first[-1].confidence * second[0].confidence > whole[0].confidence:
            return [*first, *second]
        return whole

    def _read_list(self, block: Block, earlier: int) -> list[Reading]:
        """Each item is read as the end of the heading's sentence, unless the list is a text to keep."""
        room = MOST_REQUESTS - earlier
        heading = block.heading.rstrip(":")
        if heading and room > 0:
            opening = self._read_whole(f"{heading}: {block.items[0]}")[0]
            kinds = self._intents[opening.intent].kinds
            for slot in opening.args:
                if kinds.get(slot) == "verbatim":
                    text = block.text.strip()
                    said, found, _ = opening.text.rpartition(opening.args[slot])
                    body = text[len(said if found and len(said) < len(heading) else block.heading) :]
                    return [replace(opening, args=opening.args | {slot: body.strip()}, text=text)]
        readings: list[Reading] = []
        for item in block.items:
            read = self._read_item(heading, item) if len(readings) < room else [_unread(item)]
            readings += [replace(reading, text=item) for reading in read]
        return readings

    def _read_item(self, heading: str, item: str) -> list[Reading]:
        """An item that is no request, even with its heading, is taken for something to do."""
        readings = self._read_whole(f"{heading}: {item}" if heading else item)
        slot = self._intents[readings[0].intent].repeats
        if heading and slot and (slot not in readings[0].args or (readings[1:] and "," not in item)):
            plain = self._read_whole(f"{heading}: {_PLAIN_ITEM}")[0]  # one line is one item
            if plain.args.get(slot) == _PLAIN_ITEM:
                readings = [replace(plain, args=plain.args | {slot: item})]
        if readings[0].args and readings[0].confidence >= PLAUSIBLE:
            return readings
        implied = self._read_whole(f"{_IMPLIED_HEADING}: {item}")
        ceiling = PLAUSIBLE / 2 if heading else PLAUSIBLE  # ask about a heading that meant nothing
        return [replace(reading, confidence=min(reading.confidence, ceiling)) for reading in implied]

    def _read_whole(self, text: str, intent: str | None = None) -> list[Reading]:
        return self._read_part(text, Part.of(self._model, text, split_words(text)), intent)

    def _read_part(self, text: str, part: Part, given: str | None = None) -> list[Reading]:
        variants = list(zip(self._model.schema.variants, self._model.classify(part.passage), strict=True))
        shares = dict.fromkeys(self._intents, 0.0)
        for variant, share in variants:
            shares[variant.intent] += float(share)
        ranked = sorted(shares.items(), key=lambda pair: -pair[1])
        intent = self._intents[given or ranked[0][0]]
        variant, share = max((v for v in variants if v[0].intent == intent.name), key=lambda v: v[1])

        likelihood = float(share) / max(shares[intent.name], 1e-30)
        if given is None:
            likelihood *= sum(shares[name] for name in self._twins(intent))
        tagged = tagging.tag(self._model, text, part, intent)
        evidence = Evidence(part.probability, likelihood, tagged.probability, tagged.flaws, tagged.strays)
        confidence = self._model.calibration.confidence(evidence)
        alternatives = tuple(pair for pair in ranked if pair[0] != intent.name)[:_ALTERNATIVES]
        covered = text[part.start : part.end]
        return [
            Reading(intent.name, args | variant.fixed, covered, confidence, alternatives, evidence)
            for args in slots.arguments(intent, tagged.pairs)
        ]

    def _twins(self, intent: Intent) -> list[str]:
        """The intent, with those that only the stored records can tell from it."""
        if intent.twins is None:
            return [intent.name]
        return [other.name for other in self._intents.values() if other.twins == intent.twins]


def _unread(text: str) -> Reading:
    return Reading("remark", {}, text, 0.0, ())
