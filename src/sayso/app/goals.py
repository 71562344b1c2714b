"""Turn the plan for a goal, such as "prepare X and email it", into one that keeps track of itself in tasks."""

from typing import Any

from sayso.actions.action import Effect
from sayso.actions.notes.editing import create_note
from sayso.actions.registry import Registry
from sayso.actions.tasks.editing import complete_task, create_task, start_task
from sayso.domain.notes import clipped
from sayso.domain.plans import MAX_STEPS, Plan, Step, referred_to

STEPS_PER_PART = 3
TITLE_LENGTH = 120


def track_goal(plan: Plan, registry: Registry) -> Plan:
    """Each part gets a task, which starts before its work and is completed only by that work's receipt."""
    parts = _find_parts(plan, registry)
    if not parts or len(plan.steps) + STEPS_PER_PART * len(parts) > MAX_STEPS:
        return plan
    # A step that only gathers for a part, as a draft does for its note, is that part's work too.
    part_ids = {part.id for part in parts}
    owner = {name: part.id for part in reversed(parts) for name in part.depends_on} | {
        name: name for name in part_ids
    }
    tasks = [
        Step(
            id=f"{part.id}_task",
            action=create_task.name,
            args={"title": _name_part(part, registry)},
            tainted=part.tainted,
        )
        for part in parts
    ]
    steps = []
    for step in plan.steps:
        begun = [f"{owner[step.id]}_start"] if step.id in owner else []
        work = step.model_copy(update={"depends_on": [*step.depends_on, *begun]})
        steps += (
            _track_part(work, [name for name in step.depends_on if name in part_ids])
            if step in parts
            else [work]
        )
    return Plan(steps=[*tasks, *steps], decisions=plan.decisions, remarks=plan.remarks)


def _track_part(work: Step, earlier_parts: list[str]) -> list[Step]:
    task = f"{work.id}_task"
    which, evidence = {"task_id": f"${task}.task_id"}, {"receipt_id": f"${work.id}.receipt_id"}
    return [
        Step(id=f"{work.id}_start", action=start_task.name, args=which, depends_on=[task, *earlier_parts]),
        work,
        Step(
            id=f"{work.id}_done", action=complete_task.name, args=which | evidence, depends_on=[task, work.id]
        ),
    ]


def _find_parts(plan: Plan, registry: Registry) -> list[Step]:
    """A goal makes something and then sends it out. A plan that only does one of those needs no tasks."""
    sent = [step for step in plan.steps if registry[step.action].effect is Effect.SEND]
    needed = {name for step in sent for name in step.depends_on}
    made = [
        s
        for s in plan.steps
        if s.action == create_note.name and (s.id in needed or _is_sent_as_written(s, sent))
    ]
    is_plain = not any(
        step.doubt or step.action in (start_task.name, complete_task.name) for step in plan.steps
    )
    return [*made, *sent] if made and is_plain else []


def _is_sent_as_written(note: Step, sent: list[Step]) -> bool:
    content = str(note.args.get("content", ""))
    return bool(content) and any(content in str(value) for step in sent for value in step.args.values())


def _name_part(step: Step, registry: Registry) -> str:
    if step.goal:
        return clipped(step.goal, TITLE_LENGTH)
    named: list[Any] = [step.args[name] for name in ("to", "title") if name in step.args]
    about = [", ".join(v) if isinstance(v, list) else str(v) for v in named if not referred_to({"": v})]
    return clipped(": ".join([registry[step.action].label.capitalize(), *about[:1]]), TITLE_LENGTH)
