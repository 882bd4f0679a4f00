"""What a layer consists of."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto

from ordinal_lab.figures.panels import Panel, PlanePanel, ScorePanel
from ordinal_lab.figures.style import Trace
from ordinal_lab.state import scene
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings


class Depth(IntEnum):
    """How far back a mark lies, from the back to the front. At one depth, later layers cover earlier ones."""

    AREAS = auto()
    HIGHLIGHTS = auto()
    SEGMENTS = auto()
    LINES = auto()
    BEHIND_OBJECTS = auto()
    OBJECTS = auto()
    RARE_OBJECTS = auto()
    RINGS = auto()
    LABELS = auto()


@dataclass(frozen=True)
class Mark:
    """One kind of thing that a layer draws, with its legend entry.

    Attributes:
        legend: The entry's text, which every trace without a name of its own gets. Empty for a mark that is a label.
        depth: What it covers, and what covers it.
        in_plane: Draws it in the plane of a model.
        on_score_axis: Draws it on the score axis.
        on_objects: Draws it in any panel, in place of those two, if it needs only the objects' places.
        symbol: How the entry looks, as part of a Plotly trace. By default it looks like the mark's first trace.
        needs_direction: Whether the plane leaves it out when a = 0.
        is_on_demand: Whether it is drawn with its layer off too, for the object or threshold that the user chose.
    """

    legend: str
    depth: Depth
    in_plane: Callable[[PlanePanel], list[Trace]] | None = None
    on_score_axis: Callable[[ScorePanel], list[Trace]] | None = None
    on_objects: Callable[[Panel], list[Trace]] | None = None
    symbol: Trace | None = None
    needs_direction: bool = True
    is_on_demand: bool = False


def always(points: Points, settings: Settings) -> bool:
    """Say that a layer applies to every scene."""
    return True


def has_several_thresholds(points: Points, settings: Settings) -> bool:
    """Say whether more than two ranks have objects. With two there is one SVM, and TFM is FFM."""
    return points.n_ranks_in_use > 2


@dataclass(frozen=True)
class Layer:
    """Marks that the user switches on and off together.

    Attributes:
        name: What links call it, so it never changes.
        label: What menus call it.
        marks: What it draws.
        applies: Says whether a menu should offer it for a scene.
    """

    name: str
    label: str
    marks: tuple[Mark, ...]
    applies: Callable[[Points, Settings], bool] = always

    @property
    def is_default(self) -> bool:
        """Say whether the layer is on in a link that names no layers."""
        return scene.LAYERS[self.name]
