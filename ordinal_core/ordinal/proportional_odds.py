"""McCullagh's proportional odds: P(y ≤ i) = σ(h_i − a·x), by Newton's method on the likelihood with a ridge α a·a.

With u and l the score's distances to the thresholds above and below its rank, an object's −log P is
softplus(−u) + softplus(l) − log(1 − exp(l − u)). The last term depends on the thresholds alone.
"""

from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.ordinal.rule import Rule

MAX_STEPS = 200
SEPARATION_WARNING = (
    "The features separate some ranks completely, so the likelihood has no maximum and some weights grow without "
    "bound. Set alpha above 0."
)


@dataclass(frozen=True, eq=False)
class OddsFit:
    """A trained model, whose rule predicts the median rank.

    `errors` are the standard errors of the direction, if the objects' weights are counts. `separating` marks the
    features whose weights grow without bound, because they separate some ranks completely.
    """

    rule: Rule
    deviance: float
    errors: Floats
    separating: Bools

    @property
    def certification_warning(self) -> str | None:
        return SEPARATION_WARNING if self.separating.any() else None


def _sigmoid(values: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -values))


def log_probabilities(scores: Floats, thresholds: Floats) -> Floats:
    """Compute each rank's log-probability, (N, m + 1), lowest rank first."""
    edges = np.concatenate([[-np.inf], thresholds, [np.inf]])
    below = edges - scores[:, None]
    return np.log(-np.expm1(-np.diff(edges))) - np.logaddexp(0, -below[:, 1:]) - np.logaddexp(0, below[:, :-1])


@dataclass(frozen=True, eq=False)
class _Likelihood:
    """The penalised negative log-likelihood, as a function of a point: the direction, then the thresholds."""

    features: Floats
    ranks: Ints
    weights: Floats
    ridge: Floats

    def _parts(self, point: Floats) -> tuple[Floats, Floats, Floats]:
        """Compute each object's u and l, and the gaps between the thresholds."""
        width = len(self.ridge)
        edges = np.concatenate([[-np.inf], point[width:], [np.inf]])
        scores = self.features @ point[:width]
        return edges[self.ranks + 1] - scores, edges[self.ranks] - scores, np.diff(edges)

    def loss(self, point: Floats) -> float:
        upper, lower, gaps = self._parts(point)
        if (gaps <= 0).any():
            return np.inf
        each = np.logaddexp(0, -upper) + np.logaddexp(0, lower) - np.log(-np.expm1(-gaps))[self.ranks]
        return float(self.weights @ each + self.ridge @ point[: len(self.ridge)] ** 2)

    def derivatives(self, point: Floats) -> tuple[Floats, Floats]:
        """Compute the gradient and the Hessian."""
        upper, lower, gaps = self._parts(point)
        X = self.features
        ranks = self.ranks
        weights = self.weights
        width = len(self.ridge)
        count = len(gaps)
        above = _sigmoid(-upper)
        below = _sigmoid(lower)
        curvature_above = weights * above * (1 - above)
        curvature_below = weights * below * (1 - below)

        def by_threshold(at_upper: Floats, at_lower: Floats) -> Floats:
            return np.add(np.bincount(ranks, at_upper, count)[:-1], np.bincount(ranks, at_lower, count)[1:])

        odds = np.exp(-gaps) / -np.expm1(-gaps)
        gap_slopes = np.bincount(ranks, weights) * odds
        gap_curvatures = gap_slopes * (1 + odds)
        slope = X.T @ (weights * (above - below)) + 2 * self.ridge * point[:width]
        gradient = np.concatenate([slope, by_threshold(-weights * above, weights * below) + np.diff(gap_slopes)])
        threshold_block = np.diag(
            by_threshold(curvature_above, curvature_below) + gap_curvatures[:-1] + gap_curvatures[1:]
        )
        threshold_block -= np.diag(gap_curvatures[1:-1], 1) + np.diag(gap_curvatures[1:-1], -1)
        mixed_block = -np.array([by_threshold(curvature_above * column, curvature_below * column) for column in X.T])
        direction_block = X.T @ (X * (curvature_above + curvature_below)[:, None]) + 2 * np.diag(self.ridge)
        return gradient, np.block([[direction_block, mixed_block], [mixed_block.T, threshold_block]])


def train_proportional_odds(features: Floats, ranks: Ints, alpha: float, weights: Floats | None = None) -> OddsFit:
    """Fit the model. Each of the ranks 0..m needs an object of positive weight.

    Duplicate features get equal weights.
    """
    if weights is not None:
        features = features[weights > 0]
        ranks = ranks[weights > 0]
        weights = weights[weights > 0]
    weights = np.ones(len(ranks)) if weights is None else weights
    width = features.shape[1]
    centre = features[0] + np.average(features - features[0], axis=0, weights=weights)
    # In these units the Hessian's diagonal is even, also where the ridge outweighs the data.
    scale = np.sqrt(np.average((features - centre) ** 2, axis=0, weights=weights) + alpha / weights.sum())
    scale[scale == 0] = 1.0
    likelihood = _Likelihood((features - centre) / scale, ranks, weights, alpha / scale**2)
    shares = np.bincount(ranks, weights).cumsum()[:-1] / weights.sum()
    point = np.concatenate([np.zeros(width), np.log(shares / (1 - shares))])
    loss = likelihood.loss(point)
    for _ in range(MAX_STEPS):
        gradient, hessian = likelihood.derivatives(point)
        inverse = np.linalg.pinv(hessian, rcond=1e-14, hermitian=True)
        step = -inverse @ gradient
        length = 1.0
        gain = -float(gradient @ step)
        new_loss = likelihood.loss(point + length * step)
        while new_loss > loss * (1 + 1e-13) - 1e-4 * length * gain:
            length /= 2
            new_loss = likelihood.loss(point + length * step)
        point = point + length * step
        loss = new_loss
        if gain <= 1e-12 * weights.sum():
            break
    direction = point[:width] / scale
    # At a maximum Newton's steps vanish with the gain. On the way to infinity they keep their length.
    is_separated = not alpha and np.abs(likelihood.features @ step[:width]).max() > 0.05
    moves = np.abs(likelihood.features).max(axis=0) * np.abs(step[:width])
    return OddsFit(
        rule=Rule(direction, centre, point[width:] + direction @ centre),
        deviance=2 * (loss - alpha * float(direction @ direction)),
        errors=np.sqrt(np.abs(inverse.diagonal()[:width])) / scale,
        separating=is_separated & (moves >= 1e-3 * moves.max()),
    )


@dataclass(frozen=True, eq=False)
class Calibration:
    """Proportional odds on one score: P(y ≤ i) = σ(thresholds[i] − slope · score)."""

    slope: float
    thresholds: Floats

    @classmethod
    def learn(cls, scores: Floats, ranks: Ints, count: int, weights: Floats | None) -> "Calibration":
        """Fit standardised scores. Half an object of each rank is added at 0, so that no rank is impossible."""
        weights = np.concatenate([np.ones(len(ranks)) if weights is None else weights, np.full(count, 0.5)])
        scores = np.concatenate([scores, np.zeros(count)])
        ranks = np.concatenate([ranks, np.arange(count)])
        rule = train_proportional_odds(scores[:, None], ranks, 0.01, weights).rule
        if rule.direction[0] < 0:  # a score that predicts worse than chance tells nothing
            rule = train_proportional_odds(0 * scores[:, None], ranks, 0.01, weights).rule
        return cls(float(rule.direction[0]), rule.thresholds)

    def for_scores(self, centre: float, scale: float) -> "Calibration":
        """Convert the calibration for scores that are `centre` + `scale` times the present ones."""
        return Calibration(self.slope / scale, self.thresholds + self.slope * centre / scale)

    def probabilities(self, scores: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.exp(log_probabilities(self.slope * scores, self.thresholds))
