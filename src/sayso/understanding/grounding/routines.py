"""Commands about a stored routine or price watch."""

from datetime import datetime

from sayso import when
from sayso.actions.automations.routines import ABOUT_ANY, create_routine, delete_routine, find_routines
from sayso.domain.routines import Routine, Watch
from sayso.domain.words import stems
from sayso.references.descriptions import KIND_WORDS, SORT_WORDS, Description
from sayso.understanding.commands import Command
from sayso.understanding.grounding.finding import FITS_ONE, describe_target, find_target
from sayso.understanding.grounding.situation import Meaning, Situation, do, make_step, mentions

SAYS_NOTHING = ABOUT_ANY.union(SORT_WORDS, *KIND_WORDS.values())


def stop_routine(ctx: Situation, command: Command) -> Meaning | None:
    """None if the command is about something else."""
    named = command.get("target")
    is_named = mentions(named, "routine") or mentions(command.unmarked, "routine watching tracking")
    return do(delete_routine, routine_id=named) if is_named or _find_meant(ctx, command) else None


def move_routine(ctx: Situation, command: Command) -> Meaning | None:
    """A routine is never edited, so one with the new schedule takes its place."""
    time, found = command.get("when"), _find_meant(ctx, command)
    if not time or len(found) != 1 or not isinstance(routine := found[0], Routine):
        return None
    assert isinstance(routine.series_start, datetime)
    rule, hour = when.describe_rule(routine.recurrence), when.show_time(routine.series_start, ctx.clock)
    adding = make_step(
        create_routine, request=routine.title, schedule=when.amend(f"{rule} at {hour}", time, ctx.clock)
    )
    stopping = make_step(delete_routine, routine_id=routine.id).needing(ctx.step_id())
    return Meaning((adding, stopping), fit=FITS_ONE)


def _find_meant(ctx: Situation, command: Command) -> list[Routine | Watch]:
    """Those that have the target's words, unless a task, an event or a note has them too."""
    named = command.get("target") or ""
    if not (stems(named) - SAYS_NOTHING and (found := find_routines(ctx, named))):
        return []
    other = find_target(ctx, describe_target(command), ["event", "task", "note"]).matches
    is_pointed_at = other.pointed_at and Description.literal(named).kind
    return [] if is_pointed_at or (other.is_firm and not other.pointed_at) else found
