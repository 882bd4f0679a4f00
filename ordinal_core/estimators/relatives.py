"""The other ordinal methods that the paper names, as scikit-learn classifiers."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from ordinal_core.arrays import Floats
from ordinal_core.estimators import checks
from ordinal_core.estimators.ranked import RankClassifier, ThresholdClassifier
from ordinal_core.ordinal import prank
from ordinal_core.ordinal.ensemble import train_ensemble
from ordinal_core.ordinal.rule import vote_heights
from ordinal_core.ordinal.sum_of_margins import train_sum_of_margins


class SumOfMarginsSVM(ThresholdClassifier):
    """Minimises Σ (p_i − q_i) + C Σ w δ over a·a ≤ 1: the margins' total width, not the narrowest.

    Args:
        C: Below 1 / (size of the smaller end rank) the problem is unbounded, and well above it
            overlapping ranks give a = 0. None picks a value between.
        ranks: Labels from lowest to highest.

    Attributes:
        margins_: (m, 2), each threshold's p and q. `thresholds_` are their midpoints.
        C_: The C that was used.
    """

    def __init__(self, C: float | None = None, ranks: Any = None) -> None:
        self.C = C
        self.ranks = ranks

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on the rows of X and their labels y, and warn if the result is a = 0."""
        C = None if self.C is None else checks.positive("C", self.C)
        features, labels = self._training_data(X, y, sample_weight)
        fit, self.C_ = train_sum_of_margins(features, labels.ranks, C, labels.weights)
        flat_warning = (
            f"Sum of margins gives a = 0 at C = {self.C_:g}: the ranks overlap too much, so every row gets the median "
            "rank. Lower C, or use OrdinalSVM."
        )
        checks.warn_if(fit.certification_warning or (flat_warning if fit.rule.is_flat else None))
        self._store_labels(labels)
        self._store_rule(fit.rule)
        self.margins_ = np.maximum.accumulate(fit.margins.ravel()).reshape(-1, 2)  # ties stay ties under rounding
        self.objective_ = fit.objective
        self.duality_gap_ = fit.duality_gap
        self.support_ = fit.support
        return self


class PRank(ThresholdClassifier):
    """The online perceptron for ranks. It starts from zeros, and sees the rows in the same order in every pass.

    Args:
        epochs: The most passes over the rows. A pass with no mistake is the last.
        ranks: Labels from lowest to highest.
        shuffle: Shuffle the rows first. Rows that are sorted by rank would leave a rule that favours the last rank.
        random_state: The seed of the shuffle.

    Attributes:
        n_mistakes_: How often the rule was corrected.
    """

    def __init__(self, epochs: int = 10, ranks: Any = None, *, shuffle: bool = True, random_state: Any = 0) -> None:
        self.epochs = epochs
        self.ranks = ranks
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Train on the rows of X and their labels y."""
        epochs = checks.integer("epochs", self.epochs, 1)
        features, labels = self._training_data(X, y)
        order = np.arange(len(features))
        if checks.boolean("shuffle", self.shuffle):
            check_random_state(self.random_state).shuffle(order)
        rule = prank.starting_rule(features.shape[1], len(labels.names) - 1)
        self.n_mistakes_ = 0
        for correction in prank.corrections(features[order], labels.ranks[order], epochs, rule):
            rule = correction.rule
            self.n_mistakes_ = self.n_mistakes_ + 1
        self._store_labels(labels)
        self._store_rule(rule)
        return self


class OrdinalEnsemble(RankClassifier):
    """One weighted two-rank SVM per threshold, each minimising a·a + C Σ w δ. The rank is the count of upward votes.

    The members have directions of their own, so their boundaries may cross. Arguments are `OrdinalSVM`'s.

    Attributes:
        coef_: (m, d), linear kernel only.
        thresholds_: (m,), each on its own member's score.
        objective_: The sum of the members' objectives.
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "linear",
        ranks: Any = None,
        *,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.ranks = ranks
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train one member for each threshold on the rows of X and their labels y."""
        C = checks.positive("C", self.C)
        features, labels = self._training_data(X, y, sample_weight)
        kernel = checks.kernel(self, features)
        members = train_ensemble(features, labels.ranks, C, labels.weights, kernel)
        messages = [member.certification_warning for member in members if member.certification_warning]
        if messages:
            checks.warn_if(messages[0])
        self._store_labels(labels)
        self._rules = [member.rule for member in members]
        self.thresholds_ = np.concatenate([rule.thresholds for rule in self._rules])
        self.objective_ = sum(member.objective for member in members)
        self.duality_gap_ = max(member.duality_gap for member in members)
        return self

    @property
    def coef_(self) -> Floats:
        return np.array([checks.linear_direction(rule) for rule in self._rules])

    def _heights(self, X: Any) -> Floats:
        features = checks.new_features(self, X)
        return vote_heights(self._rules, features)

    def predict(self, X: Any) -> NDArray[Any]:
        votes = (self._heights(X) >= 0).sum(axis=1)
        return self.ranks_[votes]

    def decision_function(self, X: Any) -> Floats:
        """Compute how far the predicted class's count of votes is from changing.

        The other classes' values are negative.
        """
        return self._decision_values(self._heights(X))
