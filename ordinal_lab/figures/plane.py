"""The plane: the objects at their features, with the model's layers. With a kernel its lines are curves."""

from collections.abc import Sequence

from ordinal_core.data.dataset import Dataset
from ordinal_lab.figures import layers
from ordinal_lab.figures.boundaries import Boundaries, chosen_line
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.layers.record import Depth
from ordinal_lab.figures.objects import Objects
from ordinal_lab.figures.panels import Panel, PlanePanel
from ordinal_lab.figures.style import Trace


def plane(
    objects: Objects, frame: Frame, test_points: Dataset | None = None, ghost: Sequence[Trace] = ()
) -> list[Trace]:
    """Draw the objects, and their model if they have one, over the lines of a `ghost`."""
    if objects.model is None:
        return objects_alone(objects)
    boundaries = Boundaries(objects.model, frame)
    highlights = list(ghost)
    if objects.options.threshold is not None:
        highlights.append(chosen_line(boundaries.line(objects.options.threshold)))
    panel = PlanePanel(objects, objects.data.features, boundaries, test_points)
    return layers.draw(panel, {Depth.HIGHLIGHTS: highlights})


def objects_alone(objects: Objects) -> list[Trace]:
    """Draw the objects and the marks on them, but none of a model's lines or areas."""
    return layers.draw(Panel(objects, objects.data.features))
