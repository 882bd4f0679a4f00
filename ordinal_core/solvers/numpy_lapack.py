"""SciPy's routines on NumPy alone, under SciPy's names, for just the arguments that the solver passes."""

import numpy as np

from ordinal_core.arrays import Floats, Ints

# A triangle of up to this size is solved in one call. A larger one is halved, which keeps the cost quadratic.
_BLOCK = 48


def dpotrf(a: Floats, lower: bool = False, **_: bool) -> tuple[Floats, int]:
    """The Cholesky factor from one triangle of `a`, and whether there is none."""
    try:
        factor = np.linalg.cholesky(a if lower else a.T)
    except np.linalg.LinAlgError:
        return a, 1
    return np.asarray(factor if lower else factor.T, float), int(not np.isfinite(factor.diagonal()).all())


def _solve_upper(upper: Floats, right: Floats) -> Floats:
    if len(upper) <= _BLOCK:
        return np.asarray(np.linalg.solve(upper, right), float)  # no row is swapped, so this is back substitution
    half = len(upper) // 2
    tail = _solve_upper(upper[half:, half:], right[half:])
    return np.concatenate([_solve_upper(upper[:half, :half], right[:half] - upper[:half, half:] @ tail), tail])


def solve_triangular(upper: Floats, right: Floats, trans: str = "N", **_: bool) -> Floats:
    return _solve_upper(upper.T[::-1, ::-1], right[::-1])[::-1] if trans == "T" else _solve_upper(upper, right)


def dpotrs(factor: Floats, right: Floats, lower: bool = False) -> tuple[Floats, int]:
    upper = factor.T if lower else factor
    return solve_triangular(upper, solve_triangular(upper, right, "T")), 0


def dgesv(a: Floats, right: Floats) -> tuple[Floats, int]:
    """Only the last two of SciPy's results."""
    try:
        return np.asarray(np.linalg.solve(a, right), float), 0
    except np.linalg.LinAlgError:
        return right, 1


def dgesdd(a: Floats, full_matrices: bool) -> tuple[Floats, Floats, Floats, int]:
    try:
        return (*np.linalg.svd(a, full_matrices), 0)
    except np.linalg.LinAlgError:
        return a, a, a, 1


def dgesvd(a: Floats, full_matrices: bool) -> tuple[Floats, Floats, Floats, int]:
    """For the rare matrix on which `dgesdd` fails. Its transpose takes another path."""
    right, values, left = np.linalg.svd(a.T, full_matrices)
    return left.T, values, right.T, 0


def dpstrf(a: Floats, tol: float) -> tuple[Floats, Ints, int, int]:
    """Pivoted Cholesky: the upper factor's first rows, the pivots from 1, and the rank."""
    rows, left, chosen = np.zeros_like(a), a.diagonal().copy(), list[int]()
    while len(chosen) < len(a) and left[pivot := int(left.argmax())] > tol:
        rank = len(chosen)
        rows[rank] = (a[pivot] - rows[:rank, pivot] @ rows[:rank]) / np.sqrt(left[pivot])
        left -= rows[rank] ** 2
        left[pivot] = -np.inf
        chosen.append(pivot)
    order = np.concatenate([chosen, np.flatnonzero(left > -np.inf)]).astype(np.intp)
    return np.triu(rows[:, order]), order + 1, len(chosen), 0


def qr(a: Floats, **_: object) -> tuple[Floats, Floats, Ints]:
    """Economic and pivoted. Householder reflections find the order of the columns, and NumPy then factors in it."""
    rest, order = a.copy(), np.arange(a.shape[1])
    for i in range(min(a.shape) - 1):
        norms = np.linalg.norm(rest[i:, i:], axis=0)
        pivot = i + int(norms.argmax())
        rest[:, [i, pivot]], order[[i, pivot]] = rest[:, [pivot, i]], order[[pivot, i]]
        mirror = rest[i:, i].copy()
        mirror[0] += np.copysign(norms.max(), mirror[0])
        if length := np.linalg.norm(mirror):
            mirror /= length
            rest[i:, i:] -= 2 * np.outer(mirror, mirror @ rest[i:, i:])
    basis, triangle = np.linalg.qr(a[:, order])
    return basis, triangle, order
