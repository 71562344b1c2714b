"""Turn the policy's verdicts into a plan."""

from collections.abc import Sequence

from sayso.actions.notes.editing import create_note
from sayso.actions.registry import Registry
from sayso.domain.notes import clipped
from sayso.domain.plans import Plan, Step
from sayso.domain.receipts import Option, Question
from sayso.understanding import policy
from sayso.understanding.grounded import GroundedStep
from sayso.understanding.policy import Verdict

MOST_GUESSES = 2
CANNOT_EXCEPT = "I cannot leave some out, so nothing was changed. List them, then say which by number."


def apply_policy(
    registry: Registry, steps: Sequence[GroundedStep], requested: Sequence[GroundedStep]
) -> Plan:
    kept: list[Step] = []
    for grounded in steps:
        step, verdict = grounded.step, policy.judge(grounded, requested)
        if verdict is Verdict.DECLINE or not {*step.depends_on} <= {earlier.id for earlier in kept}:
            continue
        if verdict is Verdict.RUN:
            kept.append(step)
        elif policy.is_guess(grounded):
            kept.append(step.model_copy(update={"doubt": _ask_what_is_meant(registry, grounded)}))
        else:
            kept.append(step.model_copy(update={"tainted": True}))
    return Plan(steps=kept, remarks=[CANNOT_EXCEPT] if len(kept) < len(steps) else [])


def _ask_what_is_meant(registry: Registry, grounded: GroundedStep) -> Question:
    """Keeping the words is always offered, so that none are lost."""
    guesses = [grounded.step, *grounded.alternatives][:MOST_GUESSES]
    keep = Option(label="Keep it as a note", args={"content": grounded.words}, action=create_note.name)
    options = {guess.action: _offer_step(registry, guess) for guess in guesses} | {create_note.name: keep}
    question = f"I am not sure what to do with “{clipped(grounded.words, 80)}”. What do you mean?"
    return Question(question=question, expects="choice", options=list(options.values()))


def _offer_step(registry: Registry, step: Step) -> Option:
    details = ", ".join(clipped(value, 60) for value in step.args.values() if isinstance(value, str))
    label = registry[step.action].label.capitalize()
    return Option(label=f"{label}: {details}" if details else label, args=step.args, action=step.action)
