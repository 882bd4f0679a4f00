"""The pair-wise Ranking SVM as a scikit-learn estimator."""

import warnings
from collections.abc import Callable, Mapping
from itertools import combinations
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from ordinal_core import limits
from ordinal_core.arrays import Floats, Ints
from ordinal_core.errors import InputError, listed
from ordinal_core.estimators import checks
from ordinal_core.estimators.labels import distinct_labels
from ordinal_core.ranking.measures import DEPTH, ranked_lists
from ordinal_core.ranking.pairs import pairs_per_query
from ordinal_core.ranking.training import train_pairs


class RankingSVM(BaseEstimator):
    """Minimise ½ w·w + C Σ τ μ max(0, 1 − w·(x⁺ − x⁻)) over the pairs of different grades within each query.

    Each pair counts once, and there is no intercept. Grades are numbers, the higher the better.

    Args:
        C: The price of a unit of slack, as in scikit-learn.
        pair_weights: τ. A dict from two grades, in either order, to their weight, with 1 for the others;
            a function of the better and the worse grade; or a matrix [better, worse] over the sorted grades.
        normalize_queries: Weigh each query's pairs by μ = the largest query's pair count / its own.

    Attributes:
        coef_: w, (d,).
        n_queries_, n_pairs_, pairs_: The counts, and the (better, worse) rows of X in each pair.
        multipliers_, slacks_: One for each pair.
        queries_without_pairs_: The queries that give no pairs, since all their documents have one grade.
        objective_, duality_gap_: As in `OrdinalSVM`.
    """

    __metadata_request__fit: ClassVar = {"qid": True}
    __metadata_request__score: ClassVar = {"qid": True}

    def __init__(self, C: float = 1.0, pair_weights: Any = None, normalize_queries: bool = False) -> None:
        self.C = C
        self.pair_weights = pair_weights
        self.normalize_queries = normalize_queries

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coef_")

    def fit(self, X: Any, y: Any, qid: Any = None) -> Self:
        """Train on the pairs within each query.

        `qid` names each row's query, and the rows may come in any order. Without it they all belong to one query.
        """
        C = checks.positive("C", self.C)
        normalize = checks.boolean("normalize_queries", self.normalize_queries)
        features = checks.training_features(self, _dense(X))
        (values, grades) = _grades(y, len(features))
        (names, queries) = _queries(qid, len(features))
        labels = [_categories(y)[value] for value in values] if _categories(y) else values.tolist()
        fit = train_pairs(features, grades, queries, C, _costs(self.pair_weights, labels), normalize)
        checks.warn_if(fit.certification_warning)

        self.coef_ = fit.direction
        self.n_queries_ = len(names)
        self.n_pairs_ = len(fit.better)
        self.pairs_ = np.column_stack([fit.better, fit.worse])
        self.multipliers_ = fit.multipliers
        self.slacks_ = fit.slacks
        self.queries_without_pairs_ = names[pairs_per_query(grades, queries) == 0]
        self.objective_ = fit.objective
        self.duality_gap_ = fit.duality_gap
        return self

    def predict(self, X: Any) -> Floats:
        """Compute the scores w·x. Sort a query's documents by them, highest first."""
        return checks.new_features(self, _dense(X)) @ self.coef_

    def evaluate(self, X: Any, y: Any, qid: Any = None, k: int = DEPTH) -> dict[str, float]:
        """Measure the ranked lists.

        `ndcg` at depth k and `map` are means over the queries that have a grade above 0. `wrong_pairs` and `pairs` are
        totals over all queries.
        """
        scores = self.predict(X)
        if qid is None and self.n_queries_ > 1:
            warnings.warn(
                "The model was fitted on several queries, but without qid all these rows count as one. Pass qid; in "
                "a grid search or cross-validation, call sklearn.set_config(enable_metadata_routing=True) first.",
                stacklevel=2,
            )
        (values, grades) = _grades(y, len(scores))
        (_, queries) = _queries(qid, len(scores))
        lists = ranked_lists(scores, values[grades].astype(float), queries, checks.integer("k", k, 1))
        return {
            "ndcg": lists.mean_ndcg,
            "map": lists.mean_average_precision,
            "wrong_pairs": int(lists.wrong_pairs.sum()),
            "pairs": int(pairs_per_query(grades, queries).sum()),
        }

    def score(self, X: Any, y: Any, qid: Any = None) -> float:
        """Compute the share of pairs that are in the right order, or NaN if there are no pairs."""
        found = self.evaluate(X, y, qid)
        return 1 - found["wrong_pairs"] / found["pairs"] if found["pairs"] else float("nan")


def _dense(X: Any) -> Any:
    """Make a sparse X dense. Readers of LETOR files give sparse matrices, although their features are few."""
    if not issparse(X):
        return X
    if X.shape[-1] > limits.TABLE_COLUMNS:
        raise InputError(
            f"A sparse X is written out in full, and {X.shape[-1]:,} features are past the limit of "
            f"{limits.TABLE_COLUMNS:,}. Reduce them first, for example with TruncatedSVD."
        )
    return X.toarray()


def _categories(y: Any) -> list[Any]:
    """Return the categories of an ordered Categorical, or an empty list for any other y."""
    return list(y.dtype.categories) if getattr(getattr(y, "dtype", None), "ordered", False) else []


def _grades(y: Any, n_objects: int) -> tuple[NDArray[Any], Ints]:
    """Return the sorted grades as numbers, and each row's index among them. A Categorical's are numbered from 0."""
    if _categories(y) and not y.isna().any():
        y = np.asarray(getattr(y, "cat", y).codes)
    values, grades = distinct_labels(y, n_objects)
    if not all(isinstance(value, Real) for value in values.tolist()):
        raise InputError(
            f"Unknown label type: grades must be numbers or an ordered Categorical, not {listed(values)}. "
            "Number them, the higher the better."
        )
    return values, grades


def _queries(qid: Any, n_objects: int) -> tuple[NDArray[Any], Ints]:
    """Return the sorted query names, and each row's index among them."""
    if qid is None:
        return np.zeros(1, dtype=np.intp), np.zeros(n_objects, dtype=np.intp)
    if np.shape(qid) != (n_objects,):
        raise InputError(f"qid needs one query for each row, shape ({n_objects},), not {np.shape(qid)}.")
    try:
        return distinct_labels(qid, n_objects)
    except InputError:
        raise InputError("qid has missing values, or mixes text with numbers. Give every row a query.") from None


def _costs(given: Any, values: list[Any]) -> Floats | None:
    """Convert `pair_weights` to a matrix [better, worse] over the sorted grades."""
    if given is None:
        return None
    if len(values) > limits.RANKS:
        raise InputError(f"pair_weights takes at most {limits.RANKS} grades, and y has {len(values):,}. Bin them.")
    costs = np.ones((len(values), len(values)))
    try:
        weight = given if callable(given) else _lookup(given, values)
        for worse, better in combinations(range(len(values)), 2):
            costs[better, worse] = weight(values[better], values[worse])
    except (TypeError, ValueError):
        raise InputError(
            "pair_weights must be a dict that gives two grades one weight, such as {(2, 0): 5}, a function of two "
            f"grades, or a {len(values)} × {len(values)} matrix; not {given!r}."
        ) from None
    if not ((costs >= 0) & (costs <= limits.MAGNITUDE)).all():
        raise InputError(f"pair_weights must hold finite weights of 0 or more, not {given!r}.")
    return costs


def _lookup(given: Any, values: list[Any]) -> Callable[[Any, Any], Any]:
    """Turn a dict or a matrix into a function of two grades. Raise ValueError or TypeError if it is neither."""
    if isinstance(given, Mapping):
        if any(given.get((other, one), weight) != weight for (one, other), weight in given.items()):
            raise ValueError(given)
        # One fold may lack a grade, so this only warns.
        if unknown := {grade: None for key in given for grade in key if grade not in values}:
            warnings.warn(f"pair_weights names grades that y does not have: {list(unknown)!r}.", stacklevel=4)
        return lambda better, worse: given.get((better, worse), given.get((worse, better), 1))
    matrix = np.array(given, dtype=float)
    if matrix.shape != (len(values), len(values)):
        raise ValueError(given)
    return lambda better, worse: matrix[values.index(better), values.index(worse)]
