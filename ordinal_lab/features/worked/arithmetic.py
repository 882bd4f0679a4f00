"""Lines of arithmetic that can be checked by hand: the printed numbers give the printed result."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from ordinal_lab.features.worked.formulas import Line, Numbers, Printed, Term, added, equation

# With this many digits beyond the default five, a double is written in full.
MAX_EXTRA_DIGITS = 12
FEWEST_DECIMALS = 2


@dataclass(frozen=True)
class Calculation:
    """An expression in numbers. `write` gives its terms, and `compute` its value from the `operands` as printed."""

    operands: Sequence[float]
    write: Callable[[Numbers], Line]
    compute: Callable[..., Fraction | float]


@dataclass(frozen=True)
class Product:
    """A term of a sum, and the objects that it comes from."""

    factors: Sequence[float]
    objects: tuple[int, ...] = ()


def sum_of(products: Iterable[Product]) -> Calculation:
    """Return the calculation that adds up these products."""
    terms = list(products)

    def write(number: Numbers) -> Line:
        return added(Term(number.product(*term.factors), term.objects) for term in terms)

    def compute(*operands: Fraction) -> Fraction:
        remaining = iter(operands)
        return Fraction(sum(math.prod(next(remaining) for _ in term.factors) for term in terms))

    return Calculation([factor for term in terms for factor in term.factors], write, compute)


def formula(
    template: str, compute: Callable[..., Fraction | float], *operands: float, objects: tuple[int, ...] = ()
) -> Calculation:
    """Return a calculation of one term, written by filling in a template.

    Each # in the `template` stands for the next operand. So does each @, but it puts a negative one in brackets.
    """

    def write(number: Numbers) -> Line:
        remaining = iter(operands)
        tex = ""
        for character in template:
            if character == "#":
                tex += number(next(remaining))
            elif character == "@":
                tex += number.factor(next(remaining))
            else:
                tex += character
        return [Term(tex, objects)]

    return Calculation(operands, write, compute)


def _results(number: Numbers, result: float) -> Iterator[Printed]:
    """Yield the ways to print a result, the best first.

    One more digit settles a tie in rounding. Fewer digits leave out those that the solver's rounding has spoilt.
    """
    default = number.printed(result)
    yield default
    yield number.finer(1).printed(result)
    for decimals in range(default.decimals - 1, FEWEST_DECIMALS - 1, -1):
        yield Printed.rounded(result, decimals)


def worked_out(number: Numbers, calculation: Calculation, result: float) -> tuple[Line, Printed]:
    """Return the calculation, written with enough digits to give the result, and the result as it is printed.

    The calculation is empty if its terms cancel more digits than a double has.
    """

    @cache
    def value_with(extra: int) -> Fraction | None:
        finer = number.finer(extra)
        try:
            return Fraction(calculation.compute(*(finer.printed(each).value for each in calculation.operands)))
        except ZeroDivisionError:  # a tiny divisor is printed as 0 until there are enough digits
            return None

    for printed in _results(number, result):
        for extra in range(MAX_EXTRA_DIGITS + 1):
            value = value_with(extra)
            if value is not None and printed.is_rounding_of(value):
                is_exact = printed.is_exact and printed.value == value
                return calculation.write(number.finer(extra)), replace(printed, is_exact=is_exact)
    return [], number.printed(result)


def calculated(number: Numbers, name: str | Term, calculation: Calculation, result: float, *objects: int) -> Line:
    """Write the line `name` = calculation = result, and link the result to the `objects`."""
    terms, printed = worked_out(number, calculation, result)
    return equation(name, terms, Term(printed.tex, objects))
