"""The scene, and the ways to put data into it."""

import secrets
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_lab.state.presets import OPENING, PRESETS

MOST_DRAGGED = 5_000
MOST_LINKED = 500

LAYERS = {
    "regions": "Rank regions",
    "hyperplanes": "Hyperplanes",
    "margins": "Margins",
    "intervals": "Threshold intervals",
    "direction": "Direction",
    "support": "Support objects",
    "slacks": "Slacks",
    "disorder": "Disorder band",
    "violators": "Violators",
    "test": "Test points",
}
CONTROLS = {
    "strategy": "Strategy",
    "C": "C",
    "data": "Data",
    "layers": "Layers",
    "editing": "Editing and dragging",
    "details": "Numbers",
}
METHODS = ("tfm", "ffm", "explicit", "margins", "prank", "ensemble")
CLASSIFIERS = {"cs": "Crammer–Singer", "ecoc": "ECOC", "joint": "Joint ECOC"}
BESIDE = ("columns", "ordinal", "twin")
MOST_COLUMNS = 80
VIEWS = {"side": "Side by side", "overlaid": "Overlaid"}


@dataclass(frozen=True)
class Settings:
    """Everything but the data. `hidden` names the controls that presentation mode leaves out.

    `view`, `threshold`, `left`, `right`, `margins_C` and `step` belong to the comparison. `threshold` counts
    from 1, with 0 for none. A `gamma` or `margins_C` of 0 is automatic, and PRank's `step` of −1 is its last.
    From `classifier` on they belong to the multi-class page: `code` is a name or a spelled matrix, and `column` counts
    from 1, with 0 for all.
    """

    strategy: str = "tfm"
    C: float = 1.0
    solver: str = "auto"
    layers: frozenset[str] = frozenset(LAYERS) - {"test"}
    present: bool = False
    hidden: frozenset[str] = frozenset()
    view: str = "side"
    threshold: int = 0
    kernel: str = "linear"
    gamma: float = 0.0
    degree: int = 3
    left: str = "tfm"
    right: str = "ffm"
    margins_C: float = 0.0
    step: int = -1
    classifier: str = "cs"
    code: str = "ovo"
    code_seed: int = 0
    decoding: str = "auto"
    intercept: bool = True
    beside: str = "columns"
    column: int = 0

    def shows(self, control: str) -> bool:
        return not (self.present and control in self.hidden)


@dataclass(frozen=True, eq=False)
class Points:
    """`data` is `original` until it is edited. The scaling is fixed at loading, so dragging never rescales.

    `source` is a preset's name, a recipe, or None for the user's own data, which stays out of
    links while it is `private`.
    """

    data: Dataset
    original: Dataset
    scaling: Scaling
    source: str | Recipe | None
    private: bool = False

    @cached_property
    def tag(self) -> str:
        """Stands for points that are not in the address, so that Back and Forward can find them. It tells nothing."""
        return secrets.token_hex(3)

    @property
    def is_edited(self) -> bool:
        return self.data is not self.original

    @property
    def is_editable(self) -> bool:
        return len(self.data) <= MOST_DRAGGED and self.data.features.shape[1] == 2

    @property
    def caveat(self) -> str | None:
        """What a page that needs ranks must say first."""
        if self.data.ordered:
            return None
        return (
            "These classes have no order, so this page takes them as listed, and its verdict means little. "
            "If they have one, give it under Upload."
        )


@dataclass(frozen=True, eq=False)
class Scene:
    points: Points
    settings: Settings = Settings()

    @property
    def hint(self) -> str:
        """What a preset or a generator shows, unless edits or a kernel may have made that untrue."""
        points, source = self.points, self.points.source
        if len(points.data) == 0:
            return "Choose a rank above the plane, then click to place its objects."
        if source is None:
            return (
                "Your data." if points.scaling.is_identity else "Your data. The model sees both features standardised."
            )
        if isinstance(source, str) and self.settings.kernel != "linear":
            return "The hyperplanes are parallel in the kernel's space. In the plane they show as curves."
        if points.is_edited:
            return "Click an object to have it explained. Undo and Reset take your edits back."
        return GENERATORS[source.generator].shows if isinstance(source, Recipe) else PRESETS[source].shows

    def with_settings(self, **changes: object) -> "Scene":
        return replace(self, settings=replace(self.settings, **changes))  # type: ignore[arg-type]

    def with_data(self, data: Dataset) -> "Scene":
        return replace(self, points=replace(self.points, data=data))


def source_points(source: str | Recipe) -> Points:
    data = source.generate() if isinstance(source, Recipe) else PRESETS[source].load()
    standardize = isinstance(source, str) and PRESETS[source].standardize
    return Points(data, data, Scaling.learn(data.features, standardize), source)


def own_points(data: Dataset, standardize: bool, private: bool = True) -> Points:
    """One feature lies on a line."""
    if data.features.shape[1] == 1:
        data = replace(data, features=np.pad(data.features, ((0, 0), (0, 1))), feature_names=(*data.feature_names, ""))
    return Points(data, data, Scaling.learn(data.features, standardize), None, private)


def preset_scene(name: str = OPENING, settings: Settings | None = None) -> Scene:
    return Scene(source_points(name), replace(settings or Settings(), C=float(PRESETS[name].C)))
