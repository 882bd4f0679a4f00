"""The worked examples of Hang Li's talk, computed by the same code as everything else."""

import numpy as np

from ordinal_core.arrays import Ints
from ordinal_core.ranking.measures import ranked_lists
from ordinal_core.ranking.pairs import build_pairs
from ordinal_core.ranking.training import query_weights
from ordinal_lab.features.ranking.settings import Choices, cost_table, grade_pairs
from ordinal_lab.state.presets import GRADE_LETTERS as LETTERS
from ordinal_lab.text import number

RANKINGS = ("p d p n n n n", "d p n p n n n")
QUERIES = {"q1": "d p p n n n n", "q2 as printed": "d d p p p n n n n", "q2 as counted": "d d p p p n n n n n"}


def _pairs(text: str) -> tuple[Ints, Ints, Ints]:
    grades = np.array([LETTERS.index(letter) for letter in text.split()])
    return grades, *build_pairs(grades, np.zeros_like(grades))


def two_rankings(choices: Choices) -> list[dict[str, str]]:
    """Return the talk's table of two rankings with one wrong pair each, and their measures."""
    costs = cost_table(choices, len(LETTERS))
    rows = []
    for text in RANKINGS:
        grades, better, worse = _pairs(text)
        wrong = [(grades[high], grades[low]) for high, low in zip(better, worse, strict=True) if low < high]
        lists = ranked_lists(-np.arange(len(grades), dtype=float), grades.astype(float), np.zeros_like(grades))
        terms = [f"{2**grade - 1}/log₂{place + 2}" for place, grade in enumerate(grades) if grade]
        rows.append(
            {
                "Ranking": text,
                "Wrong pairs": f"{len(wrong)}: "
                + ", ".join(f"{LETTERS[low]} above {LETTERS[high]}" for high, low in wrong),
                "Its τ": f"{sum(costs[pair] for pair in wrong):g}",
                "Discounted gain": " + ".join(terms),
                "NDCG": number(lists.mean_ndcg, 4),
                "Average precision": number(lists.mean_average_precision, 4),
            }
        )
    return rows


def two_queries() -> list[dict[str, str]]:
    """Return the talk's table of queries, with their pair counts and their weights μ."""
    pairs = {name: _pairs(text) for name, text in QUERIES.items()}
    weights = query_weights(np.array([len(better) for _, better, _ in pairs.values()]))
    rows = []
    for name, weight in zip(QUERIES, weights, strict=True):
        grades, better, worse = pairs[name]
        row = {"Query": name, "Documents": QUERIES[name]}
        for high, low in grade_pairs(len(LETTERS)):
            count = ((grades[better] == high) & (grades[worse] == low)).sum()
            row[f"({LETTERS[high]}, {LETTERS[low]})"] = str(count)
        rows.append(row | {"Pairs": str(len(better)), "μ": number(weight)})
    return rows
