"""The pieces of a worked solution, in LaTeX. A term knows the objects that it comes from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

LARGEST_DENOMINATOR = 99
# This marker follows a rounded number, until `line` removes it and turns the equals signs after it into ≈.
_ROUNDED = "\0"


@dataclass(frozen=True)
class Term:
    """A piece of a formula, and the indices of the objects that it comes from.

    It shows either `tex`, which never holds a user's text, or the literal `words`.
    """

    tex: str = ""
    objects: tuple[int, ...] = ()
    words: str = ""


Line = list[Term]


@dataclass(frozen=True)
class Table:
    """A table of terms. Its first row and its first column are headings."""

    rows: list[Line]


@dataclass(frozen=True)
class Lines:
    """Several formulas. If they `are_short`, they may stand side by side."""

    lines: list[Line]
    are_short: bool = False


Block = str | Lines | Table


@dataclass(frozen=True)
class Step:
    """One step of a solution. A block of text may hold formulas between dollar signs.

    In an exercise, `task` asks for the step, and the blocks whose indices are in `given` are shown with it.
    """

    title: str
    task: str
    blocks: list[Block] = field(default_factory=list)
    given: tuple[int, ...] = ()


@dataclass(frozen=True)
class Printed:
    """A number's `text`, the `value` that a reader takes it for, and the `decimals` to which it claims to be right."""

    text: str
    value: Fraction
    decimals: int
    is_exact: bool

    @classmethod
    def rounded(cls, value: float, decimals: int) -> "Printed":
        """Round to so many decimals, and drop any zeros at the end."""
        text = f"{Decimal(repr(float(value))):.{decimals}f}".rstrip("0").rstrip(".")
        if text == "-0":  # the format option "z" would do this, but for a Decimal it needs a module that Pyodide lacks
            text = "0"
        return cls(text, Fraction(text), decimals, is_exact=False)

    @property
    def tex(self) -> str:
        return self.text if self.is_exact else f"{self.text}{_ROUNDED}"

    def is_rounding_of(self, value: Fraction) -> bool:
        """Return whether `value` rounds to this number, whichever way a reader breaks ties."""
        return bool(2 * abs(value - self.value) * 10**self.decimals < 1)


@lru_cache(20_000)
def _printed(value: float, digits: int, noise: float) -> Printed:
    """Print a number exactly if possible. A relative difference below `noise` counts as the solver's rounding."""
    if abs(value) < noise / 10:
        return Printed("0", Fraction(0), digits - 1, is_exact=True)
    decimals = max(2, digits - 1 - Decimal(repr(value)).adjusted())
    decimal = Printed.rounded(value, decimals)
    if abs(float(decimal.value) - value) <= noise * abs(value):
        return replace(decimal, is_exact=True)
    near = Fraction(value).limit_denominator(LARGEST_DENOMINATOR)
    if abs(near - value) <= noise * min(1, abs(value)):
        sign = "-" if value < 0 else ""
        return Printed(rf"{sign}\frac{{{abs(near.numerator)}}}{{{near.denominator}}}", near, decimals, is_exact=True)
    return decimal


@dataclass(frozen=True)
class Numbers:
    """Writes a number exactly if a short decimal or a small fraction can, and otherwise to so many `digits`.

    The `extra` digits come on top of those, for terms that cancel. They make the test for an exact number stricter too.
    """

    digits: int = 5
    extra: int = 0

    def finer(self, extra: int) -> "Numbers":
        """Return a writer with `extra` more digits."""
        return Numbers(self.digits, self.extra + extra)

    def printed(self, value: float) -> Printed:
        digits = max(self.digits, len(f"{abs(value):.0f}") + 2) + self.extra
        return _printed(float(value), digits, 10.0 ** (-10 - self.extra))

    def __call__(self, value: float) -> str:
        return self.printed(value).tex

    def factor(self, value: float) -> str:
        """Write a number as a factor, which is in brackets if it is negative."""
        text = self(value)
        return f"({text})" if text.startswith("-") else text

    def product(self, *values: float) -> str:
        """Write a product. The first factor's sign stays in front, so that the product can be a term of a sum."""
        return r" \cdot ".join([self(values[0]), *map(self.factor, values[1:])])


def added(terms: Iterable[Term]) -> Line:
    """Write the sum of these terms. A term that begins with a minus sign is subtracted."""
    total: Line = []
    for term in terms:
        if not total:
            total.append(term)
        elif term.tex.startswith("-"):
            total += [Term("-"), replace(term, tex=term.tex[1:])]
        else:
            total += [Term("+"), term]
    return total or [Term("0")]


def _as_terms(part: str | Term | Sequence[Term]) -> Line:
    if isinstance(part, str):
        return [Term(part)]
    if isinstance(part, Term):
        return [part]
    return list(part)


def line(*parts: str | Term | Sequence[Term]) -> Line:
    """Join the parts into one line. From the first side that has a rounded number, each equals sign becomes ≈."""
    terms = [term for part in parts for term in _as_terms(part)]
    signs = [i for i, term in enumerate(terms) if term.tex == "="]
    for sign, end in zip(signs, [*signs[1:], len(terms)], strict=False):
        if any(_ROUNDED in term.tex for term in terms[:end]):
            terms[sign] = Term(r"\approx")
    return [replace(term, tex=term.tex.replace(_ROUNDED, "")) for term in terms]


def equation(*sides: str | Term | Sequence[Term]) -> Line:
    """Join the sides with equals signs, leaving out any that is empty or only repeats the one before it."""
    terms: Line = []
    previous = None
    for side in map(_as_terms, sides):
        text = [term.tex.replace(_ROUNDED, "") for term in side]
        if side and text != previous:
            terms += [Term("="), *side]
            previous = text
    return line(terms)[1:]
