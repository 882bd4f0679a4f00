"""Proportional odds as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ordinal_core.arrays import Floats
from ordinal_core.estimators import checks
from ordinal_core.estimators.ranked import ThresholdClassifier
from ordinal_core.ordinal.proportional_odds import log_probabilities, train_proportional_odds


class ProportionalOdds(ThresholdClassifier):
    """Minimises −Σ w log P(y | x) + alpha a·a, where P(y ≤ i) = σ(thresholds_[i] − a·x).

    Args:
        alpha: The ridge. With 0 this is the plain maximum of the likelihood, which separable ranks do not have.
        ranks: Labels from lowest to highest.

    Attributes:
        deviance_: −2 Σ w log P(y | x).
    """

    def __init__(self, alpha: float = 0.0, ranks: Any = None) -> None:
        self.alpha = alpha
        self.ranks = ranks

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on the rows of X and their labels y. A weight multiplies its object's log-likelihood."""
        alpha = 0.0 if np.isscalar(self.alpha) and self.alpha == 0 else checks.positive("alpha, if not 0,", self.alpha)
        features, labels = self._training_data(X, y, sample_weight)
        fit = train_proportional_odds(features, labels.ranks, alpha, labels.weights)
        checks.warn_if(fit.certification_warning)
        self._store_labels(labels)
        self._store_rule(fit.rule)
        self.deviance_ = fit.deviance
        return self

    def predict_log_proba(self, X: Any) -> Floats:
        return log_probabilities(self.project(X), self.thresholds_)[:, np.argsort(self.ranks_)]

    def predict_proba(self, X: Any) -> Floats:
        """Compute each rank's probability. The columns follow `classes_`, which are sorted, and not `ranks_`."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> NDArray[Any]:
        """Predict the most probable rank. Cutting `project(X)` at `thresholds_` gives the median rank instead."""
        likeliest = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def decision_function(self, X: Any) -> Floats:
        """Return the log-probabilities, or with two classes the log-odds of `classes_[1]`."""
        logs = self.predict_log_proba(X)
        return logs[:, 1] - logs[:, 0] if len(self.classes_) == 2 else logs
