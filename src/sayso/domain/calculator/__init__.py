"""Arithmetic and unit conversion on decimals, from symbols or from words. Nothing is ever evaluated as code."""

from decimal import Decimal, DecimalException, DivisionByZero, Overflow, localcontext

from sayso.domain.calculator.arithmetic import evaluate
from sayso.domain.calculator.tokens import tokenize
from sayso.domain.calculator.units import convert
from sayso.domain.errors import InvalidInput

DIGITS = 100
LARGEST_EXPONENT = 1000
SHOWN_DECIMALS = 10
SHOWN_DIGITS_WITH_UNITS = 6


def calculate(expression: str) -> tuple[Decimal, str | None]:
    """The value, rounded as it should be shown, and its unit if it has one."""
    with localcontext(prec=DIGITS, Emax=LARGEST_EXPONENT, Emin=-LARGEST_EXPONENT):
        try:
            tokens = tokenize(expression)
            if converted := convert(tokens):
                value, unit = converted
                return _round_number(value, max(2, SHOWN_DIGITS_WITH_UNITS - value.adjusted() - 1)), unit
            value = evaluate(tokens)
            return _round_number(value, max(SHOWN_DECIMALS, SHOWN_DECIMALS - value.adjusted() - 1)), None
        except (DivisionByZero, ZeroDivisionError):
            raise InvalidInput("That divides by zero.") from None
        except Overflow:
            raise InvalidInput(f"That is too large: results go up to 10^{LARGEST_EXPONENT}.") from None
        except DecimalException:
            raise InvalidInput("That has no answer among the real numbers.") from None


def show_number(value: Decimal, *, grouped: bool = True) -> str:
    if value and not -20 < value.adjusted() < DIGITS:
        return f"{value:.10e}"
    return f"{value:,f}" if grouped else f"{value:f}"


def _round_number(value: Decimal, decimals: int) -> Decimal:
    if value.adjusted() + decimals < DIGITS:
        value = round(value, decimals)
    return value.normalize() if value else Decimal(0)
