"""The plane: rank regions, hyperplanes, margins and the direction. With a kernel the lines are level curves."""

from itertools import pairwise

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset
from ordinal_core.ordinal.rule import layer_edges
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.curves import Curves, grid_points, levels_of
from ordinal_lab.figures.geometry import Frame, Levels
from ordinal_lab.figures.objects import Look, Objects
from ordinal_lab.figures.style import ALARM, INK, MUTED, Trace
from ordinal_lab.models.trained import Model, Trained, Voting
from ordinal_lab.text import threshold_name

INTERVAL_COLOUR = "rgba(128,138,155,0.3)"
REGION_OPACITY = 0.13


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
            traces.area("predicted rank", "regions", band, style.rank_colour(rank, n_ranks, REGION_OPACITY))
            for rank, band in zip(self.trained.present, bands, strict=True)
        ]

    def line(self, threshold: int) -> list[Floats]:
        return self.each[threshold].line(self.trained.thresholds[threshold])

    def lines(self, name: str | None = None, colour: str = INK, dash: str = "solid") -> Trace:
        paths = [path for i in range(len(self.each)) for path in self.line(i)]
        return traces.lines(
            name or self.trained.boundary_name, "hyperplanes", paths, colour, line_width(self.trained), dash
        )

    def crossed(self, look: Look) -> Trace:
        chosen = sorted(marked_as_crossed(self.trained.thresholds, look)) if self.shared else []
        return crossed_lines([path for i in chosen for path in self.line(i)], self.trained)

    def margins(self, threshold: int | None = None) -> list[Floats]:
        both = list(zip(self.each, self.trained.fit.margins, strict=True)) if isinstance(self.trained, Trained) else []
        both = both if threshold is None else both[threshold : threshold + 1]
        return [line for levels, sides in both for level in sides if np.isfinite(level) for line in levels.line(level)]

    def labels(self, look: Look, colour: str = INK, end: int | None = None) -> list[Trace]:
        """Neighbours are labelled at opposite ends, unless `end` is given, so that close lines stay readable."""
        thresholds = self.trained.thresholds
        crossed = marked_as_crossed(thresholds, look) if self.shared else set()
        places = [(i % 2, i // 2 % 3) if end is None else (end, i % 3) for i in range(len(thresholds))]
        spots = [levels.label_spot(h, *place) for levels, h, place in zip(self.each, thresholds, places, strict=True)]
        return threshold_badges({i: spot for i, spot in enumerate(spots) if len(spot)}, crossed, colour)


def line_width(trained: Model) -> float:
    return 2.2 if len(trained.thresholds) < 9 else 1.2


def crossed_lines(paths: list[Floats], trained: Model) -> Trace:
    return traces.lines("crossed thresholds", "crossed", paths, ALARM, line_width(trained) + 0.8)


def margin_lines(paths: list[Floats]) -> Trace:
    """All margins together are twice as many lines as the hyperplanes, so they are faint; one pair is not."""
    is_in_focus = len(paths) <= 2
    return traces.lines(
        "margin", "margins", paths, MUTED, 1.3 if is_in_focus else 1, "4px,4px", opacity=1 if is_in_focus else 0.5
    )


def threshold_badges(spots: dict[int, Floats], crossed: set[int], colour: str = INK) -> list[Trace]:
    """Their `customdata` are the thresholds, for a click to choose one."""
    groups = {colour: [i for i in spots if i not in crossed], ALARM: [i for i in spots if i in crossed]}
    return [
        traces.badges("labels", np.vstack([spots[i] for i in own]), [*map(threshold_name, own)], ink, customdata=own)
        for ink, own in groups.items()
        if own
    ]


def plane(objects: Objects, frame: Frame, fresh: Dataset | None = None) -> list[Trace]:
    trained, layers, places = objects.model, objects.look.layers, objects.data.features
    if trained is None:
        return objects.with_marks(places)
    boundaries, focus = Boundaries(trained, frame), objects.look.threshold
    made, levels = boundaries.regions() if "regions" in layers else [], boundaries.shared
    if fresh is not None:
        made += _test_points(trained, fresh)
    if trained.rule.is_flat:
        return made + objects.with_marks(places)

    if levels and objects.trained:
        intervals = shown_intervals(objects.trained, objects.look).values()
        bands = [band for low, high in intervals for band in levels.band(low, high)]
        made.append(traces.area("threshold interval", "intervals", bands, INTERVAL_COLOUR))
    if levels and "disorder" in layers and focus is None:
        made.append(disorder_area([band for ends in disorder_bands(trained.thresholds) for band in levels.band(*ends)]))
    if focus is not None:
        made.append(chosen_line(boundaries.line(focus)))
    if isinstance(levels, Levels):  # with a kernel a shift has no direction in the plane; the score axis shows it
        made += objects.slacks(places, levels.unit_step, is_plane=True)
    made += [margin_lines(boundaries.margins(focus))] if "margins" in layers else []
    if "hyperplanes" in layers:
        made += [boundaries.lines(), boundaries.crossed(objects.look)]
    made += objects.with_marks(places)
    made += boundaries.labels(objects.look) if "hyperplanes" in layers else []
    return made + (_direction(levels) if isinstance(levels, Levels) and "direction" in layers else [])


def shown_intervals(trained: Trained, look: Look) -> dict[int, Floats]:
    """By threshold: all of them if their layer is on, and otherwise the one in focus."""
    return {
        i: ends for i, ends in enumerate(trained.fit.intervals) if "intervals" in look.layers or i == look.threshold
    }


def chosen_line(paths: list[Floats]) -> Trace:
    return traces.lines("chosen threshold", "chosen", paths, "rgba(255,170,0,0.5)", 11)


def disorder_area(outlines: list[Floats]) -> Trace:
    return traces.hatched("disorder", "disorder", outlines, opacity=0.35)


def marked_as_crossed(thresholds: Floats, look: Look) -> set[int]:
    """The thresholds to draw in the alarm colour: those out of order, if the layer of disorder is on."""
    if "disorder" not in look.layers:
        return set()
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
    return [traces.arrows("direction a", "direction", (middle - reach)[None], (middle + reach)[None])]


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
