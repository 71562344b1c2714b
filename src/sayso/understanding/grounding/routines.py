"""Give a stored routine another time."""

from datetime import datetime

from sayso import when
from sayso.actions.automations.routines import create_routine, delete_routine
from sayso.domain.routines import Routine
from sayso.domain.words import stems
from sayso.references.descriptions import GENERIC
from sayso.understanding.commands import Command
from sayso.understanding.grounding.finding import FITS_ONE, find_target
from sayso.understanding.grounding.situation import Meaning, Situation, make_step


def move_routine(ctx: Situation, command: Command) -> Meaning | None:
    """None unless just one routine is named, and no event or task. The old one goes once the new one is there."""
    named, time = command.get("target"), command.get("when")
    if not (named and time and (wanted := stems(named) - GENERIC)):
        return None
    stored = ctx.data.routines.resembling([])
    fitting = [one for one in stored if wanted <= stems(f"{one.title} routine daily weekly morning evening")]
    if len(fitting) != 1 or find_target(ctx, named, ["event", "task"]).matches.is_firm:
        return None
    (routine,) = fitting
    schedule = when.amend(_describe_schedule(ctx, routine), time, ctx.clock)
    steps = (
        make_step(create_routine, request=routine.title, schedule=schedule),
        make_step(delete_routine, routine_id=routine.id).needing(ctx.step_id()),
    )
    return Meaning(steps, fit=FITS_ONE)


def _describe_schedule(ctx: Situation, routine: Routine) -> str:
    assert isinstance(routine.series_start, datetime)
    clock = ctx.clock
    return f"{when.describe_rule(routine.recurrence, clock)} at {when.show_time(routine.series_start, clock)}"
