"""The pieces of a worked solution, in LaTeX. A term knows the objects that it comes from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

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
class Numbers:
    """Writes a number exactly if a short decimal or a small fraction can, and otherwise to so many `digits`."""

    digits: int = 5

    def __call__(self, value: float) -> str:
        value = 0.0 if abs(value) < 1e-11 else float(value)
        digits = max(self.digits, len(f"{abs(value):.0f}") + 2)
        text = np.format_float_positional(value, digits, unique=False, fractional=False, trim="-")
        if abs(float(text) - value) <= 1e-10 * abs(value):
            return str(text)
        near = Fraction(abs(value)).limit_denominator(LARGEST_DENOMINATOR)
        if abs(near - abs(value)) <= 1e-10 * min(1, abs(value)):
            return rf"{'-' * (value < 0)}\frac{{{near.numerator}}}{{{near.denominator}}}"
        return f"{text}{_ROUNDED}"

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
    """A side that only repeats the one before it is left out."""
    lines = [
        [Term(side)] if isinstance(side, str) else [side] if isinstance(side, Term) else list(side) for side in sides
    ]
    texts = [[term.tex for term in each] for each in lines]
    kept = [each for i, each in enumerate(lines) if i == 0 or texts[i] != texts[i - 1]]
    return line(*(part for each in kept for part in ("=", each)))[1:]
