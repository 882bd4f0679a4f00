"""The pieces of a worked solution, in LaTeX. A term knows the objects that it comes from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

LARGEST_DENOMINATOR = 99
# It follows a rounded number until its line is finished.
_ROUNDED = "\0"


@dataclass(frozen=True)
class Term:
    """`tex` is ours, and never holds a user's text. `words` are literal, and stand in its place."""

    tex: str = ""
    objects: tuple[int, ...] = ()
    words: str = ""


Line = list[Term]


@dataclass(frozen=True)
class Table:
    """Its first row and its first column are headings."""

    rows: list[Line]


@dataclass(frozen=True)
class Lines:
    """Short ones may stand side by side."""

    lines: list[Line]
    are_short: bool = False


Block = str | Lines | Table


@dataclass(frozen=True)
class Step:
    """A block of text may hold formulas between dollar signs.

    In an exercise, `task` asks for the step, and the blocks at the places `given` come with it.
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
        """To so many decimals, less any zeros at the end."""
        text = f"{Decimal(repr(float(value))):z.{decimals}f}".rstrip("0").rstrip(".")
        return cls(text, Fraction(text), decimals, is_exact=False)

    @property
    def tex(self) -> str:
        return self.text if self.is_exact else f"{self.text}{_ROUNDED}"

    def is_rounding_of(self, value: Fraction) -> bool:
        """Whether `value` rounds to this number, whichever way a reader breaks ties."""
        return bool(2 * abs(value - self.value) * 10**self.decimals < 1)


@lru_cache(20_000)
def _printed(value: float, digits: int, noise: float) -> Printed:
    """A difference below the share `noise` is taken for the solver's rounding."""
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
        return Numbers(self.digits, self.extra + extra)

    def printed(self, value: float) -> Printed:
        digits = max(self.digits, len(f"{abs(value):.0f}") + 2) + self.extra
        return _printed(float(value), digits, 10.0 ** (-10 - self.extra))

    def __call__(self, value: float) -> str:
        return self.printed(value).tex

    def factor(self, value: float) -> str:
        """In brackets if it is negative."""
        return f"({text})" if (text := self(value)).startswith("-") else text

    def product(self, *values: float) -> str:
        """The sign of the first stays in front, so that the product can be a term of a sum."""
        return r" \cdot ".join([self(values[0]), *map(self.factor, values[1:])])


def added(terms: Iterable[Term]) -> Line:
    """A term that begins with a minus sign is subtracted."""
    made: Line = []
    for term in terms:
        is_negative = bool(made) and term.tex.startswith("-")
        made += [Term("-" if is_negative else "+")] * bool(made)
        made.append(replace(term, tex=term.tex[1:]) if is_negative else term)
    return made or [Term("0")]


def line(*parts: str | Term | Sequence[Term]) -> Line:
    """From the first side that has a rounded number, an equals sign becomes ≈."""
    terms = [
        term
        for part in parts
        for term in ([Term(part)] if isinstance(part, str) else [part] if isinstance(part, Term) else part)
    ]
    signs = [i for i, term in enumerate(terms) if term.tex == "="]
    for sign, end in zip(signs, [*signs[1:], len(terms)], strict=False):
        if any(_ROUNDED in term.tex for term in terms[:end]):
            terms[sign] = Term(r"\approx")
    return [replace(term, tex=term.tex.replace(_ROUNDED, "")) for term in terms]


def equation(*sides: str | Term | Sequence[Term]) -> Line:
    """The sides joined by equals signs. A side that is empty, or only repeats the one before it, is left out."""
    lines = [
        [Term(side)] if isinstance(side, str) else [side] if isinstance(side, Term) else list(side) for side in sides
    ]
    lines = [each for each in lines if each]
    texts = [[term.tex.replace(_ROUNDED, "") for term in each] for each in lines]
    kept = [each for i, each in enumerate(lines) if i == 0 or texts[i] != texts[i - 1]]
    return line(*(part for each in kept for part in ("=", each)))[1:]
