"""Requests that build on the one before: "look it up and keep it as a note", "draft an agenda and email it"."""

from sayso.actions.action import Context
from sayso.actions.registry import Registry
from sayso.domain.notes import TITLE_LENGTH, clipped
from sayso.domain.plans import Step
from sayso.planner import dialogue
from sayso.planner.reader import Reading
from sayso.references.anchors import Counted

ABOUT_PREVIOUS, KEEP_AS_NOTE = "about_previous", "save_note"
# The arguments that take what came before, and a heading for it.
TAKES = {
    "send_email": ("body", "subject"),
    "create_note": ("content", "title"),
    "create_notion_page": ("content", "title"),
}
TIME_ARGUMENT = {
    "create_task": "due_date",
    "update_task": "due_date",
    "schedule_event": "start_time",
    "update_event": "start_time",
}


def chained(ctx: Context, registry: Registry, parts: list[tuple[Reading, Step]]) -> list[Step]:
    steps: list[Step] = []
    for reading, step in parts:
        if reading.args.get(ABOUT_PREVIOUS) and step.action in TAKES:
            step = _on_last_step(steps, step) if steps else _on_last_reply(ctx, registry, step)
        elif reading.args.get(ABOUT_PREVIOUS) and steps:
            step = _counted_from(ctx, steps[-1], step)
        _append(steps, step)
        if reading.args.get(KEEP_AS_NOTE):
            _append(steps, _on_last_step(steps, Step(action="create_note")))
    return steps


def _append(steps: list[Step], step: Step) -> None:
    steps.append(step.model_copy(update={"id": f"step{len(steps) + 1}"}))


def _on_last_step(steps: list[Step], step: Step) -> Step:
    last = steps[-1]
    if last.action == "create_task" and last.args.keys() == {"title"}:
        # A task cannot be sent, so this one names something to write now.
        steps[-1] = Step(id=last.id, action="draft_document", args={"topic": last.args["title"]})
        draft = {"title": f"${last.id}.title", "content": f"${last.id}.content"}
        if step.action == "create_note":
            return step.model_copy(update={"args": draft | step.args, "depends_on": [last.id]})
        _append(steps, Step(action="create_note", args=draft, depends_on=[last.id], goal=last.args["title"]))
        last = steps[-1]
    if last.action == "create_note":
        return _given(step, f"${last.id}.content", f"${last.id}.title", [last.id])
    heading = last.args.get("query") or last.action.replace("_", " ").capitalize()
    return _given(step, f"${last.id}.text", clipped(heading, TITLE_LENGTH), [last.id])


def _counted_from(ctx: Context, last: Step, step: Step) -> Step:
    """As in "and remind me an hour before"."""
    argument = TIME_ARGUMENT.get(step.action, "")
    counted = Counted.read(ctx.clock, step.args.get(argument, ""))
    if counted is None or last.action not in TIME_ARGUMENT:
        return step
    anchor = f"${last.id}.{last.action.partition('_')[2]}_id"
    title = last.args.get("title") or f"${last.id}.title"
    args = {"title": title} | step.args | {argument: counted.naming(anchor)}
    return step.model_copy(update={"args": args, "depends_on": [last.id]})


def _on_last_reply(ctx: Context, registry: Registry, step: Step) -> Step:
    """With no reply to take, the step goes on to ask for its text."""
    last = dialogue.last_exchange(ctx)
    receipts = dialogue.last_receipts(ctx)
    if last is None or any(receipt.status != "done" for receipt in receipts):
        return step
    notes = [mention for receipt in receipts for mention in receipt.mentions if mention.kind == "note"]
    is_about_a_note = len(notes) == 1 and all(registry[r.action].area == "knowledge" for r in receipts)
    if is_about_a_note and (note := ctx.data.notes.get(notes[0].id)):
        return _given(step, note.content, note.title, [])
    if not (
        receipts or last.model_calls
    ):  # Sayso had nothing to say of it, so the user means their own words
        return _given(step, last.message, clipped(last.message, TITLE_LENGTH), [])
    return _given(step, last.response, clipped(last.message, TITLE_LENGTH), [])


def _given(step: Step, text: str, heading: str, depends_on: list[str]) -> Step:
    args = dict(zip(TAKES[step.action], (text, heading), strict=True)) | step.args
    return step.model_copy(update={"args": args, "depends_on": depends_on})
