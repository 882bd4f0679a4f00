"""The plane: rank regions, hyperplanes, margins and the direction. With a kernel the lines are level curves."""

from itertools import pairwise

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset
from ordinal_core.ordinal.rule import layer_edges
from ordinal_lab.engine.trained import Model, Trained, Voting
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.curves import Curves, grid_points, levels_of
from ordinal_lab.figures.geometry import Frame, Levels
from ordinal_lab.figures.objects import Objects
from ordinal_lab.figures.style import ALARM, INK, MUTED, Trace
from ordinal_lab.text import threshold_name

INTERVAL_COLOUR = "rgba(128,138,155,0.3)"


class Boundaries:
    """A model's thresholds in the plane. They share one score, except in an ensemble."""

    def __init__(self, trained: Model, frame: Frame) -> None:
        self.trained, self.frame = trained, frame
        scorers = trained.members if isinstance(trained, Voting) else [trained]
        self.each = [levels_of(scorer, frame) for scorer in scorers] * (len(trained.thresholds) // len(scorers))
        self.shared = None if isinstance(trained, Voting) else self.each[0]

    def regions(self) -> list[Trace]:
        if self.shared:
            edges = layer_edges(self.trained.thresholds)
            bands = [self.shared.band(low, high) for low, high in pairwise(edges)]
        else:
            heights = self.trained.heights(grid_points(self.frame))
            padded = np.pad(heights, ((0, 0), (1, 1)), constant_values=(np.inf, -np.inf))
            bands = [
                Curves(depth, self.frame).band(0, np.inf) for depth in np.minimum(padded[:, :-1], -padded[:, 1:]).T
            ]
        n_ranks = len(self.trained.data.rank_names)
        return [
            traces.area("predicted rank", "regions", band, style.rank_colour(rank, n_ranks, 0.16))
            for rank, band in zip(self.trained.present, bands, strict=True)
        ]

    def lines(self, name: str | None = None, colour: str = INK, dash: str = "solid") -> Trace:
        paths = [line for levels, h in zip(self.each, self.trained.thresholds, strict=True) for line in levels.line(h)]
        return traces.lines(name or self.trained.boundary_name, "hyperplanes", paths, colour, 2.2, dash)

    def margins(self, name: str = "margin", colour: str = MUTED) -> Trace:
        both = zip(self.each, self.trained.fit.margins, strict=True) if isinstance(self.trained, Trained) else ()
        paths = [line for levels, sides in both for level in sides if np.isfinite(level) for line in levels.line(level)]
        return traces.lines(name, "margins", paths, colour, 1.2, "6px,4px")

    def labels(self, colour: str = INK, end: int | None = None) -> list[Trace]:
        """Neighbours are labelled at opposite ends, unless `end` is given, so that close lines stay readable."""
        thresholds, made = self.trained.thresholds, []
        crossed = reversed_thresholds(thresholds) if self.shared else set()
        places = [(i % 2, i // 2 % 3) if end is None else (end, i % 3) for i in range(len(thresholds))]
        spots = [levels.label_spot(h, *place) for levels, h, place in zip(self.each, thresholds, places, strict=True)]
        for alarming in (False, True):
            chosen = [i for i, spot in enumerate(spots) if len(spot) and (i in crossed) == alarming]
            if chosen:
                points, names = np.vstack([spots[i] for i in chosen]), [threshold_name(i) for i in chosen]
                made.append(traces.badges("labels", points, names, ALARM if alarming else colour))
        return made


def plane(objects: Objects, frame: Frame, fresh: Dataset | None = None) -> list[Trace]:
    trained, layers, places = objects.model, objects.look.layers, objects.data.features
    if trained is None:
        return objects.with_marks(places)
    boundaries = Boundaries(trained, frame)
    made, levels = boundaries.regions() if "regions" in layers else [], boundaries.shared
    if fresh is not None:
        made += _test_points(trained, fresh)
    if trained.rule.is_flat:
        return made + objects.with_marks(places)

    if levels and objects.trained and "intervals" in layers:
        bands = [band for low, high in objects.trained.fit.intervals for band in levels.band(low, high)]
        made.append(traces.area("threshold interval", "intervals", bands, INTERVAL_COLOUR))
    if levels and "disorder" in layers:
        bands = [band for low, high in disorder_bands(trained.thresholds) for band in levels.band(low, high)]
        made.append(traces.hatched("disorder", "disorder", bands))
    if isinstance(levels, Levels):  # with a kernel a shift has no direction in the plane; the score axis shows it
        made += objects.slacks(places, levels.unit_step)
    made += [boundaries.margins()] if "margins" in layers else []
    made += [boundaries.lines()] if "hyperplanes" in layers else []
    made += objects.with_marks(places)
    made += boundaries.labels() if "hyperplanes" in layers else []
    return made + (_direction(levels) if isinstance(levels, Levels) and "direction" in layers else [])


def reversed_thresholds(thresholds: Floats) -> set[int]:
    return {i + side for i in np.flatnonzero(np.diff(thresholds) < 0).tolist() for side in (0, 1)}


def disorder_bands(thresholds: Floats) -> list[tuple[float, float]]:
    """The scores to which the paper's rule gives two ranks, as bands that do not overlap."""
    bands: list[tuple[float, float]] = []
    for low, high in sorted((thresholds[i + 1], thresholds[i]) for i in np.flatnonzero(np.diff(thresholds) < 0)):
        if bands and low <= bands[-1][1]:
            bands[-1] = bands[-1][0], max(high, bands[-1][1])
        else:
            bands.append((low, high))
    return bands


def _direction(levels: Levels) -> list[Trace]:
    """An arrow in the frame's lower left corner. Its length means nothing."""
    size = levels.frame.high - levels.frame.low
    reach = levels.unit_step * 0.06 / np.abs(levels.unit_step / size).max()
    middle = levels.frame.low + 0.09 * size
    return [traces.arrow("direction a", "direction", middle - reach, middle + reach)]


def _test_points(trained: Model, fresh: Dataset) -> list[Trace]:
    n_ranks = len(trained.data.rank_names)
    made = [
        traces.markers(
            "test point",
            "test",
            fresh.features[fresh.ranks == rank],
            "circle",
            5.5,
            style.rank_colour(rank, n_ranks, 0.8),
            MUTED,
            0.4,
        )
        for rank in range(len(fresh.rank_names))
    ]
    wrong = fresh.features[trained.predict(fresh.features) != fresh.ranks]
    return [*made, traces.rings("test error", "test-errors", wrong, 7, INK, 1.6, "x-thin")]
