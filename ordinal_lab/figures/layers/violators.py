"""Violators of Theorem 3: a red outline, and the object's slack cut into what is allowed and the excess."""

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.layers.record import Depth, Layer, Mark, has_several_thresholds
from ordinal_lab.figures.objects import FEW_MARKS, FEW_SEGMENTS, MAX_SEGMENTS
from ordinal_lab.figures.panels import Panel, PlanePanel, ScorePanel
from ordinal_lab.figures.style import ALARM, MUTED, Trace

LEGEND = "violator"
EXCESS = "excess"
# With the layer of slacks off, this many violators have a segment.
WORST_VIOLATORS = 5
# With that layer off, a plane of more objects than this has a segment only for the selected one.
MAX_OBJECTS_BESIDE_SEGMENTS = 60


def _outlines(panel: Panel) -> list[Trace]:
    objects = panel.objects
    trained = objects.trained
    if trained is None or trained.diagnosis is None or len(objects.violators) == 0:
        return []
    outlined, suffix = objects.largest(objects.violators, trained.diagnosis.excess, FEW_MARKS, FEW_MARKS, "worst")
    name = LEGEND if trained.strategy == "tfm" else f"{LEGEND} in TFM"
    ranks = objects.data.ranks[outlined]
    made = []
    for rank in sorted(set(ranks.tolist())):
        places = panel.places[outlined[ranks == rank]]
        size = max(8, objects.size_of(rank) + 1)
        made.append(traces.rings(name + suffix, "violators", places, size, ALARM, 2.2, style.rank_symbol(rank)))
    return made


def _with_segments(panel: Panel, excess: Floats) -> tuple[Ints, str]:
    """Return the violators that have a segment in this panel, and the words that the legend must add."""
    objects = panel.objects
    if panel.options.shows("slacks"):
        return objects.largest(objects.violators, excess, MAX_SEGMENTS, FEW_SEGMENTS)
    chosen, suffix = objects.largest(objects.violators, excess, WORST_VIOLATORS, WORST_VIOLATORS)
    if isinstance(panel, PlanePanel) and len(objects.shown) > MAX_OBJECTS_BESIDE_SEGMENTS:
        chosen = chosen[chosen == panel.options.selected]
    return chosen, suffix


def _segments(panel: PlanePanel | ScorePanel) -> list[Trace]:
    """Draw the excess in red, and then, if the object's slack is drawn, the allowed rest of it as a thick line."""
    objects = panel.objects
    diagnosis = panel.model.diagnosis
    if diagnosis is None or panel.model.strategy != "tfm" or len(objects.violators) == 0 or panel.unit_step is None:
        return []
    chosen, suffix = _with_segments(panel, diagnosis.excess)
    if len(chosen) == 0:
        return []
    starts = panel.places[chosen]
    step_to_margin = -diagnosis.side[chosen, None] * panel.unit_step
    limits = starts + diagnosis.excess[chosen, None] * step_to_margin
    width = round(1.2 + 1.2 * objects.mark_strength, 2)
    excess = traces.segments(EXCESS + suffix, "excess", starts, limits, ALARM, width)

    with_slack, _ = objects.drawn_slacks
    has_slack = np.zeros(len(objects.data), dtype=bool)
    has_slack[with_slack] = True
    has_rest = (diagnosis.allowed[chosen] > 0) & has_slack[chosen]
    if not has_rest.any():
        return [excess]
    margins = starts + diagnosis.shift[chosen, None] * step_to_margin
    allowed = traces.segments("allowed shift", "allowed", limits[has_rest], margins[has_rest], MUTED, 1.7 * width)
    return [allowed, excess]


LAYER = Layer(
    "violators",
    "Violators",
    (Mark(LEGEND, Depth.RINGS, on_objects=_outlines), Mark(EXCESS, Depth.SEGMENTS, _segments, _segments)),
    applies=has_several_thresholds,
)
