"""From one reading to a step, or to a question that offers the likeliest steps."""

import re
from dataclasses import replace

from sayso.actions.action import Context
from sayso.actions.registry import Registry
from sayso.domain.notes import clipped
from sayso.domain.plans import Step
from sayso.domain.receipts import Option, Question
from sayso.planner.grounding import grounded
from sayso.planner.reader import PLAUSIBLE, SURE, Reader, Reading, runs

OFFERED = 2
WORTH_OFFERING = 0.1
# A wrong delete or completion is the worst mistake, so those need more than a plausible reading.
ENDS_SOMETHING = ("delete_", "complete_")
ENOUGH_TO_END = (PLAUSIBLE + SURE) / 2
# Symbols give the heads little to go on. A dash or a slash alone may be a range or a date.
BARE_SUM = re.compile(
    r"(?:what(?:['’]?s| is) )?((?=.*\d ?[+*×^÷] ?[\d(])[\d .,()+*×^÷/-]{3,200})[=? ]*", re.IGNORECASE
)


class Guesses:
    def __init__(self, reader: Reader, registry: Registry) -> None:
        self._reader = reader
        self._registry = registry

    def step_for(self, ctx: Context, reading: Reading) -> Step | None:
        """None when the reading asks for no action, and no action is a likely second reading."""
        if reading.intent not in self._registry:
            if sum_asked := BARE_SUM.fullmatch(reading.text):
                return Step(action="calculate", args={"expression": sum_asked[1]})
            return self._doubted(ctx, reading) if reading.confidence < PLAUSIBLE else None
        needed = ENOUGH_TO_END if reading.intent.startswith(ENDS_SOMETHING) else PLAUSIBLE
        if reading.confidence >= needed or not self._registry[reading.intent].writes:
            return self._as_step(ctx, reading)
        return self._doubted(ctx, reading)

    def doubts_joined(self, readings: list[Reading]) -> list[Reading]:
        """Words that may not be a list of tasks at all get one question, and not one for each item."""
        joined: list[Reading] = []
        for first, *others in runs(readings):
            if others and first.intent == "create_task" and first.confidence < PLAUSIBLE:
                first, others = replace(first, args=self._reader.read_as(first.text, first.intent).args), []
            joined += [first, *others]
        return joined

    def _doubted(self, ctx: Context, reading: Reading) -> Step | None:
        """The best guess, held back by a question. Keeping the words is always offered, so none are lost."""
        others = [
            name for name, odds in reading.alternatives if odds >= WORTH_OFFERING and name in self._registry
        ]
        readings = [reading] * (reading.intent in self._registry)
        readings += [self._reader.read_as(reading.text, name) for name in others[: OFFERED - len(readings)]]
        if not readings:
            return None
        guesses = [self._as_step(ctx, guess) for guess in readings]
        keep = Option(label="Keep it as a note", args={"content": reading.text}, action="create_note")
        options = {guess.action: self._option(guess) for guess in guesses} | {"create_note": keep}
        question = f"I am not sure what to do with “{clipped(reading.text, 80)}”. What do you mean?"
        doubt = Question(question=question, expects="choice", options=list(options.values()))
        return guesses[0].model_copy(update={"doubt": doubt})

    def _as_step(self, ctx: Context, reading: Reading) -> Step:
        fields = self._registry[reading.intent].arguments.model_fields
        args = {name: value for name, value in reading.args.items() if name in fields}
        return grounded(ctx, self._registry, Step(action=reading.intent, args=args))

    def _option(self, step: Step) -> Option:
        details = ", ".join(clipped(value, 60) for value in step.args.values() if isinstance(value, str))
        label = self._registry[step.action].label.capitalize()
        return Option(label=f"{label}: {details}" if details else label, args=step.args, action=step.action)
