"""Objects in the plane, where they came from, and what has changed them since."""

import secrets
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling, with_balanced_ranks
from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_core.errors import InputError
from ordinal_core.kernels import usual_gamma
from ordinal_lab.state import fields, what_ifs
from ordinal_lab.state.dataset_checks import OPTIONAL_COLUMNS
from ordinal_lab.state.edits import MAX_DRAGGED
from ordinal_lab.state.fields import Choice, Number, Text
from ordinal_lab.state.files import File
from ordinal_lab.state.parts import Part, setting
from ordinal_lab.state.presets import PLAIN_AXES, PRESETS, SEARCHES, Preset
from ordinal_lab.state.upload import Upload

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
    it, so that Back and Forward find it again. It also tells whether the points were edited after a what-if. For the
    user's own data both are random, and so tell nothing about it.
    `inherited_gamma` is the automatic γ of the data that these points were made from, where `original` cannot give it.
    `chain` names the what-ifs that were applied. An upload's choice to balance the ranks joins it when the upload is
    left behind. If the points `are_replayed`, the chain alone has made `data` out of `original`.
    """

    data: Dataset
    original: Dataset
    scaling: Scaling
    source: Source
    lineage: str = field(default_factory=_new_tag)
    tag: str = field(default_factory=_new_tag)
    name: str = ""
    inherited_gamma: float | None = None
    chain: tuple[str, ...] = ()
    are_replayed: bool = False

    def edited(self, data: Dataset) -> "Points":
        """Return these points with edited data and a new tag."""
        return replace(self, data=data, tag=_new_tag(), are_replayed=False)

    def after(self, *names: str) -> "Points":
        """Return these points after some what-ifs. Raises InputError if one does not apply."""
        points = self
        for name in names:
            if len(points.chain) >= what_ifs.MAX_CHAIN:
                raise InputError(f"A scene holds at most {what_ifs.MAX_CHAIN} what-ifs. Undo some, or take all back.")
            points = replace(
                points.edited(what_ifs.apply(name, points.data, earlier=points.chain)),
                scaling=stretched(points.scaling, what_ifs.stretch_of([name])),
                chain=(*points.chain, name),
                are_replayed=not points.is_edited_by_hand,
            )
        return points

    def _drawn_from(self, recipe: Recipe) -> "Points | None":
        try:
            return source_points(recipe).after(*self.chain)
        except InputError:
            return None

    def with_new_sample(self) -> "Points | None":
        """Return the generator's next draw after the same what-ifs, or None if there is no such thing."""
        if not isinstance(self.source, Recipe):
            return None
        return self._drawn_from(replace(self.source, seed=(self.source.seed + 1) % 2**32))

    def with_more_objects(self) -> "Points | None":
        """Return ten times as many generated objects after the same what-ifs, or None if that is not possible."""
        if not isinstance(self.source, Recipe) or 10 * self.source.size > _SIZES[-1]:
            return None
        return self._drawn_from(replace(self.source, size=10 * self.source.size))

    def without_changes(self) -> "Points":
        """Return these points without their edits and their what-ifs."""
        return replace(self.edited(self.original), scaling=stretched(self.scaling, 1 / self.stretch), chain=())

    @property
    def is_edited(self) -> bool:
        """Whether the points were changed at all, by hand or by a what-if."""
        return self.data is not self.original or bool(self.chain)

    @property
    def is_edited_by_hand(self) -> bool:
        return self.data is not self.original and not self.are_replayed

    @property
    def needs_listing(self) -> bool:
        """Whether a link must list the objects, because no preset or recipe gives them, even with what-ifs."""
        return self.is_own or self.is_edited_by_hand

    @property
    def is_balanced(self) -> bool:
        return what_ifs.BALANCE in self.chain or bool(self.upload and self.upload.balanced)

    @cached_property
    def stretch(self) -> Floats:
        """What the what-ifs have multiplied the two features by."""
        return what_ifs.stretch_of(self.chain)

    @cached_property
    def original_in_current_units(self) -> Dataset:
        """The objects as they were loaded, in the units that they have now."""
        if self.stretch.tolist() == [1, 1]:
            return self.original
        return replace(self.original, features=self.original.features * self.stretch)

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

    @cached_property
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

    @cached_property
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
        if self.is_balanced and len(self.data):
            return with_balanced_ranks(self.data)
        return self.data

    @cached_property
    def automatic_gamma(self) -> float:
        """The kernel's γ if the user sets none. It comes from the points as loaded, so dragging never changes it.

        A drawing starts with no points, so its γ follows the ones that it has now.
        """
        features = self.original_in_current_units.features if len(self.original) else self.data.features
        gamma = usual_gamma(self.scaling.apply(features))
        if self.inherited_gamma is None:
            return gamma
        if self.scaling.is_identity:  # a stretch changes it by the same factor
            return self.inherited_gamma * (gamma / usual_gamma(self.original.features))
        return self.inherited_gamma

    def fresh(self, size: int) -> Dataset | None:
        """Draw new objects from the generator, with the ranks and units that what-ifs have given these.

        Return None if there is no generator, or if it does not have the ranks that the points have now.
        """
        if not isinstance(self.source, Recipe):
            return None
        chain = [name for name in self.chain if what_ifs.KINDS[what_ifs.parse(name)[0]].changes_test_data]
        try:
            data = what_ifs.replay(chain, self.source.fresh(size))
        except InputError:
            return None
        return data if data.rank_names == self.data.rank_names else None

    @cached_property
    def without_upload(self) -> "Points":
        """The same points without the file that they were read from, which a job does not need."""
        if self.upload is None:
            return self
        balance = (what_ifs.BALANCE,) if self.upload.balanced else ()
        return replace(self, source=None, chain=(*self.chain, *balance))

    def as_own_data(self) -> "Points":
        """Return the current points as data with no source and no edits. They give the same model."""
        balance = (what_ifs.BALANCE,) if self.is_balanced else ()
        points = Points(self.data, self.data, self.scaling, None, chain=balance)
        if points.automatic_gamma == self.automatic_gamma:
            return points
        return replace(points, inherited_gamma=self.automatic_gamma)

    @cached_property
    def original_file(self) -> File:
        """The unedited data as a file of doubles, for the browser to store."""
        return File("", numbers_of(self.original).tobytes())


def stretched(scaling: Scaling, factors: Floats) -> Scaling:
    """Return the scaling for features that were multiplied by these factors. Standardised ones stay standardised."""
    if scaling.is_identity or (factors == 1).all():
        return scaling
    return Scaling(scaling.centre * factors, scaling.scale * factors)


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


def extras_of(data: Dataset) -> dict[str, Any]:
    """Return those of the optional columns that the data set has, by name."""
    columns = {name: getattr(data, name) for name in OPTIONAL_COLUMNS}
    return {name: values for name, values in columns.items() if values is not None}


def numbers_of(data: Dataset) -> Floats:
    """Return a row for each object: its features, its rank and its optional columns."""
    return np.column_stack([data.features, data.ranks, *extras_of(data).values()]).astype("<f8", copy=False)
