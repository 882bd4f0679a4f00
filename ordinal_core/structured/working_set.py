"""The quadratic program on the cutting planes found so far, solved in its dual.

Maximise loss·α − ½ ‖Aᵀα‖² over α ≥ 0, where the α of one sentence sum to at most `bound`, the price of that sentence's
slack. Steps are spectral projected gradients (Birgin, Martínez and Raydan), scaled by the diagonal: each is two sparse
products.
"""

from collections import deque
from itertools import accumulate

import numpy as np
from scipy.sparse import csr_array, vstack

from ordinal_core.arrays import Floats, Ints

LINE_SEARCH_MEMORY = 10  # the line search remembers the dual's gains in this many earlier steps


class WorkingSet:
    """The cutting planes. Plane j requires row_j·w ≥ loss_j − ξ, where ξ is the slack of `sentences[j]`."""

    def __init__(self, n_sentences: int, n_weights: int, bound: float) -> None:
        self.n_sentences = n_sentences
        self.bound = bound
        self.rows = csr_array((0, n_weights))
        self.losses = np.zeros(0)
        self.multipliers = np.zeros(0)
        self.sentences = np.zeros(0, dtype=np.intp)

    def weights(self) -> Floats:
        """Compute w from the multipliers."""
        return self.multipliers @ self.rows

    def slacks(self, shortfalls: Floats) -> Floats:
        """Compute each sentence's slack, which is the largest shortfall among its planes."""
        slacks = np.zeros(self.n_sentences)
        np.maximum.at(slacks, self.sentences, shortfalls)
        return slacks

    def add(self, rows: csr_array, losses: Floats, sentences: Ints) -> None:
        """Add planes, and drop those whose multiplier is 0. Finding one again costs less than keeping it."""
        used_planes = np.flatnonzero(self.multipliers)
        self.rows = vstack([self.rows[used_planes], rows], format="csr")
        self.losses = np.append(self.losses[used_planes], losses)
        self.sentences = np.append(self.sentences[used_planes], sentences)
        self.multipliers = np.append(self.multipliers[used_planes], np.zeros(len(sentences)))

    def improve(self, target_gap: float, max_steps: int) -> None:
        """Raise the dual until the program's gap is at most `target_gap`, or for `max_steps` steps."""
        used = np.bincount(self.rows.indices, minlength=self.rows.shape[1]) > 0
        columns = (used.cumsum() - 1).astype(np.int32)[self.rows.indices]
        rows = csr_array((self.rows.data, columns, self.rows.indptr), shape=(len(self.losses), int(used.sum())))
        transposed = rows.T
        squared_norms = rows.power(2).sum(axis=1)
        scale = 1 / np.maximum(squared_norms, 1e-6 * squared_norms.max() or 1.0)
        multipliers = self.multipliers
        step_size = 1.0
        shortfalls = self.losses - rows @ (transposed @ multipliers)
        recent_gains = deque([0.0], maxlen=LINE_SEARCH_MEMORY)

        for count in range(max_steps):
            if count % 5 == 4 and self.bound * self.slacks(shortfalls).sum() - multipliers @ shortfalls <= target_gap:
                break
            move = self._project(multipliers + step_size * scale * shortfalls, scale) - multipliers
            change = rows @ (transposed @ move)
            # A projected step gains at least this much, which near the optimum rounding would hide.
            slope = max(move @ shortfalls, (move / scale) @ move / step_size)
            curvature = move @ change
            if not slope > 0:
                break
            # A whole step may lose a little, as long as it beats the worst of the last few.
            allowance = max(0.0, *accumulate(recent_gains))
            step_fraction = 1.0 if 0.5 * curvature <= 0.9999 * slope + allowance else min(1.0, slope / curvature)
            multipliers = multipliers + step_fraction * move
            shortfalls = shortfalls - step_fraction * change
            recent_gains.appendleft(step_fraction * slope - 0.5 * step_fraction**2 * curvature)
            # The two Barzilai–Borwein step sizes take turns.
            if curvature <= 0:
                step_size = min(10 * step_size, 1e6)
            elif count % 2:
                step_size = min(1e6, (move / scale) @ move / curvature)
            else:
                step_size = min(1e6, curvature / (change * scale @ change))
        self.multipliers = multipliers

    def _project(self, values: Floats, scale: Floats) -> Floats:
        """Find the nearest feasible α in the scaled norm.

        It is max(0, value − θ · scale), with the least θ ≥ 0 for each sentence.
        """
        values = np.maximum(values, 0.0)
        over = np.flatnonzero((np.bincount(self.sentences, values) > self.bound)[self.sentences] & (values > 0))
        sentences = self.sentences[over]
        part = values[over]
        scale = scale[over]
        active = np.ones(len(over), dtype=bool)
        while len(over):  # Michelot's method: what falls to 0 stays there
            excess = np.bincount(sentences, part * active)[sentences] - self.bound
            lowered = part - excess / np.bincount(sentences, scale * active)[sentences] * scale
            if not (active & (lowered < 0)).any():
                values[over] = lowered * active
                break
            active &= lowered >= 0
        return values
