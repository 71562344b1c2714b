"""What the on-device planner says when there is nothing to do."""

from sayso.actions import phrasings
from sayso.actions.registry import Registry

SHOWCASE = ("create_task", "schedule_event", "create_note", "daily_plan", "search_notes", "calculate")
WHAT_I_DO = "I keep your tasks, calendar and notes, and look up sums, times, the weather and files."
NOTHING_TO_CHANGE = "nothing to change"
LEAVES_SOME_OUT, ONLY_A_PART = "leaves some out", "only a part"
REMARKS = {
    "greeting": "Hello! Tell me what to remember, schedule or look up, or say “help”.",
    "thanks": "You’re welcome.",
    "dismiss": "All right. Nothing was changed.",
    "remark": "I saw nothing to do in that, so nothing was saved. To keep it, say “save that as a note”.",
    NOTHING_TO_CHANGE: "I do not know what that refers to, so nothing was changed. Say what it is about, too.",
    LEAVES_SOME_OUT: "I cannot leave some out, so nothing was changed. List them, then say which by number.",
    ONLY_A_PART: "I cannot take just that out, so nothing was changed. You can edit it in the web app.",
    "question": f"I cannot answer that without a language model. {WHAT_I_DO} “Help” gives examples.",
    "unsupported": f"I cannot do that, so nothing was done. {WHAT_I_DO}",
}


def remark_for(intent: str, registry: Registry) -> str:
    if intent == "help":
        examples = [f"  “{phrasings.examples(name)[0]}”" for name in SHOWCASE if name in registry]
        return "\n".join([f"{WHAT_I_DO} Try:", *examples, "“Undo” takes back the last change."])
    return REMARKS.get(intent, REMARKS["unsupported"])
