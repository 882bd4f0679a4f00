"""The routines that the ordinal solver takes from SciPy. A browser has no SciPy, and gets them from NumPy."""

from importlib.util import find_spec

HAS_SCIPY = find_spec("scipy") is not None

if HAS_SCIPY:
    from scipy.linalg import qr, solve_triangular
    from scipy.linalg.lapack import dgesdd, dgesv, dgesvd, dpotrf, dpotrs, dpstrf
else:
    from ordinal_core.solvers.numpy_lapack import dgesdd, dgesv, dgesvd, dpotrf, dpotrs, dpstrf, qr, solve_triangular

__all__ = ["HAS_SCIPY", "dgesdd", "dgesv", "dgesvd", "dpotrf", "dpotrs", "dpstrf", "qr", "solve_triangular"]
