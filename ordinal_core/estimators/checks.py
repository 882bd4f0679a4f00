"""Checks of an estimator's arguments and arrays. Each refusal names the argument and what is allowed."""

import warnings
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from ordinal_core import limits
from ordinal_core.arrays import Floats
from ordinal_core.errors import InputError, listed
from ordinal_core.kernels import KERNELS, Kernel, usual_gamma
from ordinal_core.ordinal.rule import KernelRule, Rule


def one_of(name: str, value: object, allowed: Sequence[str]) -> str:
    """Return the argument if it is one of the allowed texts."""
    if not isinstance(value, str) or value not in allowed:
        raise InputError(f"{name} must be one of {listed(allowed)}, not {value!r}.")
    return value


def positive(name: str, value: Any) -> float:
    """Return the argument as a float if it is positive and neither tiny nor huge."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Real)
        or not 1 / limits.MAGNITUDE <= float(value) <= limits.MAGNITUDE
    ):
        raise InputError(f"{name} must be a positive, finite number, such as 1.0, not {value!r}.")
    return float(value)


def integer(name: str, value: Any, least: int) -> int:
    """Return the argument if it is an integer of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def boolean(name: str, value: Any) -> bool:
    """Return the argument if it is True or False."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def kernel(estimator: Any, features: Floats) -> Kernel | None:
    """Build the kernel that `SVC` would make of the estimator's arguments, or None for the linear one."""
    name = one_of("kernel", estimator.kernel, KERNELS)
    gamma = estimator.gamma
    coef0 = estimator.coef0
    if isinstance(gamma, str):
        gamma = one_of("gamma, if not a positive number,", gamma, ("scale", "auto"))
    else:
        gamma = positive("gamma", gamma)
    degree = integer("degree", estimator.degree, 1)
    if not isinstance(coef0, Real) or not np.isfinite(float(coef0)) or (name == "poly" and float(coef0) < 0):
        raise InputError(f"coef0 must be a number of at least 0, or the problem is not convex; not {coef0!r}.")
    if name == "linear":
        return None
    if isinstance(gamma, str):
        gamma = usual_gamma(features) if gamma == "scale" else 1.0 / features.shape[1]
    return Kernel(name, gamma, degree, float(coef0))


def linear_direction(rule: Rule) -> Floats:
    """Return the direction for `coef_`. With a kernel, raise AttributeError, as `SVC` does."""
    if isinstance(rule, KernelRule):
        raise AttributeError("coef_ exists only with the linear kernel.")
    return rule.direction


def warn_if(certification_warning: str | None) -> None:
    """Issue a ConvergenceWarning if there is a message."""
    if certification_warning:
        warnings.warn(certification_warning, ConvergenceWarning, stacklevel=3)


def training_features(estimator: BaseEstimator, X: Any) -> Floats:
    """Check X for `fit`, and record its number of features and their names on the estimator."""
    if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size:
        # For a plain array scikit-learn's checks cost a tenth of a small fit, and change nothing.
        vars(estimator).pop("feature_names_in_", None)
        estimator.n_features_in_ = X.shape[1]
        return _finite(X)
    return _finite(validate_data(estimator, X, dtype=np.float64, ensure_all_finite=False))


def new_features(estimator: BaseEstimator, X: Any) -> Floats:
    """Check that the estimator is fitted, and that X has the features that it was trained on."""
    check_is_fitted(estimator)
    return _finite(validate_data(estimator, X, dtype=np.float64, ensure_all_finite=False, reset=False))


def _finite(features: Floats) -> Floats:
    """Return the features, or raise InputError at the first one that is NaN, infinite or too large."""
    if features.min() >= -limits.MAGNITUDE and features.max() <= limits.MAGNITUDE:
        return features
    row, column = np.argwhere(~(np.abs(features) <= limits.MAGNITUDE))[0]
    value = features[row, column]
    place = f"at row {row}, column {column}"
    if np.isfinite(value):
        raise InputError(f"X contains {value:g} {place}, which is too large to compute with. Rescale that column.")
    raise InputError(f"X contains {'NaN' if np.isnan(value) else 'infinity'} {place}. Drop that row or fill it in.")


def sample_weights(sample_weight: Any, n_objects: int) -> Floats | None:
    """Check `sample_weight`, and return it as one number per object, or None."""
    if sample_weight is None:
        return None
    if isinstance(sample_weight, Real):
        sample_weight = np.full(n_objects, sample_weight)
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (n_objects,):
        raise InputError(f"sample_weight needs one number per object, shape ({n_objects},), not {weights.shape}.")
    if (weights < 0).any():
        raise InputError(f"sample_weight is negative at row {np.argmax(weights < 0)}. Weights must be 0 or more.")
    if not weights.any():
        raise InputError("Every sample_weight is zero, which leaves nothing to fit. Give some objects a weight.")
    return weights
