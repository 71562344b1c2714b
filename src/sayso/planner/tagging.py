"""A request's slots: what the heads tag, checked against the time grammar and for signs of a misreading."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sayso import when
from sayso.planner import features, slots
from sayso.planner.heads import Intent
from sayso.planner.model import Model
from sayso.planner.splitting import Part
from sayso.planner.words import Word

_CONJUNCTIONS = frozenset({"and", "&", "then", "also", "plus", ".", ";", "\n"})
_LEAD_INS = frozenset({"at", "on", "for", "in", "during", "over", "from", "until", "the", "now", "coming"})
_PLACES_IN_LIST = frozenset({"first", "second", "third", "last", "other"})
_LINKS = frozenset({"to", "till", "until", "-"})
_HOUR = re.compile(r"\d(?:[:.]\d\d|[ap]m)|^[ap]m$", re.IGNORECASE)
_TITLE = "title"
_ITEMS = (_TITLE, slots.ANOTHER, slots.LIKEWISE)


class Tagging(NamedTuple):
    pairs: list[tuple[str, str]]  # each stretch's slot and text, in order
    probability: float
    flaws: int
    strays: int


class _Stretch(NamedTuple):
    slot: str
    start: int
    end: int  # the index of the word after its last


def tag(model: Model, text: str, part: Part, intent: Intent) -> Tagging:
    words = part.passage.words
    spans, probability = model.tag(part.passage, model.schema.intents.index(intent))
    stretches = [_Stretch(model.schema.slots[kind], start, end) for kind, start, end in spans]
    novel = {
        at for at, form in enumerate(features.forms(words)) if form.isalpha() and form not in model.wording
    }
    stretches = _with_texts_whole(_with_items_whole(words, stretches), novel, intent)
    ordinals = {at for at, form in enumerate(features.forms(words)) if form in _PLACES_IN_LIST}
    stretches = _with_target(stretches, novel | ordinals, intent)
    strays = len(novel - _covered(stretches)) if intent.slots else 0
    flaws = _stitches(words, stretches, intent) + _has_two_hours(words, stretches, intent)
    if intent.time_slot:
        for time in _ranges(words, part.passage.times):
            stretches = _with_time_whole(stretches, time, intent.time_slot)
        for time in _times(words, part.passage.times):
            stretches = _with_time_whole(stretches, time, intent.time_slot)
            flaws += not any(_overlap(stretch, time) for stretch in stretches)
    if _denies_a_time(words, stretches, intent):
        probability = 0.0

    places = [(slot, words[start].start, words[end - 1].end) for slot, start, end in stretches]
    if places and words[-1].end < part.end:
        # The heads saw only the beginning. The last slot takes the rest, so that nothing said is lost.
        slot, start, _ = places.pop()
        places.append((slot, start, part.end))
        if intent.kinds.get(slot) != "verbatim":
            probability = 0.0
    return Tagging([(slot, text[start:end]) for slot, start, end in places], probability, flaws, strays)


def _with_items_whole(words: Sequence[Word], stretches: list[_Stretch]) -> list[_Stretch]:
    """Someone who puts commas between items has not run two of them together."""
    if not any(slot == slots.ANOTHER and words[start - 1].text == "," for slot, start, _ in stretches):
        return stretches
    joined = stretches[:1]
    for stretch in stretches[1:]:
        last = joined[-1]
        if stretch.slot == slots.ANOTHER and last.slot in _ITEMS and last.end == stretch.start:
            joined[-1] = last._replace(end=stretch.end)
        else:
            joined.append(stretch)
    return joined


def _with_texts_whole(stretches: list[_Stretch], novel: set[int], intent: Intent) -> list[_Stretch]:
    """A word that no phrasing has, just after a title or the like, is more of it."""
    loose = novel - _covered(stretches)
    grown = []
    for slot, start, end in stretches:
        stop = end
        while stop in loose and intent.kinds.get(slot) in (None, "name", "verbatim"):
            stop += 1
        grown.append(_Stretch(slot, start, stop))
    return grown


def _with_target(stretches: list[_Stretch], naming: set[int], intent: Intent) -> list[_Stretch]:
    """With no target a change falls on the latest record, so a word that could name one is taken for it."""
    slot = next((slot for slot in intent.slots if slot.endswith("_id")), None)
    loose = naming - _covered(stretches)
    if slot is None or not loose or any(stretch.slot == slot for stretch in stretches):
        return stretches
    target = _Stretch(slot, min(loose), min(loose) + 1)
    return _with_texts_whole(sorted([*stretches, target], key=lambda each: each.start), naming, intent)


def _stitches(words: Sequence[Word], stretches: Sequence[_Stretch], intent: Intent) -> int:
    """How often one text is joined across an "and", which is how two requests look when read as one."""
    tagged = _covered(stretches)
    joints = [at for at, form in enumerate(features.spellings(words)) if form in _CONJUNCTIONS]
    texts = set(intent.slots) - {slots.ANOTHER, slots.LIKEWISE}
    return sum(
        any(first.end <= joint < second.start and joint not in tagged for joint in joints)
        for slot in texts
        if intent.kinds.get(slot) in (None, "name")
        for first, second in pairwise(stretch for stretch in stretches if stretch.slot == slot)
    )


def _has_two_hours(words: Sequence[Word], stretches: Sequence[_Stretch], intent: Intent) -> bool:
    """A title, an hour, more title and another hour is how two requests look with nothing between them."""
    if [stretch.slot for stretch in stretches] != [_TITLE, intent.time_slot] * 2:
        return False
    return all(any(_HOUR.search(word.text) for word in words[start:end]) for _, start, end in stretches[1::2])


def _denies_a_time(words: Sequence[Word], stretches: Sequence[_Stretch], intent: Intent) -> bool:
    """Whether the time comes straight after a "not" that no slot has, as in "not at 3"."""
    denials = {at for at, form in enumerate(features.forms(words)) if form == "not"} - _covered(stretches)
    return any(slot == intent.time_slot and start - 1 in denials for slot, start, _ in stretches)


def _times(words: Sequence[Word], spans: Sequence[when.Span]) -> list[range]:
    """The words of each unmistakable time, without opening words that may belong to what comes before."""
    times = []
    for span in spans:
        inside = _inside(words, span)
        # "For 3 hours from 10" lasts that long, and "3 hours from 10" begins that much later.
        lead_ins = (
            _LEAD_INS - {"for"} if any(words[at].text.lower() == "from" for at in inside) else _LEAD_INS
        )
        telling = [at for at in inside if words[at].text.lower() not in lead_ins]
        if span.strong and telling:
            times.append(range(telling[0], inside[-1] + 1))
    return times


def _ranges(words: Sequence[Word], spans: Sequence[when.Span]) -> list[range]:
    """Words such as "five to seven", which may be no time, but are all of one if a part of them is."""
    weak = (_inside(words, span) for span in spans if not span.strong)
    return [range(at[0], at[-1] + 1) for at in weak if len(at) == 3 and words[at[1]].text.lower() in _LINKS]


def _inside(words: Sequence[Word], span: when.Span) -> list[int]:
    return [at for at, word in enumerate(words) if word.start < span.end and span.start < word.end]


def _with_time_whole(stretches: list[_Stretch], time: range, slot: str) -> list[_Stretch]:
    """Where the heads tagged a part of a time, all of it. Only a title gives words up, and never its first."""
    touched = [stretch for stretch in stretches if _overlap(stretch, time)]
    parts = [stretch for stretch in touched if stretch.slot == slot]
    others = [stretch for stretch in touched if stretch.slot != slot]
    opening = next((stretch for stretch in stretches if stretch.slot == _TITLE), None)
    if not parts or any(other.slot not in _ITEMS for other in others):
        return stretches
    if opening and opening.start in time:
        return stretches
    whole = _Stretch(slot, min(parts[0].start, time.start), max(parts[-1].end, time.stop))
    before = [other._replace(end=whole.start) for other in others if other.start < whole.start]
    after = [other._replace(start=whole.end) for other in others if other.end > whole.end]
    untouched = [stretch for stretch in stretches if stretch not in touched]
    return sorted([*untouched, *before, whole, *after], key=lambda stretch: stretch.start)


def _covered(stretches: Sequence[_Stretch]) -> set[int]:
    return {index for stretch in stretches for index in range(stretch.start, stretch.end)}


def _overlap(stretch: _Stretch, words: range) -> bool:
    return stretch.start < words.stop and words.start < stretch.end
