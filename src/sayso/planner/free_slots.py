"""Book one of the free slots that the last reply listed: "take the second one for the review"."""

import re
from datetime import datetime, timedelta

from sayso import when
from sayso.domain.events import DEFAULT_LENGTH
from sayso.domain.plans import Step
from sayso.domain.values import one_line
from sayso.planner.answers import NEGATION
from sayso.planner.dialogue import Dialogue
from sayso.planner.reader import BRIEF

PLACES = {
    "first": 0,
    "1st": 0,
    "earliest": 0,
    "second": 1,
    "2nd": 1,
    "third": 2,
    "3rd": 2,
    "fourth": 3,
    "last": -1,
}
LEAD = r"(?:(?:ok|okay|great|good|cool|yes|then|please|let['’]?s|i['’]?ll|can you)[ ,]+)*"
VERB = r"(?:book|take|use|grab|schedule|put|block(?: out| off)?|reserve|do|go with)"
SLOT = rf"(?:the (?P<place>{'|'.join(PLACES)})(?: free)?(?: (?:one|slot|gap|option))?|that(?: one| slot)?|it)"
TITLE = r"(?:an? |the )?(?P<title>.+?)"
SHAPES = [
    re.compile(rf"{LEAD}{shape}(?:,? please)?[.!]?", re.IGNORECASE)
    for shape in (
        rf"(?:{VERB} |(?=the )){SLOT}(?: (?:for|as|to) {TITLE})?",
        rf"{VERB} {TITLE} (?:in|into|for|at) {SLOT}",
    )
]
PURPOSE = re.compile(r".*\bfor (?:an? |the )(.+?)[?.! ]*", re.IGNORECASE)


def booking(ctx: Dialogue) -> Step | None:
    message = ctx.request.message.strip()
    said = next(filter(None, (shape.fullmatch(message) for shape in SHAPES)), None)
    if said is None or NEGATION.search(message.lower()):
        return None
    offer = next((r.result for r in ctx.state.receipts if r.action == "find_free_time"), {})
    if not (listed := offer.get("slots")):
        return None
    args = {"title": title} if (title := said["title"] or _purpose(ctx)) else {}
    place = PLACES[said["place"].lower()] if said["place"] else 0 if len(listed) == 1 else len(listed)
    if place < len(listed):  # or else the step asks when
        start, end = (datetime.fromisoformat(listed[place][name]) for name in ("start_time", "end_time"))
        wanted = timedelta(minutes=offer["minutes"]) if offer["minutes"] else DEFAULT_LENGTH
        args |= {"start_time": start.isoformat(), "end_time": min(end, start + wanted).isoformat()}
    return Step(action="schedule_event", args=args)


def _purpose(ctx: Dialogue) -> str | None:
    """What the time was sought for: "find 45 minutes for a haircut next week"."""
    last = ctx.state.last
    words = last.message if last else ""
    for span in reversed([span for span in when.find(words) if span.strong]):
        words = words[: span.start] + words[span.end :]
    purpose = PURPOSE.fullmatch(one_line(words)) if len(words) <= BRIEF else None
    return purpose[1] if purpose else None
