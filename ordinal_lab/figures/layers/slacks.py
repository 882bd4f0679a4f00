"""Slacks: a segment from a shifted object to its margin. With the layer off, only the selected object has one."""

import numpy as np

from ordinal_lab.figures import traces
from ordinal_lab.figures.layers.record import Depth, Layer, Mark
from ordinal_lab.figures.panels import PlanePanel, ScorePanel
from ordinal_lab.figures.style import MUTED, Trace

LEGEND = "slack"


def _segments(panel: PlanePanel | ScorePanel) -> list[Trace]:
    """Draw each object's largest slack upward, and its largest downward. With a kernel the plane cannot show them."""
    trained = panel.objects.trained
    chosen, suffix = panel.objects.drawn_slacks
    if trained is None or len(chosen) == 0 or panel.unit_step is None:
        return []
    slacks = trained.fit.slacks[chosen]
    belongs_above = trained.ranks[chosen, None] > np.arange(slacks.shape[1])
    upward = np.where(belongs_above, slacks, 0).max(axis=1)
    downward = np.where(belongs_above, 0, slacks).max(axis=1)
    moves = np.concatenate([upward, -downward])
    starts = panel.places[np.concatenate([chosen, chosen])[moves != 0]]
    ends = starts + moves[moves != 0, None] * panel.unit_step
    opacity = max(0.6, panel.objects.mark_strength)
    return [traces.segments(LEGEND + suffix, "slacks", starts, ends, MUTED, 1.4, opacity=opacity)]


LAYER = Layer("slacks", "Slacks", (Mark(LEGEND, Depth.SEGMENTS, _segments, _segments, is_on_demand=True),))
