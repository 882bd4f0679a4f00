"""The polynomial kernel as explicit features, for points on which its Gram matrix would lose too many digits.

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

MAX_MONOMIALS = 500
LARGEST_CONSTANT = 1e6  # a larger common shift of the scores and thresholds is dropped
FAR_POINT_MONOMIAL = 1e7  # a point counts as far if one of its monomials is larger
Decimals = NDArray[Any]


@dataclass(frozen=True)
class Polynomial:
    """The function constant + Σ_k coefficients_k Π_i u_i ^ exponents_ki, where u = (x − centre) / scale."""

    centre: Floats
    scale: Floats
    exponents: Ints
    coefficients: Floats
    constant: float = 0.0

    def monomials(self, points: Floats) -> Floats:
        """Evaluate each monomial at each point, as a (terms, N) array."""
        products = np.ones((len(self.exponents), len(points)))
        scaled = (points - self.centre) / self.scale
        for column, exponents in zip(scaled.T, self.exponents.T, strict=True):
            powers = column ** np.arange(exponents.max(initial=0) + 1)[:, None]
            is_used = exponents > 0
            products[is_used] *= powers[exponents[is_used]]
        return products

    def rounding(self, points: Floats) -> Floats:
        """Estimate the rounding error of each value. It is large where huge terms cancel, as at a far point."""
        return np.abs(self.coefficients) @ np.abs(self.monomials(points)) * np.finfo(float).eps

    def values(self, points: Floats) -> Floats:
        """Evaluate the polynomial at each point."""
        pieces = np.array_split(points, 1 + len(points) * len(self.exponents) // 1_000_000)
        return np.concatenate([self.coefficients @ self.monomials(piece) for piece in pieces]) + self.constant


@dataclass(frozen=True)
class FeatureMap:
    """A polynomial kernel's explicit features, `factor` @ monomials, less the centre's, which are `origin`."""

    terms: Polynomial
    factor: Floats
    origin: Floats
    has_far_point: bool

    def polynomial(self, direction: Floats) -> Polynomial:
        """Turn a direction among the explicit features into the score as a polynomial.

        Scores and thresholds may be shifted together. The kernel's own shift is kept unless it would cost digits.
        """
        constant = float(direction @ self.origin)
        constant = constant if abs(constant) <= LARGEST_CONSTANT else 0.0
        return replace(self.terms, coefficients=direction @ self.factor, constant=constant)


def has_few_monomials(kernel: Kernel, width: int) -> bool:
    """Check that the kernel is polynomial, and has few enough monomials to write out for `width` features."""
    return kernel.name == "poly" and comb(width + kernel.degree, width) <= MAX_MONOMIALS


def feature_map(kernel: Kernel, points: Floats) -> FeatureMap:
    """Build the explicit features of a polynomial kernel, centred and scaled for these points."""
    width = points.shape[1]
    centre = np.sort(points, axis=0)[len(points) // 2]
    distances = np.sort(np.abs(points - centre), axis=0)
    usual = distances[3 * len(points) // 4]
    largest = distances[-1]
    scale = np.where(usual > 0, usual, np.where(largest > 0, largest, 1.0))
    choices = combinations_with_replacement(range(width + 1), kernel.degree)
    exponents = np.array([np.bincount(choice, minlength=width + 1)[1:] for choice in choices])
    largest_entry = kernel.diagonal(np.abs(centre) + scale[None])[0]
    with localcontext(prec=70 + int(log10(max(1.0, largest_entry)))):
        factor = _factor(_monomial_gram(kernel, exponents, centre, scale)).astype(float)
    varies = exponents[:, largest == 0].sum(axis=1) == 0
    varies[0] = False
    terms = Polynomial(centre, scale, exponents[varies], np.zeros(0))
    has_far_point = (largest / scale).max() > FAR_POINT_MONOMIAL ** (1 / kernel.degree)
    return FeatureMap(terms, factor[:, varies], factor[:, 0], bool(has_far_point))


def _monomial_gram(kernel: Kernel, exponents: Ints, centre: Floats, scale: Floats) -> Decimals:
    """Build G. The kernel is Σ weight_α x^α z^α, and the binomial theorem expands x^α in monomials of u."""
    degree = kernel.degree
    gram = np.full((len(exponents), len(exponents)), Decimal(0))

    def power(base: float, exponent: int) -> Decimal:
        return Decimal(float(base)) ** exponent if exponent else Decimal(1)

    steps = range(degree + 1)
    binomials = [
        np.array([[comb(a, b) * power(c, max(0, a - b)) * power(s, b) for b in steps] for a in steps])
        for c, s in zip(centre, scale, strict=True)
    ]
    for alpha in exponents.tolist():
        constant_power = degree - sum(alpha)
        weight = (
            factorial(degree) // prod(map(factorial, [*alpha, constant_power])) * power(kernel.coef0, constant_power)
        )
        lower = np.flatnonzero((exponents <= alpha).all(axis=1))
        row = prod(
            (binomials[i][a, exponents[lower, i]] for i, a in enumerate(alpha) if a), start=np.array([Decimal(1)])
        )
        gram[np.ix_(lower, lower)] += np.outer(row * (weight * power(kernel.gamma, sum(alpha))), row)
    return gram


def _factor(gram: Decimals) -> Decimals:
    """Compute the rows of a pivoted Cholesky factor.

    The constant monomial is never a pivot, since the thresholds absorb it.
    """
    residuals = gram.diagonal().copy()
    remaining = np.arange(len(gram))
    tolerance = min(Decimal(1), residuals[1:].max()) * Decimal("1e-50")
    rows = np.full(gram.shape, Decimal(0))
    for rank in range(len(gram)):
        pivot = remaining[1 + residuals[remaining[1:]].argmax()] if len(remaining) > 1 else None
        if pivot is None or residuals[pivot] <= tolerance:
            break
        rows[rank, remaining] = (gram[pivot, remaining] - rows[:rank, pivot] @ rows[:rank, remaining]) / residuals[
            pivot
        ].sqrt()
        residuals[remaining] -= rows[rank, remaining] ** 2
        remaining = remaining[remaining != pivot]
    return rows[: max(1, rank)]
