"""Sums and units."""

import asyncio
from typing import Annotated

from pydantic import Field

from sayso.actions.action import Context, Effect, Outcome, action
from sayso.actions.arguments import Arguments, Ask
from sayso.actions.services import Services
from sayso.domain import calculator
from sayso.domain.values import Line


class Calculate(Arguments):
    expression: Annotated[
        Line, Ask("What should I work out?"), Field(description="A sum, or '5 miles in km'")
    ]


@action("lookup", Effect.READ)
def calculate(ctx: Context, args: Calculate) -> Outcome:
    """Work out arithmetic or percentages, or convert units."""

    async def work_out(_: Services) -> Outcome:
        value, unit = await asyncio.to_thread(calculator.calculate, args.expression)
        shown = " ".join(filter(None, [calculator.show_number(value), unit]))
        result = {"value": calculator.show_number(value, grouped=False), "unit": unit}
        return Outcome(f"{args.expression.rstrip('?= ')} = {shown}", result)

    return Outcome(fetch=work_out)  # loading the units takes too long to do inside a transaction
