"""Points as JSON data, for the browser to store. Scene files share the names and the optional columns."""

import base64
from typing import Any

import numpy as np

from ordinal_core.data import documents
from ordinal_core.data.dataset import Dataset
from ordinal_core.data.documents import Name
from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.state import what_ifs
from ordinal_lab.state.dataset_checks import checked_dataset, checked_gamma, checked_scaling
from ordinal_lab.state.fields import Field
from ordinal_lab.state.files import Files, MissingFileError
from ordinal_lab.state.points import NAME, Generated, Points, Source, extras_of, numbers_of, source_points
from ordinal_lab.state.upload import Uploaded


def names_of(data: Dataset) -> dict[str, Any]:
    """Return the names of the features, label, ranks and queries, as they are saved."""
    names: dict[str, Any] = {"features": data.feature_names, "label": data.label, "ranks": data.rank_names}
    if data.queries is not None:
        names["query_names"] = data.query_names
    if not data.ordered:
        names["ordered"] = False
    if data.weights_are_counts:
        names["weights_are"] = "counts"
    return names


def _from_table(names: Any, content: bytes) -> Dataset:
    width = len(names["features"]) + 1
    table = np.frombuffer(content, "<f8").reshape(-1, width + len(names["extras"]))
    table = documents.as_array(table, "objects", table.shape)
    return checked_dataset(names, table[:, :width], dict(zip(names["extras"], table[:, width:].T, strict=True)))


class SavedPoints(Field):
    """The field type of a setting that holds points.

    The user's data is saved as a file of doubles, which the browser fetches once. Points that were edited by hand are
    few, so they go into the JSON itself. What-ifs are replayed.
    """

    def read(self, name: str, value: Any) -> Points:
        raise TypeError(name)

    def save(self, value: Points, files: Files) -> dict[str, Any]:
        def described(data: Dataset) -> dict[str, Any]:
            return names_of(data) | {"extras": list(extras_of(data))}

        saved: dict[str, Any] = {"lineage": value.lineage, "tag": value.tag}
        if value.name:
            saved["name"] = value.name
        if isinstance(value.source, str):
            saved["preset"] = value.source
        elif isinstance(value.source, Recipe):
            saved["recipe"] = Generated.of(value.source).save(files)
        else:
            saved["upload"] = value.source.save(files) if value.source else None
            saved["original"] = described(value.original) | {"digest": files.add(value.original_file)[1]}
        saved |= {"centre": value.scaling.centre.tolist(), "scale": value.scaling.scale.tolist()}
        if value.inherited_gamma is not None:
            saved["automatic_gamma"] = value.inherited_gamma
        if value.chain:
            saved["what_if"] = list(value.chain)
        if value.is_edited_by_hand:
            saved["edited"] = described(value.data) | {
                "table": base64.b64encode(numbers_of(value.data).tobytes()).decode()
            }
        return saved

    def load(self, name: str, saved: Any, files: Files) -> Points:
        source: Source = None
        if "original" in saved:
            try:
                if saved["upload"]:
                    source = Uploaded().load(name, saved["upload"], files)
            except MissingFileError:
                source = None  # the points can be used without the table that they came from
            original = _from_table(saved["original"], files.find("", saved["original"]["digest"]).content)
        else:
            source = Generated.load(saved["recipe"], files).recipe if "recipe" in saved else str(saved["preset"])
            original = source_points(source).original
        chain = what_ifs.CHAIN.read("what_if", saved.get("what_if", []))
        if "edited" in saved:
            data = _from_table(saved["edited"], base64.b64decode(saved["edited"]["table"]))
        else:
            data = what_ifs.replay(chain, original)
        if data.features.shape[1] != original.features.shape[1]:
            raise InputError("The edited points do not fit their data set.")
        if source is None and saved["upload"] and saved["upload"].get("balanced"):
            chain += (what_ifs.BALANCE,)  # that choice was part of the table, which is lost
        lineage, tag = documents.convert([saved["lineage"], saved["tag"]], tuple[Name, Name], "short texts as tags")
        documents.check_text(lineage, tag)
        return Points(
            data,
            original,
            checked_scaling(saved, data),
            source,
            lineage,
            tag,
            NAME.read("name", saved.get("name", "")),
            checked_gamma(saved),
            chain,
            are_replayed="edited" not in saved,
        )
