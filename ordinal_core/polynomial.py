"""The polynomial kernel as explicit features, for points whose Gram matrix would cancel away its own digits.

With u = (x − centre) / scale, the kernel is ψ(u)ᵀ G ψ(v) for the monomials ψ up to its degree. G is small, so it is
built and factorised, G = L Lᵀ, in as many digits as that takes. The features Lᵀψ(u) differ widely in size, but each
is accurate, and that is all that the linear solver needs.
"""

from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from itertools import combinations_with_replacement
from math import comb, factorial, log10, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordinal_core.arrays import Floats, Ints
from ordinal_core.kernels import Kernel

MOST_MONOMIALS = 500
LARGEST_CONSTANT, FAR_MONOMIAL = 1e6, 1e7
Decimals = NDArray[Any]


@dataclass(frozen=True)
class Polynomial:
    """constant + Σ_k coefficients_k Π_i u_i ^ exponents_ki."""

    centre: Floats
    scale: Floats
    exponents: Ints
    coefficients: Floats
    constant: float = 0.0

    def monomials(self, points: Floats) -> Floats:
        """(terms, N)."""
        found = np.ones((len(self.exponents), len(points)))
        for column, exponents in zip(((points - self.centre) / self.scale).T, self.exponents.T, strict=True):
            found[exponents > 0] *= (column ** np.arange(exponents.max(initial=0) + 1)[:, None])[
                exponents[exponents > 0]
            ]
        return found

    def rounding(self, points: Floats) -> Floats:
        """How far each value can be off. It is large where huge terms cancel, as they may at a far point."""
        return np.abs(self.coefficients) @ np.abs(self.monomials(points)) * np.finfo(float).eps

    def values(self, points: Floats) -> Floats:
        pieces = np.array_split(points, 1 + len(points) * len(self.exponents) // 1_000_000)
        return np.concatenate([self.coefficients @ self.monomials(piece) for piece in pieces]) + self.constant


@dataclass(frozen=True)
class FeatureMap:
    """The features are `factor` @ monomials, measured from those of the centre, which are `origin`."""

    terms: Polynomial
    factor: Floats
    origin: Floats
    has_far_point: bool

    def polynomial(self, direction: Floats) -> Polynomial:
        """Scores and thresholds may be shifted together. The kernel's own shift is kept unless it would cost digits."""
        constant = float(direction @ self.origin)
        constant = constant if abs(constant) <= LARGEST_CONSTANT else 0.0
        return replace(self.terms, coefficients=direction @ self.factor, constant=constant)


def has_few_monomials(kernel: Kernel, width: int) -> bool:
    return kernel.name == "poly" and comb(width + kernel.degree, width) <= MOST_MONOMIALS


def feature_map(kernel: Kernel, points: Floats) -> FeatureMap:
    width = points.shape[1]
    centre = np.sort(points, axis=0)[len(points) // 2]
    distances = np.sort(np.abs(points - centre), axis=0)
    usual, largest = distances[3 * len(points) // 4], distances[-1]
    scale = np.where(usual > 0, usual, np.where(largest > 0, largest, 1.0))
    choices = combinations_with_replacement(range(width + 1), kernel.degree)
    exponents = np.array([np.bincount(choice, minlength=width + 1)[1:] for choice in choices])
    with localcontext(prec=70 + int(log10(max(1.0, kernel.diagonal(np.abs(centre) + scale[None])[0])))):
        factor = _factor(_monomial_gram(kernel, exponents, centre, scale)).astype(float)
    varies = exponents[:, largest == 0].sum(axis=1) == 0
    varies[0] = False
    terms, has_far_point = (
        Polynomial(centre, scale, exponents[varies], np.zeros(0)),
        (largest / scale).max() > FAR_MONOMIAL ** (1 / kernel.degree),
    )
    return FeatureMap(terms, factor[:, varies], factor[:, 0], bool(has_far_point))


def _monomial_gram(kernel: Kernel, exponents: Ints, centre: Floats, scale: Floats) -> Decimals:
    """The kernel is Σ weight_α x^α z^α, and the binomial theorem turns each x^α into monomials of u."""
    degree, gram = kernel.degree, np.full((len(exponents),) * 2, Decimal(0))

    def power(base: float, exponent: int) -> Decimal:
        return Decimal(float(base)) ** exponent if exponent else Decimal(1)

    steps = range(degree + 1)
    binomials = [
        np.array([[comb(a, b) * power(c, max(0, a - b)) * power(s, b) for b in steps] for a in steps])
        for c, s in zip(centre, scale, strict=True)
    ]
    for own in exponents.tolist():
        rest = degree - sum(own)
        weight = factorial(degree) // prod(map(factorial, [*own, rest])) * power(kernel.coef0, rest)
        lower = np.flatnonzero((exponents <= own).all(axis=1))
        row = prod((binomials[i][a, exponents[lower, i]] for i, a in enumerate(own) if a), start=np.array([Decimal(1)]))
        gram[np.ix_(lower, lower)] += np.outer(row * (weight * power(kernel.gamma, sum(own))), row)
    return gram


def _factor(gram: Decimals) -> Decimals:
    """The rows of a pivoted Cholesky factor. The constant monomial is never a pivot: the thresholds absorb it."""
    left, rest = gram.diagonal().copy(), np.arange(len(gram))
    least, rows = min(Decimal(1), left[1:].max()) * Decimal("1e-50"), np.full(gram.shape, Decimal(0))
    for rank in range(len(gram)):
        pivot = rest[1 + left[rest[1:]].argmax()] if len(rest) > 1 else None
        if pivot is None or left[pivot] <= least:
            break
        rows[rank, rest] = (gram[pivot, rest] - rows[:rank, pivot] @ rows[:rank, rest]) / left[pivot].sqrt()
        left[rest] -= rows[rank, rest] ** 2
        rest = rest[rest != pivot]
    return rows[: max(1, rank)]
