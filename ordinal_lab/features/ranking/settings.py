"""The ranking page's settings."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset
from ordinal_lab.state import fields
from ordinal_lab.state.fields import Choice, Number, Several, Switch
from ordinal_lab.state.parts import Part, setting
from ordinal_lab.state.scene import C_LABEL, about_C

STRATEGIES = {"tfm": "TFM", "ffm": "FFM"}
MAX_SET_GRADES = 5
COST = Number(0, 1000, steps=(0, 0.1, 0.2, 0.5, 1, 2, 3, 4, 5, 10, 20, 50, 100))
_CAPTIONS = {
    "pairs": "Ranking SVM: within a query, each better document should outscore each worse one by 1.",
    "points": "The Playground's model: it ignores the queries, and learns one threshold between each two grades.",
}


@dataclass(frozen=True)
class Choices(Part):
    """The settings of the ranking page.

    `costs` are τ in the order of `grade_pairs`, or empty for the defaults. μ is raised to the power `mu_power`.
    `strategy` is the point-wise model's. `focus` is the query in focus, counted from 1, and 0 means all.
    """

    scoped: ClassVar[bool] = True

    model: str = setting(
        "pairs", Choice({"pairs": "Pair-wise", "points": "Point-wise"}), "Model", fit=True, captions=_CAPTIONS
    )
    strategy: str = setting("tfm", Choice(STRATEGIES), "Strategy", name="point_strategy", fit=True)
    C: float = setting(
        1.0, fields.C, C_LABEL, name="pair_C", fit=True, always=True, help=about_C("½ w·w", "scikit-learn's")
    )
    tau: bool = setting(
        False,
        Switch(),
        "τ: weigh pairs by grade",
        fit=True,
        help="Ranking SVM for information retrieval, part one. An error at the top of a list hurts more, "
        "so pairs of high grades can be made to cost more.",
    )
    costs: tuple[float, ...] = setting((), Several(COST, MAX_SET_GRADES * (MAX_SET_GRADES - 1) // 2), fit=True)
    mu: bool = setting(
        False,
        Switch(),
        "μ: weigh queries equally",
        fit=True,
        help="Part two. A query with many pairs outweighs the others, so each query's pairs are multiplied "
        "by μ = the largest query's pair count / its own.",
    )
    mu_power: float = setting(1.0, Number(0, 1, steps=(0, 0.25, 0.5, 0.75, 1)), "Strength: the power of μ", fit=True)
    focus: int = setting(0, fields.INDEX, name="query")

    def focused(self, data: Dataset) -> int | None:
        """Return the index of the query in focus, or None if all are shown."""
        return self.focus - 1 if 0 < self.focus <= len(data.query_names) else None


def grade_pairs(n_grades: int) -> list[tuple[int, int]]:
    """List every pair of a better and a worse grade, from the top down."""
    return [(better, worse) for better in reversed(range(n_grades)) for worse in reversed(range(better))]


def costs_of(choices: Choices, n_grades: int) -> tuple[float, ...]:
    """Return τ for each of the `grade_pairs`. The default for grades i > j is i (i − j)."""
    defaults = tuple(float(better * (better - worse)) for better, worse in grade_pairs(n_grades))
    return choices.costs if len(choices.costs) == len(defaults) else defaults


def cost_table(choices: Choices, n_grades: int) -> Floats:
    """Return τ as a matrix that is indexed by the better and then the worse grade."""
    table = np.ones((n_grades, n_grades))
    table[tuple(np.array(grade_pairs(n_grades)).T)] = costs_of(choices, n_grades)
    return table
