"""Change the mail that has just been shown: "make it say…", "change the subject to…". It then waits again."""

import re
from collections.abc import Sequence

from sayso.domain.receipts import Receipt
from sayso.understanding.commands import Command

LEAD = r"(?:(?:no|oh|ok|okay|actually|wait|sorry|please|can you|could you)[ ,]+)*"
CHANGES = {
    "subject": r"(?:(?:change|set|make) the subject(?: line)?(?: to| be)?:?|(?:the )?subject(?: should be|:))",
    "body": r"(?:(?:change|set) the (?:body|text|message) to|change it to say|make it say|it should say):?",
    "to": r"(?:(?:send|address) (?:it|that|this) to|change the (?:recipient|address) to|it should go to)",
}
SHAPES = {
    name: re.compile(rf"{LEAD}{words}\s+(.+?)(?:,? instead\.?)?", re.IGNORECASE | re.DOTALL)
    for name, words in CHANGES.items()
}
QUOTED = re.compile(r"[\"“](.+)[\"”]\.?", re.DOTALL)


def revising(message: str, waiting: Sequence[Receipt]) -> Command | None:
    if [(receipt.action, receipt.status) for receipt in waiting] != [("send_email", "pending_approval")]:
        return None
    (draft,) = waiting
    for name, shape in SHAPES.items():
        if said := shape.fullmatch(message.strip()):
            quoted = QUOTED.fullmatch(said[1])
            args: dict[str, str | None] = {
                name: quoted[1] if quoted else said[1].rstrip("." * (name != "body"))
            }
            if name == "body" and draft.args["body"].startswith(draft.args["subject"].rstrip("…")):
                args["subject"] = None  # it was only the old text's beginning
            return Command("revise", args, receipt_id=draft.id)
    return None
