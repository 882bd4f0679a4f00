"""Training by the cutting planes of Tsochantaridis, Joachims, Hofmann and Altun, one round at a time."""

from dataclasses import dataclass

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Floats, Ints
from ordinal_core.errors import InputError
from ordinal_core.structured.chain import Chains
from ordinal_core.structured.working_set import WorkingSet

MARGINS = ("hamming", "unit")
INNER_GAP_SHARE = 0.3  # each round solves its program to this share of the overall gap
INNER_STEPS = 60
EXTRA_STEP_BUDGET = 5_000_000  # a small program may take more steps, up to this many multiplications
MAX_ROUNDS = 500


@dataclass(frozen=True)
class Round:
    """The state after one round of training. The optimal value lies between `dual` and `objective`."""

    objective: float
    dual: float
    planes: int

    @property
    def gap(self) -> float:
        return max(0.0, 1 - self.dual / self.objective)


class Learner:
    """Minimise ½ w·w + (C/n) Σ ξ, where each sentence's own tags must lead every other labelling by the margin less ξ.

    The margin is 1 ("unit") or the number of tags that differ ("hamming"). `tags` are in reading order.
    `weights` and `slacks` are those of the best round so far.
    """

    def __init__(self, chains: Chains, tags: Ints, C: float, margin: str) -> None:
        for count, noun in ((len(tags), "tokens"), (chains.features.shape[1], "features")):
            if count * chains.n_tags > limits.PAIRS:
                raise InputError(
                    f"{count:,} {noun} × {chains.n_tags} tags is past the limit of {limits.PAIRS:,}. "
                    "Use fewer sentences or fewer tags."
                )
        n_sentences = len(chains.layout.lengths)
        self.chains = chains
        self.tags = tags[chains.layout.source]
        self.margin = margin
        self.planes = WorkingSet(n_sentences, chains.n_weights, C / n_sentences)
        self.weights = np.zeros(chains.n_weights)
        self.slacks = np.zeros(n_sentences)
        self.history: list[Round] = []

    def step(self) -> Round:
        """Find each sentence's most violated constraint, and solve the program with the new ones added."""
        planes = self.planes
        weights = self.planes.weights()
        rivals, losses, shortfalls = self._most_violated(weights)
        slacks = np.maximum(shortfalls, 0.0)
        half_norm = 0.5 * float(weights @ weights)
        objective = half_norm + planes.bound * float(slacks.sum())
        dual = float(planes.losses @ planes.multipliers) - half_norm
        best = self.history[-1] if self.history else Round(np.inf, 0.0, 0)
        if objective < best.objective:
            self.weights = weights
            self.slacks = slacks
        self.history.append(Round(min(objective, best.objective), max(dual, best.dual), len(planes.losses)))

        is_new = shortfalls > planes.slacks(planes.losses - planes.rows @ weights) + 1e-11
        planes.add(self.chains.differences(self.tags, rivals, is_new), losses[is_new], np.flatnonzero(is_new))
        if len(planes.losses):
            steps = max(INNER_STEPS, min(5 * INNER_STEPS, EXTRA_STEP_BUDGET // (1 + planes.rows.nnz)))
            planes.improve(INNER_GAP_SHARE * (self.history[-1].objective - self.history[-1].dual), steps)
        return self.history[-1]

    def _most_violated(self, weights: Floats) -> tuple[Ints, Floats, Floats]:
        """Find each sentence's most violated constraint.

        Return its labelling, the margin required over it, and how far the true tags' lead falls short of that margin.
        """
        chains = self.chains
        tags = self.tags
        if self.margin == "unit":
            lattice = chains.lattice(weights)
            rivals = lattice.best_other(tags)
            return rivals, np.ones(len(self.slacks)), 1 + lattice.scores(rivals) - lattice.scores(tags)
        lattice = chains.lattice(weights, 1.0 * (np.arange(chains.n_tags)[:, None] != tags))
        rivals = lattice.best()
        return rivals, chains.layout.total(rivals != tags), lattice.scores(rivals) - lattice.scores(tags)
