"""Wrong ranks: a cross on each object whose predicted rank is not its own."""

from ordinal_lab.figures import traces
from ordinal_lab.figures.layers.record import Depth, Layer, Mark
from ordinal_lab.figures.panels import Panel
from ordinal_lab.figures.style import INK, Trace


def _crosses(panel: Panel) -> list[Trace]:
    objects = panel.objects
    if objects.model is None:
        return []
    shown = objects.undimmed
    wrong = shown[objects.model.predicted[shown] != objects.data.ranks[shown]]
    return [traces.rings("", "errors", panel.places[wrong], 1.25 * objects.size, INK, 1.8, "x-thin")]


LAYER = Layer("errors", "Wrong ranks", (Mark("wrong rank", Depth.RINGS, on_objects=_crosses),))
