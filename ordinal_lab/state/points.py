"""Objects in the plane, where they came from, and how the browser stores them."""

import base64
import secrets
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data import documents
from ordinal_core.data.dataset import Dataset, Scaling, with_balanced_ranks
from ordinal_core.data.documents import Name
from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_core.errors import InputError
from ordinal_core.kernels import usual_gamma
from ordinal_lab.state import fields
from ordinal_lab.state.dataset_checks import OPTIONAL_COLUMNS, checked_dataset, checked_gamma, checked_scaling
from ordinal_lab.state.fields import Choice, Field, Number, Text
from ordinal_lab.state.files import File, Files, MissingFileError
from ordinal_lab.state.parts import Part, setting
from ordinal_lab.state.presets import PLAIN_AXES, PRESETS, SEARCHES, Preset
from ordinal_lab.state.upload import Upload, Uploaded

MAX_DRAGGED = 5_000
NAME = Text(60)
_CANVAS = ((0.0, 0.0), (6.0, 4.0))
Source = str | Recipe | Upload | None

_SIZES = (10, 20, 30, 40, 60, 80, 100, 150, 200, 300, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000)
_NOISES = (0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 3, 5)
GENERATOR = Choice({name: generator.title for name, generator in GENERATORS.items()})


@dataclass(frozen=True)
class Generated(Part):
    """The settings of generated data. They are the fields of a `Recipe`."""

    generator: str = setting("bands", GENERATOR, "Generator", always=True)
    size: int = setting(60, Number(2, 100_000, whole=True, steps=_SIZES), "Objects", name="n", always=True)
    n_ranks: int = setting(4, Number(2, 20, whole=True), "Ranks", name="ranks", always=True)
    noise: float = setting(0.3, Number(0, 5, steps=_NOISES), "Noise", always=True)
    seed: int = setting(0, fields.SEED, "Seed", always=True)

    @classmethod
    def of(cls, recipe: Recipe) -> "Generated":
        return cls(**vars(recipe))

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.generator, max(self.size, self.n_ranks), self.n_ranks, self.noise, self.seed)


def _new_tag() -> str:
    return secrets.token_hex(4)


@dataclass(frozen=True, eq=False)
class Points:
    """The objects of a scene, with their source and their scaling.

    `data` is `original` until it is edited. The scaling is fixed at loading, so dragging never rescales.

    `source` is a preset's name, a recipe, an upload, or None for a drawing and for points from a link or a scene file.
    Only a drawing has a `name`.
    `lineage` is the same for all edits of one data set. `tag` stands for this very edit in an address that cannot hold
    it, so that Back and Forward find it again. Neither tells anything about the data.
    `inherited_gamma` is the automatic γ of the data that these points were made from, where `original` cannot give it.
    """

    data: Dataset
    original: Dataset
    scaling: Scaling
    source: Source
    lineage: str = field(default_factory=_new_tag)
    tag: str = field(default_factory=_new_tag)
    name: str = ""
    inherited_gamma: float | None = None

    def edited(self, data: Dataset) -> "Points":
        """Return these points with edited data and a new tag."""
        return replace(self, data=data, tag=_new_tag())

    @property
    def is_edited(self) -> bool:
        return self.data is not self.original

    @property
    def is_editable(self) -> bool:
        return len(self.data) <= MAX_DRAGGED and self.data.features.shape[1] == 2

    @property
    def is_own(self) -> bool:
        """Whether these points are the user's data, rather than a preset or generated data."""
        return not isinstance(self.source, str | Recipe)

    @property
    def preset(self) -> Preset | None:
        if not isinstance(self.source, str):
            return None
        return PRESETS.get(self.source) or SEARCHES[self.source]

    @property
    def landmarks(self) -> tuple[tuple[float, float], ...]:
        """The positions that the first view must include, besides the objects."""
        if self.preset:
            return self.preset.landmarks
        return _CANVAS if self.is_drawing else ()

    @property
    def is_drawing(self) -> bool:
        return bool(self.name)

    @property
    def n_ranks_in_use(self) -> int:
        """How many ranks have objects."""
        return int(np.count_nonzero(np.bincount(self.data.ranks)))

    @property
    def title(self) -> str:
        """The name of the points in captions and file names."""
        if isinstance(self.source, Recipe):
            title = f"{GENERATORS[self.source.generator].title}, {self.source.size:,} objects, seed {self.source.seed}"
        elif self.preset:
            title = self.preset.title
        else:
            return self.name or (self.upload.name if self.upload else "Your data")
        return f"{title} (edited)" if self.is_edited else title

    @property
    def is_on_line(self) -> bool:
        """Whether there is one feature, and the second is only padding."""
        has_height = self.original.features[:, 1].any() or self.data.features[:, 1].any()
        return len(self.original) > 0 and not self.is_drawing and self.data.features.shape[1] == 2 and not has_height

    @property
    def upload(self) -> Upload | None:
        return self.source if isinstance(self.source, Upload) else None

    @cached_property
    def weighted(self) -> Dataset:
        """The data that models are trained on. If the user asked for balanced ranks, the edits count too."""
        if self.upload and self.upload.balanced and len(self.data):
            return with_balanced_ranks(self.data)
        return self.data

    @cached_property
    def automatic_gamma(self) -> float:
        """The kernel's γ if the user sets none. It comes from the points as loaded, so dragging never changes it.

        A drawing starts with no points, so its γ follows the ones that it has now.
        """
        if self.inherited_gamma is not None:
            return self.inherited_gamma
        data = self.original if len(self.original) else self.data
        return usual_gamma(self.scaling.apply(data.features))

    def as_original(self) -> "Points":
        """Return the current points as unedited data with no source. They give the same model."""
        points = Points(self.weighted, self.weighted, self.scaling, None)
        if points.automatic_gamma == self.automatic_gamma:
            return points
        return replace(points, inherited_gamma=self.automatic_gamma)

    @cached_property
    def original_file(self) -> File:
        """The unedited data as a file of doubles, for the browser to store."""
        return File("", _table(self.original).tobytes())


def source_points(source: str | Recipe) -> Points:
    """Generate the points of a recipe, or load those of the named preset."""
    if isinstance(source, Recipe):
        data = source.generate()
        standardize = False
    else:
        preset = PRESETS.get(source) or SEARCHES[source]
        data = preset.load()
        standardize = preset.standardize
    return Points(data, data, Scaling.learn(data.features, standardize), source, lineage=str(source))


def blank_drawing() -> Points:
    data = Dataset(np.zeros((0, 2)), np.zeros(0, dtype=np.intp), PLAIN_AXES, ("low", "medium", "high"))
    return Points(data, data, Scaling.none(2), None, name="My drawing")


def own_points(data: Dataset, standardize: bool, source: Upload | None = None) -> Points:
    """Make points from the user's data. A single feature is padded with zeros, and keeps its automatic γ."""
    gamma = None
    if data.features.shape[1] == 1:
        gamma = usual_gamma(Scaling.learn(data.features, standardize).apply(data.features))
        data = replace(data, features=np.pad(data.features, ((0, 0), (0, 1))), feature_names=(*data.feature_names, ""))
    return Points(data, data, Scaling.learn(data.features, standardize), source, inherited_gamma=gamma)


def names_of(data: Dataset) -> dict[str, Any]:
    """Return the names of the features, label, ranks and queries, as they are saved."""
    names: dict[str, Any] = {"features": data.feature_names, "label": data.label, "ranks": data.rank_names}
    if data.queries is not None:
        names["query_names"] = data.query_names
    if not data.ordered:
        names["ordered"] = False
    return names


def extras_of(data: Dataset) -> dict[str, Any]:
    """Return those of the optional columns that the data set has, by name."""
    columns = {name: getattr(data, name) for name in OPTIONAL_COLUMNS}
    return {name: values for name, values in columns.items() if values is not None}


def _table(data: Dataset) -> Floats:
    return np.column_stack([data.features, data.ranks, *extras_of(data).values()]).astype("<f8")


def _from_table(names: Any, content: bytes) -> Dataset:
    width = len(names["features"]) + 1
    table = np.frombuffer(content, "<f8").reshape(-1, width + len(names["extras"]))
    table = documents.as_array(table, "objects", table.shape)
    return checked_dataset(names, table[:, :width], dict(zip(names["extras"], table[:, width:].T, strict=True)))


class SavedPoints(Field):
    """The field type of a setting that holds points.

    The user's data is saved as a file of doubles, which the browser fetches once. Edited points are few, so they go
    into the JSON itself.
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
        if value.is_edited:
            saved["edited"] = described(value.data) | {"table": base64.b64encode(_table(value.data).tobytes()).decode()}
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
        data = original
        if "edited" in saved:
            data = _from_table(saved["edited"], base64.b64decode(saved["edited"]["table"]))
        if data.features.shape[1] != original.features.shape[1]:
            raise InputError("The edited points do not fit their data set.")
        if source is None and saved["upload"] and saved["upload"].get("balanced"):
            # The choice to balance the ranks is lost with the table, so it becomes the objects' weights.
            original = with_balanced_ranks(original)
            data = with_balanced_ranks(data) if "edited" in saved else original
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
        )
