"""Ready-made scenes. Links name them, so a preset's points must never change."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.resources import files
from typing import Any

import numpy as np

from ordinal_core.data.dataset import Dataset, numbered_ranks

OPENING = "crossing"
PLAIN_AXES = ("x₁", "x₂")


@dataclass(frozen=True)
class Preset:
    """A ready-made scene. `shows` describes it, and `settings` overrides defaults by their attribute names."""

    title: str
    shows: str
    load: Callable[[], Dataset]
    settings: Mapping[str, Any] = field(default_factory=dict)
    standardize: bool = False
    landmarks: tuple[tuple[float, float], ...] = ()  # positions that the first view must include, besides the objects


def _resource(package: str, name: str) -> Any:
    return json.loads(files(package).joinpath(name).read_text(encoding="utf-8"))


@cache
def _opening() -> Dataset:
    groups = _resource("ordinal_lab.state", "opening.json")
    ranks = np.repeat(np.arange(len(groups)), [len(points) for points in groups.values()])
    return Dataset(
        np.vstack(list(groups.values())), ranks, ("hours of reading", "hours of practice"), tuple(groups), "exam result"
    )


@cache
def _tips() -> Dataset:
    from plotly.data import tips

    table = tips()
    sizes, ranks = np.unique(table["size"], return_inverse=True)
    names = ("total_bill", "tip")
    return Dataset(table[list(names)].to_numpy(dtype=float), ranks, names, tuple(map(str, sizes)), "size")


@cache
def _diabetes() -> Dataset:
    from sklearn.datasets import load_diabetes

    data = load_diabetes(scaled=False)
    features = data.data[:, [data.feature_names.index(name) for name in ("bmi", "s5")]]
    ranks = np.quantile(data.target, [0.25, 0.5, 0.75]).searchsorted(data.target)
    return Dataset(features, ranks, ("bmi", "s5"), ("Q1", "Q2", "Q3", "Q4"), "progression")


_CASES = _resource("ordinal_core.data", "cases.json")
_CASE_TITLES = {
    "separable": "Separable ranks",
    "one_outlier": "One outlier",
    "thin_middle": "Thin middle rank",
    "thin_middle_larger_C": "Thin middle rank, larger C",
    "disorder": "Disorder from four objects",
    "ordered_but_violated": "Ordered, but violated",
    "passes_with_slack": "Passes with slack",
    "not_necessary": "Fails, yet the rules agree",
    "midpoint_fails_other_passes": "Midpoints fail, others pass",
    "passes_but_midpoints_differ": "Passes, but midpoints differ",
    "binary_no_free": "No free multiplier",
    "disorder_of_midpoints": "Disorder of midpoints only",
    "ffm_tie": "FFM's thresholds tie",
}


@cache
def _case(name: str) -> Dataset:
    points = np.array(_CASES[name]["X"], dtype=float)
    ranks = np.array(_CASES[name]["y"])
    on_plane = np.pad(points, ((0, 0), (0, 2 - points.shape[1])))
    return Dataset(on_plane, ranks, PLAIN_AXES, numbered_ranks(ranks.max() + 1))


def _hyperplane_feet(case: dict[str, Any]) -> tuple[tuple[float, float], ...]:
    """Return the point of each hyperplane nearest the data's centre. In tiny cases it can lie far outside the data."""
    centre = np.mean(case["X"], axis=0)
    feet = []
    for rule in (case["tfm"], case["ffm"]):
        a = np.array(rule["coef"])
        feet += [[*(centre + (h - a @ centre) * a / (a @ a)), 0.0] for h in rule["thresholds"]]
    return tuple((foot[0], foot[1]) for foot in feet)


PRESETS = {
    OPENING: Preset(
        "Crossed thresholds",
        "34 made-up students, ranked by exam result. Three lines should separate the four ranks, but the truncated "
        "strategy (TFM) can swap two of them, and the full one (FFM) cannot. Try: press Show why or What if…, "
        "move C, or click or drag a student.",
        _opening,
    ),
    **{
        name: Preset(
            _CASE_TITLES[name],
            case["shows"],
            partial(_case, name),
            {"C": float(case["C"])},
            landmarks=_hyperplane_feet(case),
        )
        for name, case in _CASES.items()
    },
    "tips": Preset(
        "Restaurant tips (real)",
        "A party's size from its bill and tip. Data: Bryant and Smith, via Plotly.",
        _tips,
        standardize=True,
    ),
    "diabetes": Preset(
        "Diabetes (real)",
        "Quartile of disease progression from body mass and a blood value. Data: Efron et al., via scikit-learn.",
        _diabetes,
        standardize=True,
    ),
}

TOPICS = {
    "Why thresholds cross": (OPENING, "thin_middle", "thin_middle_larger_C", "disorder"),
    "Margins and thresholds": ("separable", "binary_no_free", "ffm_tie"),
    "Theorem 3": ("passes_with_slack", "one_outlier", "ordered_but_violated"),
    "Fine points of Theorem 3": (
        "not_necessary",
        "midpoint_fails_other_passes",
        "passes_but_midpoints_differ",
        "disorder_of_midpoints",
    ),
    "Real data": ("tips", "diabetes"),
}

OPENING_SEARCH = "queries"
GRADES = ("not relevant", "partly relevant", "definitely relevant")
GRADE_LETTERS = "npd"


def _documents(queries: dict[str, str]) -> Callable[[], Dataset]:
    """Parse queries into a preset's loader. Commas separate documents, each a grade's letter and two features."""
    features = []
    grades = []
    query_indices = []
    for query, text in enumerate(queries.values()):
        for document in text.split(","):
            letter, x, y = document.split()
            features.append((float(x), float(y)))
            grades.append(GRADE_LETTERS.index(letter))
            query_indices.append(query)
    data = Dataset(
        np.array(features),
        np.array(grades),
        ("text match", "popularity"),
        GRADES,
        "grade",
        queries=np.array(query_indices),
        query_names=tuple(queries),
    )
    return lambda: data


SEARCHES = {
    OPENING_SEARCH: Preset(
        "Two queries",
        "Learn one direction that sorts each search's results. Try: drag a document, or switch to Point-wise.",
        _documents(
            {
                "rare topic": "d 2.5 2.3, p 2.5 1.2, p 1.3 2.1, n 0.5 1.3, n 1.8 0.4, n 0.7 0.4, n 1.4 1.1",
                "popular topic": "d 6.6 4.2, d 5.6 4.9, p 6.5 3.1, p 4.6 4.4, p 5.2 3.3, n 4.2 3.3, n 5.1 2.2, "
                "n 4.2 2.4, n 3.7 4.2, n 5.9 3.4",
            }
        ),
    ),
    "top": Preset(
        "τ: errors at the top",
        "One wrong pair either way, but not an equally bad one. Try: switch τ on, and watch the top of the list.",
        _documents({"one search": "d 2.8 4.8, p 4.2 2.3, p 4.5 4.0, n 2.8 0.8, n 2.1 2.5, n 1.3 1.1, n 1.6 3.9"}),
        {"C": 0.3, "costs": (5.0, 5.0, 1.0)},
    ),
    "sizes": Preset(
        "μ: one large query",
        "One query has most of the pairs, and outweighs the other three. Try: switch μ on.",
        _documents(
            {
                "large": "d 4.3 1.3, d 3.9 2.0, d 4.1 0.6, p 3.0 0.9, p 2.7 1.6, p 3.1 2.3, p 2.5 0.5, n 1.6 1.1, "
                "n 1.3 1.9, n 0.9 0.7, n 1.9 2.4, n 0.6 1.5",
                "small 1": "d 0.7 5.3, p 1.0 4.4, n 1.5 3.5",
                "small 2": "d 2.6 5.5, p 2.9 4.5, n 3.3 3.7",
                "small 3": "d 4.5 5.2, p 4.9 4.3, n 5.2 3.3",
            }
        ),
        {"C": 0.03},
    ),
}
