"""Whether a model is any good: its errors on new data, and a remark if it has a plain fault.

Each change that a remark proposes was tried, and did better on new data. benchmarks/remarks.py measures how often the
remarks are false.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.errors import InputError
from ordinal_lab.models.errors import ErrorRates, Predictions, on_training_data, percent, with_equal_ranks
from ordinal_lab.models.methods import model_settings, train_method
from ordinal_lab.models.new_data import on_new_data
from ordinal_lab.state import fields, what_ifs
from ordinal_lab.state.ghost import MORE_OBJECTS
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import joined, number, plain, shortened

OUT_OF_ORDER = "Misordered ranks"
OVERFITS = "Overfits"
GUESSES = "No better than guessing"
# With fewer objects than this, nothing can be said.
LEAST_OBJECTS = 20
# A model overfits if its share of wrong ranks is this much larger on new data than on its own.
OVERFITTING_GAP = 0.2
# It is no better than guessing if it removes at most these shares of a guess's ranks off, and of its wrong ranks.
GUESSING_SHARE_OF_RANKS_OFF = 0.03
GUESSING_SHARE_OF_WRONG = 0.2
# Even with one standard error more, it must remove at most this share of the ranks off.
GUESSING_SHARE_AT_BEST = 0.09
# The ranks are out of order if another order lowers the share of wrong ranks by this much.
REORDERING_GAIN = 0.15
# Their middles must also be out of order by so many standard errors.
REORDERING_STANDARD_ERRORS = 3.0
# A change helps if it lowers the mean ranks off by this much.
HELPFUL_GAIN = 0.05
# The order of the ranks is judged from at most so many objects, along so many directions.
_MOST_PROJECTED = 2_000
_DIRECTIONS = 36


@dataclass(frozen=True)
class Cure:
    """A change that helps: its `words`, such as "C = 1" or "no kernel", and the event that makes it."""

    words: str
    event_type: str
    event_value: object

    @property
    def label(self) -> str:
        return f"Try {self.words}"


@dataclass(frozen=True)
class Remark:
    """A fault of a model in words, with a change that helps if one was found."""

    headline: str
    reason: str
    cure: Cure | None = None


@dataclass(frozen=True)
class Assessment:
    """A model's errors on new data, or None if they cannot be had, and any remark on it."""

    new: ErrorRates | None
    remark: Remark | None = None


def assess(points: Points, settings: Settings, makes_remark: bool = True) -> Assessment:
    """Assess the method that `settings.strategy` names."""
    try:
        model = train_method(points.weighted, points.scaling, model_settings(points, settings))
        new = on_new_data(points, settings, model)
    except InputError:
        return Assessment(None)
    if not makes_remark or len(points.data) < LEAST_OBJECTS:
        return Assessment(new.rates)
    training = on_training_data(points, model)
    remark = _out_of_order(points, settings, new) or _overfits(points, settings, training, new)
    return Assessment(new.rates, remark or _guesses(points, settings, new))


def _is_surely_above(predictions: Predictions, values: Floats, least: float) -> bool:
    """Say whether the values' mean is at least `least`, and the mean less two standard errors is at least half that."""
    mean = predictions.mean(values)
    return mean >= least and mean - 2 * predictions.standard_error(values) >= least / 2


def _out_of_order(points: Points, settings: Settings, new: Predictions) -> Remark | None:
    """Remark on ranks that a linear model fits far better in another order."""
    if settings.kernel != "linear" or points.n_ranks_in_use < 3 or len(points.chain) >= what_ifs.MAX_CHAIN:
        return None
    present = np.unique(points.data.ranks)
    features = points.scaling.apply(points.data.features)
    middles = np.array([features[points.data.ranks == rank].mean(axis=0) for rank in present])
    ranks = present.searchsorted(points.data.ranks)
    direction = _clearest_direction(features, ranks, middles)
    order = _order_along(middles @ direction)
    if (np.diff(order) == 1).all():
        return None
    unused = np.setdiff1d(np.arange(len(points.data.rank_names)), present)
    name = what_ifs.name_of("order", [*present[order].tolist(), *unused.tolist()])
    reordered = _tried(points.after(name), settings)
    if reordered is None or not _is_surely_above(new, new.is_wrong - reordered.is_wrong, REORDERING_GAIN):
        return None
    # If the stated order is already the shorter path through the ranks' middles, they lie on a curve.
    lies_on_curve = _path_length(middles) <= _path_length(middles[order])
    if lies_on_curve and (with_kernel := _best_cure(points, _with_kernel(settings), new)):
        cure, rates = with_kernel
        reason = (
            f"the ranks follow a curve, and no straight line has them in their stated order. {_gain(cure, rates, new)}"
        )
        return Remark(OUT_OF_ORDER, reason, cure)
    if not _surely_rise_and_fall(features @ direction, ranks):
        return None
    names = [shortened(points.data.rank_names[rank], 20) for rank in present[order]]
    reason = (
        f"the ranks do not lie in their stated order, but as {joined(names, 8)}. In that order "
        f"{percent(reordered.rates.wrong)} of new objects get a wrong rank, not {percent(new.rates.wrong)}."
    )
    return Remark(OUT_OF_ORDER, reason, Cure("that order", "what if", name))


def _surely_rise_and_fall(scores: Floats, ranks: Ints) -> bool:
    """Say whether the ranks' mean scores both rise and fall in their stated order, by more than chance would give."""
    sizes = np.bincount(ranks)
    means = np.bincount(ranks, scores) / sizes
    standard_errors = np.std(scores - means[ranks]) * np.sqrt(np.add.outer(1 / sizes, 1 / sizes))
    is_surely_above = np.subtract.outer(means, means) > REORDERING_STANDARD_ERRORS * standard_errors
    return bool(np.triu(is_surely_above).any() and np.tril(is_surely_above).any())


def _clearest_direction(features: Floats, ranks: Ints, middles: Floats) -> Floats:
    """Return the direction along which the most objects are nearest to their own rank's middle."""
    step = -(-len(ranks) // _MOST_PROJECTED)
    angles = np.linspace(0, np.pi, _DIRECTIONS, endpoint=False)
    spreads = np.where(features.std(axis=0) > 0, features.std(axis=0), 1)
    directions = np.column_stack([np.cos(angles), np.sin(angles)]) / spreads
    hits = []
    for direction in directions:
        distances = np.abs((features[::step] @ direction)[:, None] - middles @ direction)
        hits.append(np.count_nonzero(distances.argmin(axis=1) == ranks[::step]))
    return directions[np.argmax(hits)]


def _order_along(places: Floats) -> Ints:
    """Order the ranks by their places, upwards or downwards, whichever is nearer to their stated order."""
    order = np.argsort(places, kind="stable")
    pairs_as_stated = sum(first < second for first, second in combinations(order.tolist(), 2))
    is_mostly_reversed = 4 * pairs_as_stated < len(order) * (len(order) - 1)
    return order[::-1] if is_mostly_reversed else order


def _path_length(places: Floats) -> float:
    return float(np.linalg.norm(np.diff(places, axis=0), axis=1).sum())


def _overfits(points: Points, settings: Settings, training: Predictions, new: Predictions) -> Remark | None:
    if not _is_surely_above(new, new.is_wrong - training.rates.wrong, OVERFITTING_GAP):
        return None
    reason = (
        f"it gets {percent(training.rates.wrong)} of its own objects wrong, but {percent(new.rates.wrong)} of new ones."
    )
    if found := _best_cure(points, _simpler(points, settings), new):
        cure, rates = found
        return Remark(OVERFITS, f"{reason} {_gain(cure, rates, new)}", cure)
    larger = None if points.is_edited_by_hand else points.with_more_objects()  # that would drop the edits
    if larger and (more := _tried(larger, settings)) and _helps(more, new):
        cure = Cure("ten times as many objects", "what if", MORE_OBJECTS)
        return Remark(OVERFITS, f"{reason} {_gain(cure, more.rates, new)}", cure)
    return Remark(OVERFITS, f"{reason} No simpler setting is clearly better, so it needs more objects.")


def _guesses(points: Points, settings: Settings, new: Predictions) -> Remark | None:
    """Remark on a model that is as many ranks off as always guessing the median rank, and is seldom exact either."""
    judged = with_equal_ranks(new) if points.is_balanced else new
    totals = np.bincount(judged.data.ranks, judged.data.weights)
    median = np.cumsum(totals).searchsorted(totals.sum() / 2)
    guess = replace(judged, predicted=np.full(len(judged.data), median))
    gain = guess.rates.ranks_off - judged.rates.ranks_off
    optimistic_gain = gain + judged.standard_error(guess.ranks_off - judged.ranks_off)
    if (
        gain > GUESSING_SHARE_OF_RANKS_OFF * guess.rates.ranks_off
        or optimistic_gain > GUESSING_SHARE_AT_BEST * guess.rates.ranks_off
    ):
        return None
    if judged.rates.wrong < (1 - GUESSING_SHARE_OF_WRONG) * guess.rates.wrong:
        return None
    alike = "with all ranks counted alike, " if points.is_balanced else ""
    reason = (
        f"{alike}it is {number(judged.rates.ranks_off)} ranks off on new data, against {number(guess.rates.ranks_off)} "
        f"for always guessing the median rank, and gets {percent(judged.rates.wrong)} wrong, against "
        f"{percent(guess.rates.wrong)}."
    )
    if found := _best_cure(points, [*_with_kernel(settings), *_simpler(points, settings), *_stricter(settings)], new):
        cure, rates = found
        return Remark(GUESSES, f"{reason} {_gain(cure, rates, new)}", cure)
    return Remark(GUESSES, f"{reason} No other C or kernel that was tried helps, so it needs better features.")


Change = tuple[Cure, Settings]


def _setting_to(settings: Settings, name: str, value: float) -> Change:
    value = float(f"{value:.1g}")
    symbol = "γ" if name == "gamma" else name
    return Cure(f"{symbol} = {plain(value)}", name, value), settings.updated({name: value})


def _with_kernel(settings: Settings) -> Iterator[Change]:
    if settings.kernel == "linear":
        yield Cure("the RBF kernel", "kernel", "rbf"), replace(settings, kernel="rbf")


def _simpler(points: Points, settings: Settings) -> Iterator[Change]:
    for factor in (10, 100, 1_000):
        if settings.kernel != "linear":
            yield _setting_to(settings, "gamma", model_settings(points, settings).gamma / factor)
        if factor * fields.C.low <= settings.C:
            yield _setting_to(settings, "C", settings.C / factor)
    if settings.kernel != "linear":
        yield Cure("no kernel", "kernel", "linear"), replace(settings, kernel="linear")


def _stricter(settings: Settings) -> Iterator[Change]:
    for C in (1, 100):
        if C > settings.C:
            yield _setting_to(settings, "C", C)


def _tried(points: Points, settings: Settings) -> Predictions | None:
    with suppress(InputError):
        return on_new_data(points, settings)
    return None


def _helps(changed: Predictions, now: Predictions) -> bool:
    """Say whether the `changed` predictions, which must be for the same objects, are surely fewer ranks off."""
    return _is_surely_above(now, now.ranks_off - changed.ranks_off, HELPFUL_GAIN)


def _best_cure(points: Points, changes: Iterable[Change], now: Predictions) -> tuple[Cure, ErrorRates] | None:
    """Try the changes, and return the one with the fewest ranks off among those that surely help."""
    helpful = []
    for cure, settings in changes:
        if (changed := _tried(points, settings)) and _helps(changed, now):
            helpful.append((cure, changed.rates))
    return min(helpful, key=lambda each: each[1].ranks_off, default=None)


def _gain(cure: Cure, changed: ErrorRates, now: Predictions) -> str:
    before = number(now.rates.ranks_off)
    return f"With {cure.words}, the mean ranks off on new data fall from {before} to {number(changed.ranks_off)}."
