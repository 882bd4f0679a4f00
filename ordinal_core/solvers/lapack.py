"""The linear algebra routines of the solvers. They come from SciPy, or from NumPy in a browser, which has no SciPy."""

from importlib.util import find_spec

HAS_SCIPY = find_spec("scipy") is not None

if HAS_SCIPY:
    from scipy.linalg import qr, solve_triangular
    from scipy.linalg.lapack import dgesdd, dgesv, dgesvd, dpotrf, dpotrs, dpstrf
else:
    from ordinal_core.solvers.numpy_lapack import dgesdd, dgesv, dgesvd, dpotrf, dpotrs, dpstrf, qr, solve_triangular

__all__ = ["HAS_SCIPY", "dgesdd", "dgesv", "dgesvd", "dpotrf", "dpotrs", "dpstrf", "qr", "solve_triangular"]
