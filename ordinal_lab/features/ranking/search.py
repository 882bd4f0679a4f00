"""One user's documents and choices on the ranking page, and their part of the address."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.ranking.presets import OPENING, PRESETS
from ordinal_lab.state import edits, fields, link
from ordinal_lab.state.scene import Points, Scene
from ordinal_lab.text import distinct

MODELS = {"pairs": "Pair-wise", "points": "Point-wise"}
STRATEGIES = {"tfm": "TFM", "ffm": "FFM"}
MOST_SET_GRADES = 5
COST = fields.Number(0, 1000)


@dataclass(frozen=True)
class Choices:
    """`costs` are τ in the order of `grade_pairs`, or empty for the usual ones. μ is raised to `mu_power`.

    `strategy` is the point-wise model's. `query` is the one in focus, counted from 1, with 0 for all.
    """

    model: str = "pairs"
    strategy: str = "tfm"
    C: float = 1.0
    tau: bool = False
    costs: tuple[float, ...] = ()
    mu: bool = False
    mu_power: float = 1.0
    query: int = 0


class _Costs:
    def read(self, name: str, value: Any) -> tuple[float, ...]:
        parts = str(value).split(",")
        if len(parts) > len(grade_pairs(MOST_SET_GRADES)):
            raise InputError(
                f"{name} takes one number for each two of up to {MOST_SET_GRADES} grades, not {quoted(value)}."
            )
        return tuple(COST.read(name, part) for part in parts)

    def write(self, value: tuple[float, ...]) -> str:
        return ",".join(map(COST.write, value))


CHOICES: fields.Fields = {
    "model": ("model", fields.Choice(MODELS)),
    "point_strategy": ("strategy", fields.Choice(STRATEGIES)),
    "pair_C": ("C", fields.C),
    "tau": ("tau", fields.Switch()),
    "costs": ("costs", _Costs()),
    "mu": ("mu", fields.Switch()),
    "mu_power": ("mu_power", fields.Number(0, 1)),
    "query": ("query", fields.Number(0, 1_000_000, whole=True)),
}
PARAMETERS = frozenset({"search", "documents", *CHOICES})
_NOT_IN_LINK = "unlinked"


def grade_pairs(n_grades: int) -> list[tuple[int, int]]:
    """The better and the worse grade, from the top down."""
    return [(better, worse) for better in reversed(range(n_grades)) for worse in reversed(range(better))]


def costs_of(choices: Choices, n_grades: int) -> tuple[float, ...]:
    """Unless they are set, τ is the better grade's number times its distance from the worse."""
    usual = tuple(float(better * (better - worse)) for better, worse in grade_pairs(n_grades))
    return choices.costs if len(choices.costs) == len(usual) else usual


def cost_table(choices: Choices, n_grades: int) -> Floats:
    table = np.ones((n_grades, n_grades))
    table[tuple(np.array(grade_pairs(n_grades)).T)] = costs_of(choices, n_grades)
    return table


def preset_points(name: str) -> Points:
    return Points(PRESETS[name].data, PRESETS[name].data, Scaling.none(2), None)


def preset_choices(name: str) -> Choices:
    return Choices(C=PRESETS[name].C, costs=PRESETS[name].costs)


@dataclass
class Search(Workspace):
    """Its scene's points are documents, and only they are used: the settings are in `choices`."""

    choices: Choices = field(default_factory=Choices)
    own_choices: Choices = field(default_factory=Choices)  # those of an upload, kept while a preset is shown

    @classmethod
    def opening(cls) -> "Search":
        return cls(Scene(preset_points(OPENING)), choices=preset_choices(OPENING))

    @property
    def preset(self) -> str | None:
        return next((name for name, preset in PRESETS.items() if preset.data is self.scene.points.original), None)

    @property
    def focus(self) -> int | None:
        return self.choices.query - 1 if 0 < self.choices.query <= len(self.scene.points.data.query_names) else None

    def choose(self, **changes: Any) -> None:
        self.choices = replace(self.choices, **changes)

    def open_preset(self, name: str) -> None:
        self.own_choices = self.own_choices if self.preset else self.choices
        self.load(preset_points(name))
        self.choices = preset_choices(name)

    def add_query(self) -> None:
        """An empty query, in focus so that clicks fill it."""
        data = self.scene.points.data
        names = tuple(distinct([*data.query_names, f"query {len(data.query_names) + 1}"]))
        self.load(replace(self.scene.points, data=replace(data, query_names=names)))
        self.choose(query=len(names))

    def _with_object(self, x: float, y: float, rank: int) -> Dataset:
        """A new document joins the query in focus, or that of its nearest neighbour."""
        points, query = self.scene.points, self.focus
        if query is None and len(points.data) and points.data.queries is not None:
            offsets = (points.data.features - edits.position(x, y)) / points.scaling.scale
            query = int(points.data.queries[np.square(offsets).sum(axis=1).argmin()])
        return edits.add(points.data, x, y, rank, query or 0)

    def why_unlinked(self) -> str | None:
        points = self.scene.points
        if self.preset and not points.is_edited:
            return None
        return (
            "A link holds documents of two features" if points.data.features.shape[1] > 2 else link.why_unlinked(points)
        )

    def to_query(self) -> dict[str, str]:
        query = {"search": self.preset} if self.preset else {}
        usual = preset_choices(self.preset) if self.preset else Choices()
        for name, (key, kind) in CHOICES.items():
            if name == "pair_C" or getattr(self.choices, key) not in (getattr(usual, key), ()):
                query[name] = kind.write(getattr(self.choices, key))
        if self.why_unlinked():
            query["documents"] = _NOT_IN_LINK
        elif self.preset is None or self.scene.points.is_edited:
            query["documents"] = link.packed(self.scene.points)
        return query

    def follow(self, query: Mapping[str, str]) -> None:
        """Open a link. Where its documents cannot be had, the current ones stay."""
        faults: list[str] = []
        name = fields.read_fields({"search": ("name", fields.Choice(PRESETS))}, query, faults).get("name")
        points = preset_points(name) if name else self.scene.points
        if query.get("documents") == _NOT_IN_LINK:
            if not self.why_unlinked():
                self.notices.append(
                    "This link does not hold the documents it was made from. Choose Upload to bring them back."
                )
        elif "documents" in query:
            try:
                linked = link.unpacked(query["documents"], None)
                if linked.data.queries is None:
                    raise InputError("Its documents have no queries. Copy the link again from the ranking page.")
                points = replace(linked, original=points.original) if name else linked
            except InputError as error:
                faults.append(str(error))
        self.load(points)
        usual = preset_choices(self.preset) if self.preset else Choices()
        self.choices = replace(usual, **fields.read_fields(CHOICES, query, faults))
        self.notices += [f"Part of the link was ignored. {fault}" for fault in faults]
