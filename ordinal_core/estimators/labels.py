"""Translate the user's labels to ranks 0..m."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import column_or_1d

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.table.order import known_order
from ordinal_core.errors import InputError, listed


@dataclass(frozen=True)
class RankedLabels:
    """The labels as ranks. `names[ranks]` gives back y wherever the weight is positive."""

    names: NDArray[Any]
    ranks: Ints
    weights: Floats | None
    class_weights: Floats


def distinct_labels(y: Any, n_objects: int) -> tuple[NDArray[Any], Ints]:
    """Check y, and return the sorted labels and each object's index among them."""
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "iu"):
        if getattr(y, "hasnans", False):
            raise InputError("y contains NaN or a missing label. Drop those rows or give them a label.")
        y = column_or_1d(y, warn=True)
    if len(y) != n_objects:
        raise InputError(f"X has {n_objects} rows and y has {len(y)}: inconsistent numbers of samples.")
    if y.dtype.kind == "i" and y.min() >= 0 and y.max() < 10_000:
        present = np.bincount(y) > 0
        return np.flatnonzero(present).astype(y.dtype), (present.cumsum() - 1)[y]
    try:
        labels, codes = np.unique(y, return_inverse=True)
    except TypeError:
        raise InputError(
            "y mixes text with numbers or missing values. Give every object a label of one kind."
        ) from None
    if any(label is None or (isinstance(label, float) and not np.isfinite(label)) for label in labels.tolist()):
        raise InputError("y contains NaN or infinity. Drop those rows or give them a label.")
    return labels, codes


def refuse_continuous(labels: NDArray[Any], advice: str = "") -> None:
    """Raise InputError if the labels are not classes, such as fractional numbers."""
    if labels.dtype.kind == "f" and (labels != np.round(labels)).any():
        raise InputError(f"Unknown label type: y looks continuous. Cut it into bins{advice}.")
    if labels.dtype.kind == "O" and not isinstance(labels[0], str):
        raise InputError(f"Unknown label type: y has dtype object but holds no text. Convert it to numbers{advice}.")


def object_weights(
    labels: NDArray[Any], codes: Ints, weights: Floats | None, class_weight: Any
) -> tuple[Floats | None, Floats]:
    """Multiply each object's weight by its label's. Return those products, and the labels' weights."""
    if class_weight is None:
        return weights, np.ones(len(labels))
    if not (isinstance(class_weight, dict) or (isinstance(class_weight, str) and class_weight == "balanced")):
        raise InputError(f"class_weight must be None, 'balanced' or a dict from label to weight, not {class_weight!r}.")
    by_label = compute_class_weight(class_weight, classes=labels, y=labels[codes])
    if not (np.isfinite(by_label) & (by_label >= 0)).all():
        raise InputError(f"class_weight must hold finite weights of 0 or more, not {class_weight!r}.")
    return by_label[codes] * (1.0 if weights is None else weights), by_label


def rank_labels(y: Any, n_objects: int, declared: Any, weights: Floats | None, class_weight: Any) -> RankedLabels:
    """Order the labels as `declared`, or else by their value or meaning, and leave out those with no weight."""
    dtype = getattr(y, "dtype", None)
    if declared is None and getattr(dtype, "ordered", False):
        declared = y.dtype.categories
    labels, codes = distinct_labels(y, n_objects)
    weights, by_label = object_weights(labels, codes, weights, class_weight)

    code_of = {label: i for i, label in enumerate(labels.tolist())}
    if declared is None:
        refuse_continuous(labels, ", or list its values from lowest to highest in ranks=[...]")
        order = list(code_of)
        if labels.dtype.kind in "OUS":
            order = _order_of_texts(order)
    else:
        order = _declared_order(declared, list(code_of))

    present = np.bincount(codes, weights, minlength=len(labels)) > 0
    used_codes = [code_of[label] for label in order if label in code_of and present[code_of[label]]]
    if len(used_codes) < 2:
        found = f"only one class, {listed(labels[used_codes])}" if used_codes else "no class of positive weight"
        raise InputError(f"Training needs at least two ranks, but y has {found}. Add objects of another rank.")
    if len(used_codes) < len(order):
        empty = [label for label in order if label not in code_of or not present[code_of[label]]]
        warnings.warn(f"Ranks with no objects are left out: {listed(empty)}.", stacklevel=4)
    rank_of_code = np.zeros(len(labels), dtype=np.intp)
    rank_of_code[used_codes] = np.arange(len(used_codes))
    return RankedLabels(labels[used_codes], rank_of_code[codes], weights, by_label[present])


def _order_of_texts(labels: list[Any]) -> list[Any]:
    """Order text labels by their meaning, as the table reader does. If that is unknown, leave them alphabetical."""
    by_text = {label.decode(errors="replace") if isinstance(label, bytes) else label: label for label in labels}
    if order := known_order(list(by_text)):
        return [by_text[text] for text in order]
    message = f"The order of these labels is not known, so alphabetical order is in use: {listed(labels)}."
    warnings.warn(f"{message} State their order with ranks=[lowest, ..., highest].", stacklevel=5)
    return labels


def _declared_order(declared: Any, labels: list[Any]) -> list[Any]:
    """Check that the `ranks` argument lists every label once, and return it as a list."""
    if isinstance(declared, set | frozenset | dict) or np.ndim(declared) != 1:
        raise InputError(f"ranks must be a list of labels from lowest to highest, not {declared!r}.")
    order = list(declared)
    if repeated := [label for i, label in enumerate(order) if label in order[:i]]:
        raise InputError(f"ranks lists {listed(repeated)} more than once. Name each rank once.")
    if unknown := [label for label in labels if label not in order]:
        raise InputError(f"y holds {listed(unknown)}, which ranks={order!r} does not list. Add them to ranks.")
    return order
