"""Ready-made searches. Links name them, so their documents must never change."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordinal_core.data.dataset import Dataset

GRADES = ("not relevant", "partly relevant", "definitely relevant")
LETTERS = "npd"
FEATURES = ("text match", "popularity")
OPENING = "queries"


@dataclass(frozen=True)
class Preset:
    """A query is written as its documents, each a grade's letter and two features. `costs` are τ; see `Choices`."""

    title: str
    shows: str
    queries: dict[str, str]
    C: float = 1.0
    costs: tuple[float, ...] = ()

    @cached_property
    def data(self) -> Dataset:
        rows = [(query, each.split()) for query, text in enumerate(self.queries.values()) for each in text.split(",")]
        return Dataset(
            np.array([(float(x), float(y)) for _, (_, x, y) in rows]),
            np.array([LETTERS.index(parts[0]) for _, parts in rows]),
            FEATURES,
            GRADES,
            "grade",
            queries=np.array([query for query, _ in rows]),
            query_names=tuple(self.queries),
        )


PRESETS = {
    OPENING: Preset(
        "Two queries",
        "Learn one direction that sorts each search's results. Try: drag a document, or switch to Point-wise.",
        {
            "rare topic": "d 2.5 2.3, p 2.5 1.2, p 1.3 2.1, n 0.5 1.3, n 1.8 0.4, n 0.7 0.4, n 1.4 1.1",
            "popular topic": "d 6.6 4.2, d 5.6 4.9, p 6.5 3.1, p 4.6 4.4, p 5.2 3.3, n 4.2 3.3, n 5.1 2.2, n 4.2 2.4, "
            "n 3.7 4.2, n 5.9 3.4",
        },
    ),
    "top": Preset(
        "τ: errors at the top",
        "One wrong pair either way, but not an equally bad one. Try: switch τ on, and watch the top of the list.",
        {"one search": "d 2.8 4.8, p 4.2 2.3, p 4.5 4.0, n 2.8 0.8, n 2.1 2.5, n 1.3 1.1, n 1.6 3.9"},
        C=0.3,
        costs=(5, 5, 1),
    ),
    "sizes": Preset(
        "μ: one large query",
        "One query has most of the pairs, and drowns the other three. Try: switch μ on.",
        {
            "large": "d 4.3 1.3, d 3.9 2.0, d 4.1 0.6, p 3.0 0.9, p 2.7 1.6, p 3.1 2.3, p 2.5 0.5, n 1.6 1.1, "
            "n 1.3 1.9, n 0.9 0.7, n 1.9 2.4, n 0.6 1.5",
            "small 1": "d 0.7 5.3, p 1.0 4.4, n 1.5 3.5",
            "small 2": "d 2.6 5.5, p 2.9 4.5, n 3.3 3.7",
            "small 3": "d 4.5 5.2, p 4.9 4.3, n 5.2 3.3",
        },
        C=0.03,
    ),
}
