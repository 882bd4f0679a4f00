"""The base classes of the estimators that predict ranks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags

from ordinal_core.arrays import Floats
from ordinal_core.estimators import checks
from ordinal_core.estimators.labels import RankedLabels, distinct_labels, rank_labels
from ordinal_core.ordinal.rule import Rule, layer_edges, rank_of


class RankClassifier(ClassifierMixin, BaseEstimator):
    """A classifier whose classes have an order."""

    ranks: Any

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # the classes of scikit-learn's checks have no order
        return tags

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Compute the share of rows whose rank is predicted exactly. y may hold any labels that `fit` takes."""
        predicted = self.predict(X)
        labels, codes = distinct_labels(y, len(predicted))
        is_right = predicted.astype(object) == labels.astype(object)[codes]
        return float(np.average(is_right, weights=checks.sample_weights(sample_weight, len(predicted))))

    def _training_data(
        self, X: Any, y: Any, sample_weight: Any = None, class_weight: Any = None
    ) -> tuple[Floats, RankedLabels]:
        features = checks.training_features(self, X)
        weights = checks.sample_weights(sample_weight, len(features))
        return features, rank_labels(y, len(features), self.ranks, weights, class_weight)

    def _store_labels(self, labels: RankedLabels) -> None:
        self.ranks_ = labels.names
        self.classes_ = np.sort(labels.names)

    def _decision_values(self, heights: Floats) -> Floats:
        """Convert (N, m) descending heights above the thresholds to scikit-learn's decision values.

        A tie goes to the higher rank.
        """
        chosen = (heights >= 0).sum(axis=1)[:, None] == np.arange(len(self.ranks_))
        padded = np.pad(heights, ((0, 0), (1, 1)), constant_values=(np.inf, -np.inf))
        depths = np.minimum(padded[:, :-1], -padded[:, 1:])
        tiny = np.finfo(float).tiny
        depths = np.where(chosen, np.maximum(depths, tiny), np.minimum(depths, -tiny))[:, np.argsort(self.ranks_)]
        return depths[:, 1] if len(self.ranks_) == 2 else depths


class ThresholdClassifier(RankClassifier):
    """A rank classifier that cuts one score at thresholds."""

    _rule: Rule

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_rule")

    def _store_rule(self, rule: Rule) -> None:
        self._rule = rule
        self.thresholds_ = rule.thresholds

    @property
    def coef_(self) -> Floats:
        return checks.linear_direction(self._rule)

    def project(self, X: Any) -> Floats:
        """Compute the scores f(x)."""
        features = checks.new_features(self, X)
        return self._rule.project(features)

    def predict(self, X: Any) -> NDArray[Any]:
        """Predict the rank below the first threshold that lies above the score."""
        scores = self.project(X)
        return self.ranks_[rank_of(scores, self.thresholds_)]

    def decision_function(self, X: Any) -> Floats:
        """Compute how deep each score lies in each class's layer. The value is negative outside the layer.

        Columns follow `classes_`. With two classes there is one number, positive for `classes_[1]`.
        """
        return self._decision_values(self.project(X)[:, None] - layer_edges(self.thresholds_)[1:-1])
