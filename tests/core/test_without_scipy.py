"""The routines that stand in for SciPy's in a browser."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg

from ordinal_core.solvers import numpy_lapack as ours


@pytest.mark.parametrize("size", [1, 5, 130])
@pytest.mark.parametrize("lower", [False, True])
def test_cholesky_reads_one_triangle_and_solves(size, lower):
    rng = np.random.RandomState(size)
    rows, right = rng.normal(size=(size, size + 3)), rng.normal(size=(size, 2))
    matrix = rows @ rows.T
    factor, fault = ours.dpotrf((np.tril if lower else np.triu)(matrix), lower)
    assert fault == 0
    assert_allclose(factor, linalg.cholesky(matrix, lower), atol=1e-9)
    assert_allclose(ours.dpotrs(factor, right, lower)[0], linalg.solve(matrix, right), atol=1e-9)
    assert ours.dpotrf(-matrix, lower)[1] != 0


@pytest.mark.parametrize("seed", range(10))
def test_pivoted_factors_find_scipys_order_and_rank(seed):
    rng = np.random.RandomState(seed)
    rank = rng.randint(1, 8)
    rows = rng.normal(size=(12, rank)) @ rng.normal(size=(rank, 9))
    upper, pivots, found, _ = ours.dpstrf(rows @ rows.T, 1e-9)
    theirs = linalg.lapack.dpstrf(rows @ rows.T, 1e-9)
    assert (found, pivots[:rank].tolist()) == (rank, theirs[1][:rank].tolist())
    assert_allclose(upper[:rank].T @ upper[:rank], rows[pivots - 1] @ rows[pivots - 1].T, atol=1e-9)
    basis, triangle, order = ours.qr(rows)
    assert order[:rank].tolist() == linalg.qr(rows, pivoting=True)[2][:rank].tolist()
    assert_allclose(basis @ triangle, rows[:, order], atol=1e-12)
    for svd in (ours.dgesdd, ours.dgesvd):
        left, values, right, _ = svd(rows, False)
        assert_allclose(left * values @ right, rows, atol=1e-12)
