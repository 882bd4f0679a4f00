"""NumPy versions of SciPy's routines, under SciPy's names, for only the arguments that the solvers pass."""

import numpy as np

from ordinal_core.arrays import Floats, Ints

# A triangle of up to this size is solved in one call. A larger one is halved, which keeps the cost quadratic.
_BLOCK = 48


def dpotrf(a: Floats, lower: bool = False, **_: bool) -> tuple[Floats, int]:
    """Compute the Cholesky factor from one triangle of `a`. The second result is 1 if there is none."""
    try:
        factor = np.linalg.cholesky(a if lower else a.T)
    except np.linalg.LinAlgError:
        return a, 1
    return np.asarray(factor if lower else factor.T, float), int(not np.isfinite(factor.diagonal()).all())


def _solve_upper(upper: Floats, right: Floats) -> Floats:
    """Solve an upper triangular system."""
    if len(upper) <= _BLOCK:
        return np.asarray(np.linalg.solve(upper, right), float)  # no row is swapped, so this is back substitution
    half = len(upper) // 2
    tail = _solve_upper(upper[half:, half:], right[half:])
    return np.concatenate([_solve_upper(upper[:half, :half], right[:half] - upper[:half, half:] @ tail), tail])


def solve_triangular(upper: Floats, right: Floats, trans: str = "N", **_: bool) -> Floats:
    """Solve an upper triangular system, or its transpose if `trans` is "T"."""
    if trans == "T":  # reversing the rows and columns of a lower triangle makes it an upper one
        return _solve_upper(upper.T[::-1, ::-1], right[::-1])[::-1]
    return _solve_upper(upper, right)


def dpotrs(factor: Floats, right: Floats, lower: bool = False) -> tuple[Floats, int]:
    """Solve a system from its Cholesky factor."""
    upper = factor.T if lower else factor
    return solve_triangular(upper, solve_triangular(upper, right, "T")), 0


def dgesv(a: Floats, right: Floats) -> tuple[Floats, int]:
    """Solve a general system. Return only the last two of SciPy's results: the solution, and 1 if there is none."""
    try:
        return np.asarray(np.linalg.solve(a, right), float), 0
    except np.linalg.LinAlgError:
        return right, 1


def dgesdd(a: Floats, full_matrices: bool) -> tuple[Floats, Floats, Floats, int]:
    """Compute the singular value decomposition. The last result is 1 if it failed."""
    try:
        return (*np.linalg.svd(a, full_matrices), 0)
    except np.linalg.LinAlgError:
        return a, a, a, 1


def dgesvd(a: Floats, full_matrices: bool) -> tuple[Floats, Floats, Floats, int]:
    """Decompose the rare matrix on which `dgesdd` fails, through its transpose, which rounds differently."""
    right, values, left = np.linalg.svd(a.T, full_matrices)
    return left.T, values, right.T, 0


def dpstrf(a: Floats, tol: float) -> tuple[Floats, Ints, int, int]:
    """Compute a pivoted Cholesky factorisation: the upper factor's first rows, the pivots from 1, and the rank."""
    rows = np.zeros_like(a)
    residuals = a.diagonal().copy()
    chosen = list[int]()
    while len(chosen) < len(a) and residuals[pivot := int(residuals.argmax())] > tol:
        rank = len(chosen)
        rows[rank] = (a[pivot] - rows[:rank, pivot] @ rows[:rank]) / np.sqrt(residuals[pivot])
        residuals -= rows[rank] ** 2
        residuals[pivot] = -np.inf
        chosen.append(pivot)
    order = np.concatenate([chosen, np.flatnonzero(residuals > -np.inf)]).astype(np.intp)
    return np.triu(rows[:, order]), order + 1, len(chosen), 0


def qr(a: Floats, **_: object) -> tuple[Floats, Floats, Ints]:
    """Compute an economic, pivoted QR factorisation.

    Householder reflections find the order of the columns, and NumPy then factorises them in that order.
    """
    rest = a.copy()
    order = np.arange(a.shape[1])
    for i in range(min(a.shape) - 1):
        norms = np.linalg.norm(rest[i:, i:], axis=0)
        pivot = i + int(norms.argmax())
        rest[:, [i, pivot]] = rest[:, [pivot, i]]
        order[[i, pivot]] = order[[pivot, i]]
        reflector = rest[i:, i].copy()
        reflector[0] += np.copysign(norms.max(), reflector[0])
        if length := np.linalg.norm(reflector):
            reflector /= length
            rest[i:, i:] -= 2 * np.outer(reflector, reflector @ rest[i:, i:])
    basis, triangle = np.linalg.qr(a[:, order])
    return basis, triangle, order
