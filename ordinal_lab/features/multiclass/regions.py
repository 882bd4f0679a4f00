"""A multi-class model's decision regions, as exact polygons.

Every decoding is linear between the lines where a column's output has a kink, so the plane is cut
along those lines, and each piece is then divided among the classes by linear comparisons.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.multiclass.codes import closeness, penalties
from ordinal_lab.features.multiclass.classified import Classified
from ordinal_lab.figures.geometry import BEYOND, Frame, clip, leading

_KINKS = {"hamming": [0.0], "loss": [-1.0, 1.0], "dot": []}


@dataclass(frozen=True)
class Region:
    """A polygon in which the fit's class `winner` is predicted. If `tied`, it wins only by being listed first."""

    outline: Floats
    winner: int
    tied: bool = False


def regions(model: Classified, frame: Frame) -> list[Region]:
    """Divide the frame into polygons that each have one predicted class."""
    corners = frame.corners(BEYOND)
    code = model.fit.code
    # A corner carries its outputs along, and clipping interpolates them exactly.
    waiting = [np.hstack([corners, model.outputs(corners)])]
    finished: list[Region] = []
    kinks = np.array(_KINKS[model.decoding])[:, None]
    noise = 1e-11 * np.abs(waiting[0][:, 2:]).max(axis=0)
    while waiting:
        piece = waiting.pop()
        low, high = piece[:, 2:].min(axis=0), piece[:, 2:].max(axis=0)
        depths = np.minimum(kinks - low, high - kinks) - noise
        if not (depths > 0).any():
            finished += _divide_among_classes(piece, code, model.decoding)
        elif model.decoding == "loss" and (winner := _sure_winner(code, low, high)) is not None:
            finished.append(Region(piece[:, :2], winner))
        else:
            kink, column = np.unravel_index(depths.argmax(), depths.shape)
            heights = piece[:, 2 + column] - kinks[kink]
            waiting += [clip(piece, heights), clip(piece, -heights)]
    # Where several lines meet, as they often do at an optimum, cutting leaves points and slivers.
    return [region for region in finished if _area((region.outline - frame.low) / (frame.high - frame.low)) > 1e-10]


def _area(outline: Floats) -> float:
    x, y = (outline - outline[:1]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def _sure_winner(code: Floats, low: Floats, high: Floats) -> int | None:
    """Return the class that has the least loss for all outputs from `low` to `high`, or None if there is none.

    Each column's part of a class's lead is monotone, so it is enough to check both ends.
    """
    ends = penalties(code * np.array([low, high])[:, None], "loss")
    best = int(ends.sum(axis=(0, 2)).argmin())
    leads = (ends - ends[:, [best]]).min(axis=0).sum(axis=1)
    return best if (leads > 1e-9).sum() == len(code) - 1 else None


def _divide_among_classes(piece: Floats, code: Floats, decoding: str) -> Iterator[Region]:
    if decoding == "hamming":
        values = closeness(code, piece[:, 2:].mean(axis=0, keepdims=True), decoding)[0]
        yield Region(piece[:, :2], int(values.argmax()), (values == values.max()).sum() > 1)
        return
    values = closeness(code, piece[:, 2:], decoding)
    equal = np.abs(values[:, :, None] - values[:, None]).max(axis=0) <= 1e-11 * np.abs(values).max()
    # Only a class that no other beats at every corner can win somewhere.
    beaten = ((values[:, :, None] < values[:, None]).all(axis=0) & ~equal).any(axis=1)
    candidates = np.flatnonzero(~beaten & (equal.argmax(axis=1) == np.arange(len(code))))
    for winner in candidates.tolist():
        outline = leading(np.hstack([piece[:, :2], values]), winner, candidates.tolist(), 0.0)
        if len(outline) > 2:
            yield Region(outline, winner, equal[winner].sum() > 1)


def borders(model: Classified, frame: Frame, polygons: list[Region]) -> tuple[Floats, Floats, Floats]:
    """Return the starts and ends of the edges between two classes, and how many ranks apart those classes are."""
    starts = np.vstack([region.outline for region in polygons])
    ends = np.vstack([np.roll(region.outline, -1, axis=0) for region in polygons])
    owners = np.concatenate([np.full(len(region.outline), region.winner) for region in polygons])
    size = frame.high - frame.low
    along = (ends - starts) / size
    lengths = np.hypot(*along.T)
    # Outlines run anticlockwise, so the outside is on an edge's right.
    outward = along[:, ::-1] * [1, -1] / np.maximum(lengths, 1e-300)[:, None] * size
    steps = model.present.searchsorted(model.predict((starts + ends) / 2 + 1e-7 * outward)) - owners
    is_border = (steps > 0) & (lengths > 1e-7)
    return starts[is_border], ends[is_border], steps[is_border]
