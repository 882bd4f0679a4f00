"""The layers of the picture, each in the module of its name.

To add one, write a module here that defines `LAYER`, and add its name and default to `LAYERS` in state/scene.py,
which links are checked against. Menus, links, the legend and both panels follow.
"""

from importlib import import_module

from ordinal_lab.figures import traces
from ordinal_lab.figures.layers.record import Depth, Layer, Mark
from ordinal_lab.figures.panels import Panel, PlanePanel, ScorePanel
from ordinal_lab.figures.style import FIRST_LAYER_RANK, Trace
from ordinal_lab.state import scene

LAYERS: dict[str, Layer] = {name: import_module(f"{__name__}.{name}").LAYER for name in scene.LAYERS}
_BACK_TO_FRONT = tuple(Depth)


def draw(panel: Panel, own: dict[Depth, list[Trace]] | None = None) -> list[Trace]:
    """Draw a panel's objects and the layers that are on, from back to front. `own` adds the panel's other traces."""
    by_depth: dict[Depth, list[Trace]] = {depth: [] for depth in _BACK_TO_FRONT}
    for depth, made in (own or {}).items():
        by_depth[depth] += made
    objects = panel.objects
    by_depth[Depth.OBJECTS] += objects.shapes(panel.places, objects.common_ranks)
    by_depth[Depth.RARE_OBJECTS] += objects.shapes(panel.places, objects.rare_ranks)
    for number, layer in enumerate(LAYERS.values()):
        is_on = panel.options.shows(layer.name)
        for mark in layer.marks:
            if (is_on or mark.is_on_demand) and (made := _traces_of(mark, panel)):
                by_depth[mark.depth] += _labelled(mark, made, FIRST_LAYER_RANK + number)
    by_depth[Depth.RINGS] += objects.selection(panel.places)
    return [trace for made in by_depth.values() for trace in made]


def _traces_of(mark: Mark, panel: Panel) -> list[Trace]:
    """Call whichever of the mark's functions suits the panel."""
    if mark.on_objects:
        return mark.on_objects(panel)
    if mark.on_score_axis and isinstance(panel, ScorePanel):
        return mark.on_score_axis(panel)
    if mark.in_plane and isinstance(panel, PlanePanel):
        if mark.needs_direction and panel.model.is_flat:
            return []
        return mark.in_plane(panel)
    return []


def _labelled(mark: Mark, made: list[Trace], legend_rank: int) -> list[Trace]:
    """Give a mark's traces their legend entry, and leave out the empty ones."""
    made = [trace for trace in made if len(trace["x"])]
    if not made or not mark.legend:
        return made
    for trace in made:
        trace["name"] = trace["name"] or mark.legend
    if mark.symbol:
        return [traces.legend_key(mark.legend, mark.symbol, legendrank=legend_rank), *made]
    for trace in made:
        trace["legendrank"] = legend_rank
    return made
