"""The linear chain F(x, y) = w·Ψ(x, y). Ψ counts each feature under its token's tag, and each two adjacent tags."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.structured.lattice import Lattice, Layout


@dataclass(frozen=True, eq=False)
class Chains:
    """Sentences, ready to be scored. A weight vector holds the (features, K) emissions, then the (K, K) transitions."""

    layout: Layout
    features: csr_array
    n_tags: int

    @classmethod
    def of(cls, features: csr_array, lengths: Ints, n_tags: int) -> "Chains":
        """Arrange sentences for scoring. `features` has a row for each token, in reading order."""
        layout = Layout(lengths)
        return cls(layout, features[layout.source], n_tags)

    @property
    def n_weights(self) -> int:
        return int(self.features.shape[1] + self.n_tags) * self.n_tags

    def lattice(self, weights: Floats, bonus: Floats | float = 0.0) -> Lattice:
        """Score every tag of every token under these weights. `bonus` is added to the emissions."""
        table = weights.reshape(-1, self.n_tags)
        emissions = np.ascontiguousarray((self.features @ table[: -self.n_tags]).T)
        return Lattice(self.layout, emissions + bonus, table[-self.n_tags :])

    def differences(self, tags: Ints, others: Ints, chosen: Bools) -> csr_array:
        """Compute Ψ(x, tags) − Ψ(x, others), with one row for each `chosen` sentence."""
        layout = self.layout
        K = self.n_tags
        row_of = (chosen.cumsum() - 1)[layout.sentence]
        differs = (tags != others) & chosen[layout.sentence]
        nodes = np.flatnonzero(differs)
        edges = np.flatnonzero((layout.previous >= 0) & (differs | differs[layout.previous]))
        found = self.features[nodes].tocoo()
        token = nodes[found.row]
        feature = found.col.astype(np.intp)

        def columns(path: Ints) -> list[Ints]:
            """Return the indices of the emission and transition weights that a path uses where the two paths differ."""
            return [
                feature * K + path[token],
                (self.features.shape[1] + path[layout.previous[edges]]) * K + path[edges],
            ]

        values = np.concatenate([found.data, np.ones(len(edges))])
        rows = row_of[np.concatenate([token, edges])]
        places = np.tile(rows, 2).astype(np.int32), np.concatenate(columns(tags) + columns(others)).astype(np.int32)
        matrix = csr_array((np.concatenate([values, -values]), places), shape=(int(chosen.sum()), self.n_weights))
        matrix.eliminate_zeros()
        return matrix
