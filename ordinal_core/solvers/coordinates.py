"""Well-conditioned coordinates for the features that leave the optimum unchanged."""

from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.solvers.face import graded_qr, thin_svd
from ordinal_core.solvers.lapack import dpotrf


@dataclass(frozen=True)
class Coordinates:
    """The centred features, (k, N), in an orthonormal basis of their span if they do not fill the space.

    The optimal direction lies in that span. So constant columns get weight 0, duplicate columns get equal weights, and
    more features than objects cost nothing.
    """

    features: Floats
    centre: Floats
    basis: Floats | None

    def direction(self, reduced: Floats) -> Floats:
        """Convert a direction from these coordinates to the original features."""
        return reduced if self.basis is None else self.basis @ reduced


def coordinates(columns: Floats) -> Coordinates:
    """Centre `columns`, (d, N), in place and reduce them to their span."""
    # A middle value of the data, unlike a mean, is subtracted from grid points without rounding.
    sample = np.sort(columns[:, :: max(1, columns.shape[1] // 64)], axis=1)
    centre = sample[:, sample.shape[1] // 2]
    columns -= centre[:, None]
    reduced = span_coordinates(columns)
    return Coordinates(reduced.features, centre, reduced.basis)


def span_coordinates(columns: Floats) -> Coordinates:
    """Reduce `columns` to their span without centring them, for a model that has no free intercept."""
    centre = np.zeros(len(columns))
    if _clearly_independent(columns):
        return Coordinates(columns, centre, None)

    magnitudes = np.abs(columns).max(axis=1)
    varying = magnitudes > 0
    if varying.any() and not varying.all() and _clearly_independent(columns[varying]):
        return Coordinates(columns[varying], centre, np.eye(len(columns))[:, varying])
    span = thin_svd(columns[varying] / magnitudes[varying, None])[0]
    basis = np.zeros((len(columns), span.shape[1]))
    if span.shape[1] == len(span):
        basis[varying] = np.eye(len(span))
    else:
        basis[varying] = graded_qr(span * magnitudes[varying, None])[0]
    return Coordinates(basis.T @ columns, centre, basis)


def _clearly_independent(columns: Floats) -> bool:
    """Check cheaply that the features are far from being linearly dependent."""
    if len(columns) >= columns.shape[1]:
        return False
    gram = columns @ columns.T
    factor, failed = dpotrf(gram)
    return not failed and bool((factor.diagonal() ** 2 > 1e-10 * gram.diagonal()).all())
