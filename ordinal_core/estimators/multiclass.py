"""SVMs for classes with no order, as scikit-learn classifiers."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state

from ordinal_core.arrays import Floats, Ints
from ordinal_core.errors import InputError, listed
from ordinal_core.estimators import checks
from ordinal_core.estimators.labels import distinct_labels, refuse_continuous
from ordinal_core.multiclass import codes
from ordinal_core.multiclass.columns import check_size, train_columns
from ordinal_core.multiclass.fit import CodeFit
from ordinal_core.multiclass.joint import train_joint


class _CodeClassifier(ClassifierMixin, BaseEstimator):
    _fit: CodeFit
    _decoding: str

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fit")

    def _training_data(self, X: Any, y: Any, sample_weight: Any) -> tuple[Floats, NDArray[Any], Ints, Floats | None]:
        """Check the input. Return the features, the labels in use, each object's class, and the weights."""
        features = checks.training_features(self, X)
        weights = checks.sample_weights(sample_weight, len(features))
        labels, classes = distinct_labels(y, len(features))
        refuse_continuous(labels)
        present = np.bincount(classes, weights) > 0
        if present.sum() < 2:
            raise InputError(
                f"Training needs at least two classes, but y has only one class, {listed(labels[present])}. "
                "Add objects of another."
            )
        if not present.all():
            warnings.warn(f"Classes whose weight is 0 are left out: {listed(labels[~present])}.", stacklevel=3)
        check_size(len(classes), int(present.sum()), "classes")
        return features, labels[present], (present.cumsum() - 1).clip(0)[classes], weights

    def _store_fit(self, fit: CodeFit, labels: NDArray[Any], decoding: str, joint: bool) -> Self:
        """Store the fit in the estimator's attributes."""
        self._fit = fit
        self._decoding = decoding
        self.classes_ = labels
        self.coef_ = fit.weights
        self.intercept_ = fit.intercepts
        self.multipliers_ = fit.multipliers
        self.slacks_ = fit.slacks[:, 0] if joint else fit.slacks
        self.support_ = fit.support
        self.objective_ = fit.objective
        self.duality_gap_ = fit.duality_gap
        return self

    def _closeness(self, X: Any) -> Floats:
        features = checks.new_features(self, X)
        return self._fit.closeness(features, self._decoding)

    def decision_function(self, X: Any) -> Floats:
        """Return one value per class, of which the largest wins.

        With two classes there is one number, which is positive for `classes_[1]`.
        """
        values = self._closeness(X)
        return values[:, 1] - values[:, 0] if len(self.classes_) == 2 else values

    def predict(self, X: Any) -> NDArray[Any]:
        """Predict the class of each row. A tie goes to the class that comes first in `classes_`."""
        winners = self._closeness(X).argmax(axis=1)
        return self.classes_[winners]


class MulticlassSVM(_CodeClassifier):
    """Crammer and Singer's SVM: minimise ½ Σ w_k·w_k + C Σ ξ, where ξ = max(0, 1 − lead over the strongest rival).

    Args:
        C: The price of a unit of slack, as in scikit-learn.
        fit_intercept: Centre the features, and add a constant one of 1, whose weights are regularised like the others.

    Attributes:
        coef_, intercept_: (K, d) and (K,), also for two classes.
        multipliers_: (N, K), one for each rival class.
        slacks_: ξ, (N,).
        support_, objective_, duality_gap_: As in `OrdinalSVM`.
    """

    def __init__(self, C: float = 1.0, fit_intercept: bool = True) -> None:
        self.C = C
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on the rows of X and their classes y."""
        C = checks.positive("C", self.C)
        intercept = checks.boolean("fit_intercept", self.fit_intercept)
        features, labels, classes, weights = self._training_data(X, y, sample_weight)
        fit = train_joint(features, classes, np.eye(len(labels)), C, intercept, weights)
        checks.warn_if(fit.certification_warning)
        return self._store_fit(fit, labels, "dot", joint=True)


class ECOC(_CodeClassifier):
    """Error-correcting output codes: a linear SVM for each column of a matrix, and the class whose row is closest.

    Args:
        code: "ovr", "ovo", "random", "hierarchy", or a K × L matrix over {−1, 0, +1} with rows in the order
            of the sorted labels.
        joint: Train all columns at once, on F(x, y) = Σ_l M_yl w_l·x, with one slack per object.
        decoding: "hamming", "loss" (the hinge) or "dot". "auto" is "dot" if joint, and otherwise "loss".
        C: The price of a unit of slack, as in scikit-learn.
        fit_intercept: Columns trained apart get a free intercept, as in `SVC`; joint ones a constant feature.
        random_state: The seed of a random code.

    Attributes:
        code_, row_distance_: The matrix, and the least Hamming distance between two of its rows.
        coef_, intercept_: (L, d) and (L,).
        multipliers_, slacks_: (N, L) each; if joint, as in `MulticlassSVM`.
        objective_: The joint objective, or the sum of the columns' own.
    """

    def __init__(
        self,
        code: Any = "ovr",
        joint: bool = False,
        decoding: str = "auto",
        C: float = 1.0,
        fit_intercept: bool = True,
        *,
        random_state: Any = 0,
    ) -> None:
        self.code = code
        self.joint = joint
        self.decoding = decoding
        self.C = C
        self.fit_intercept = fit_intercept
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Build the coding matrix, and train its columns on the rows of X and their classes y."""
        C = checks.positive("C", self.C)
        intercept = checks.boolean("fit_intercept", self.fit_intercept)
        joint = checks.boolean("joint", self.joint)
        decoding = checks.one_of("decoding", self.decoding, ("auto", *codes.DECODINGS))
        features, labels, classes, weights = self._training_data(X, y, sample_weight)
        code = self._matrix(len(labels))
        codes.check_code(code, labels.tolist())
        train = train_joint if joint else train_columns
        fit = train(features, classes, code, C, intercept, weights)
        checks.warn_if(fit.certification_warning)
        self.code_ = code
        self.row_distance_ = codes.row_distance(code)
        if decoding == "auto":
            decoding = "dot" if joint else "loss"
        return self._store_fit(fit, labels, decoding, joint)

    def _matrix(self, n_classes: int) -> Floats:
        """Build the named coding matrix, or check the one that was given."""
        if isinstance(self.code, str):
            name = checks.one_of("code, if not a matrix,", self.code, codes.CODES)
            check_size(n_classes, n_classes**2 // 2 if name == "ovo" else n_classes, "columns")
            return codes.named_code(name, n_classes, check_random_state(self.random_state))
        try:
            code = np.array(self.code, dtype=float)
        except (TypeError, ValueError):
            code = np.zeros(0)
        if code.ndim != 2 or code.size == 0 or not np.isin(code, (-1, 0, 1)).all():
            raise InputError(f"code must be one of {listed(codes.CODES)}, or a matrix that holds only -1, 0 and 1.")
        if len(code) != n_classes:
            raise InputError(f"code has {len(code)} rows, but y has {n_classes} classes. Give each class one row.")
        return code

    def project(self, X: Any) -> Floats:
        """Compute the code word h(x), which is each column's output, (N, L)."""
        features = checks.new_features(self, X)
        return self._fit.outputs(features)
