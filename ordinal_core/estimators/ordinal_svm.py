"""The fixed-margin ordinal SVM as a scikit-learn classifier."""

from typing import Any, Self

from ordinal_core.estimators import checks
from ordinal_core.estimators.ranked import ThresholdClassifier
from ordinal_core.ordinal.strategies import STRATEGIES, train
from ordinal_core.solvers.solve import SOLVERS


class OrdinalSVM(ThresholdClassifier):
    """Parallel hyperplanes that minimise J = a·a + C Σ w δ, where δ = max(0, 1 − g (f(x) − h)).

    Features are not scaled. There is no ½ in J, so this C is twice scikit-learn's.

    Args:
        strategy: "ffm" counts every (object, threshold) pair, "tfm" only adjacent ranks. "auto"
            solves TFM, solves FFM only if needed, and returns FFM's model either way.
            "explicit" is TFM with the order of the thresholds as constraints.
        C: The price of a unit of slack.
        kernel: "linear", "rbf" or "poly", with `gamma`, `degree` and `coef0` as in `SVC`.
        solver: "auto" is the structured solver; "cvxopt" solves the paper's dense dual.
        ranks: Labels from lowest to highest. By default their sorted order, or an ordered Categorical's.
        class_weight: None, "balanced" or a dict from label to weight, as in `SVC`.
        warm_start: Begin at the last fit's optimum. That is faster after a small change, and gives the same model.

    Attributes:
        ranks_: Labels, lowest first. `classes_` holds them sorted.
        coef_: The direction a, (d,); linear kernel only.
        thresholds_: The midpoints, (m,), of `threshold_intervals_`, (m, 2).
        multipliers_: λ, (N, m); exactly 0 where a pair is outside its margin or unused.
        slacks_: δ, (N, m), likewise.
        support_: Indices of the objects with some λ > 0.
        objective_: J.
        duality_gap_: The relative gap of the returned solution. `fit` warns if it is not certified.
        strategy_used_: The solve that gave the direction.
        diagnosis_: Theorem 3 for the TFM solve, or None if there was none.
    """

    def __init__(
        self,
        strategy: str = "auto",
        C: float = 1.0,
        kernel: str = "linear",
        solver: str = "auto",
        ranks: Any = None,
        *,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        class_weight: Any = None,
        warm_start: bool = False,
    ) -> None:
        self.strategy = strategy
        self.C = C
        self.kernel = kernel
        self.solver = solver
        self.ranks = ranks
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.class_weight = class_weight
        self.warm_start = warm_start

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on the rows of X and their labels y. A weight multiplies its object's slacks."""
        strategy = checks.one_of("strategy", self.strategy, STRATEGIES)
        solver = checks.one_of("solver", self.solver, SOLVERS)
        C = checks.positive("C", self.C)
        features, labels = self._training_data(X, y, sample_weight, self.class_weight)
        starts = getattr(self, "_starts", None) if checks.boolean("warm_start", self.warm_start) else None
        fit = train(features, labels.ranks, strategy, C, solver, labels.weights, checks.kernel(self, features), starts)
        checks.warn_if(fit.certification_warning)

        self._store_labels(labels)
        self._store_rule(fit.rule)
        self._starts = fit.starts if self.warm_start else None
        self.class_weight_ = labels.class_weights
        self.threshold_intervals_ = fit.intervals
        self.multipliers_ = fit.multipliers
        self.slacks_ = fit.slacks
        self.support_ = fit.support
        self.objective_ = fit.objective
        self.duality_gap_ = fit.duality_gap
        self.strategy_used_ = fit.strategy_used
        self.diagnosis_ = fit.diagnosis
        return self
