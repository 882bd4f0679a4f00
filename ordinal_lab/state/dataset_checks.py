"""Rebuilding a data set, its scaling and its γ from saved values, any of which may be damaged."""

from typing import Any

import msgspec
import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Floats
from ordinal_core.data import documents
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.data.documents import Name

OPTIONAL_COLUMNS = ("weights", "lines", "queries")


class _Names(msgspec.Struct):
    features: tuple[Name, ...]
    label: Name
    ranks: tuple[Name, ...]
    query_names: tuple[Name, ...] = ()


def _checked_names(saved: Any) -> _Names:
    names = documents.convert(saved, _Names, "short texts as the names of its features, label, ranks and queries")
    documents.check_count(names.ranks, "ranks", limits.RANKS)
    documents.check_count(names.features, "features", limits.TABLE_COLUMNS)
    documents.check_count(names.query_names, "queries", limits.TABLE_ROWS)
    documents.check_text(names.label, *names.features, *names.ranks, *names.query_names)
    documents.require(len(set(names.ranks)) == len(names.ranks), "different names for its ranks")
    documents.require(len(set(names.query_names)) == len(names.query_names), "different names for its queries")
    return names


def checked_dataset(saved_names: Any, objects: Floats, extras: dict[str, Any]) -> Dataset:
    """Check saved values, and build a data set from them.

    A row of `objects` is an object's features and then its rank. `extras` may hold any of the optional columns.
    """
    names = _checked_names(saved_names)
    columns = {key: documents.as_array(extras[key], key, (len(objects),)) for key in OPTIONAL_COLUMNS if key in extras}
    weights = columns.get("weights")
    lines = columns.get("lines")
    queries = columns.get("queries")
    documents.require(len(names.features) == objects.shape[1] - 1 > 1, "a name for each of its features")
    documents.require(len(names.ranks) > 1, "at least two ranks")
    documents.require(np.isin(objects[:, -1], range(len(names.ranks))).all(), "a listed rank for every object")
    if weights is not None:
        documents.require((weights > 0).all(), "weights above 0")
    if lines is not None:
        documents.require((np.abs(lines) < 2**31).all(), "real line numbers")
    if queries is not None:
        are_listed = names.query_names and np.isin(queries, range(len(names.query_names))).all()
        documents.require(are_listed, "a listed query for every object")
    return Dataset(
        objects[:, :-1].copy(),
        objects[:, -1].astype(np.intp),
        names.features,
        names.ranks,
        names.label,
        weights,
        None if lines is None else lines.astype(np.intp),
        None if queries is None else queries.astype(np.intp),
        () if queries is None else names.query_names,
        ordered=saved_names.get("ordered") is not False,
        weights_are_counts=weights is not None
        and saved_names.get("weights_are") == "counts"
        and not (weights % 1).any(),
    )


def checked_scaling(part: Any, data: Dataset) -> Scaling:
    """Read the saved scaling, and check that it keeps the data's features within the limits."""
    centre = documents.as_array(part["centre"], "centre", data.features.shape[1:])
    scale = documents.as_array(part["scale"], "scale", data.features.shape[1:])
    documents.require((scale > 1 / limits.MAGNITUDE).all(), "a scale above 0")
    scaling = Scaling(centre, scale)
    documents.as_array(scaling.apply(data.features), "objects", data.features.shape)
    return scaling


def checked_gamma(part: Any) -> float | None:
    """Return the automatic γ that was saved with the points, or None if there is none."""
    if "automatic_gamma" not in part:
        return None
    gamma = float(documents.as_array(part["automatic_gamma"], "automatic_gamma", ()))
    documents.require(gamma > 0, "an automatic_gamma above 0")
    return gamma
