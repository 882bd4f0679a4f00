"""The ghost: the lines of the model from before a change."""

from ordinal_core.arrays import Floats
from ordinal_lab.figures import traces
from ordinal_lab.figures.boundaries import Boundaries, line_width
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.style import MUTED, Trace
from ordinal_lab.models.trained import Model


def ghost_lines(model: Model, frame: Frame, stretch: Floats) -> list[Trace]:
    """Draw an earlier model's boundaries in the plane, whose axes have since been multiplied by `stretch`."""
    if model.is_flat:
        return []
    boundaries = Boundaries(model, Frame(frame.low / stretch, frame.high / stretch, None, frame.is_line))
    paths = [path * stretch for path in boundaries.paths()]
    return [traces.lines("ghost: before", "ghost", paths, MUTED, 1.4 * line_width(model), "7px,6px", legendrank=1)]
