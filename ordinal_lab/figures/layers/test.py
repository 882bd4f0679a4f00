"""Test points: fresh objects from the scene's generator, with a cross on those that get a wrong rank."""

from ordinal_core.data.generators import Recipe
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.layers.record import Depth, Layer, Mark
from ordinal_lab.figures.panels import PlanePanel
from ordinal_lab.figures.style import INK, MUTED, Trace
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings


def _dots(panel: PlanePanel) -> list[Trace]:
    fresh = panel.test_points
    if fresh is None:
        return []
    made = []
    for rank in range(len(fresh.rank_names)):
        colour = style.rank_colour(rank, len(panel.model.data.rank_names), 0.8)
        made.append(traces.markers("", "test", fresh.features[fresh.ranks == rank], "circle", 5.5, colour, MUTED, 0.4))
    return made


def _crosses(panel: PlanePanel) -> list[Trace]:
    fresh = panel.test_points
    if fresh is None:
        return []
    wrong = fresh.features[panel.model.predict(fresh.features) != fresh.ranks]
    return [traces.rings("", "test-errors", wrong, 7, INK, 1.6, "x-thin")]


def _is_generated(points: Points, settings: Settings) -> bool:
    return isinstance(points.source, Recipe)


LAYER = Layer(
    "test",
    "Test points",
    (
        Mark("test point", Depth.AREAS, _dots, needs_direction=False),
        Mark("test error", Depth.AREAS, _crosses, needs_direction=False),
    ),
    applies=_is_generated,
)
