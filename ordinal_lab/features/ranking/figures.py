"""Documents in the plane, beside the differences of their pairs."""

from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_lab.features.ranking.ranked import Ranked, queries_of
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.compare import CONTRAST
from ordinal_lab.figures.geometry import Frame, Levels
from ordinal_lab.figures.objects import CROWD, MAX_SEGMENTS, DrawOptions, Objects
from ordinal_lab.figures.picture import framed
from ordinal_lab.figures.plane import objects_alone
from ordinal_lab.figures.style import ALARM, GRID, INK, MUTED, Figure, Trace
from ordinal_lab.models.projection import AXES, widest_across
from ordinal_lab.models.trained import object_name
from ordinal_lab.text import plotted

MAX_PAIRS = 3_000
MAX_OUTLINED = 8
PAIR_COLOUR = "rgba(128,138,155,0.75)"
WRONG_SIDE = "rgba(217,30,46,0.07)"


def picture(
    data: Dataset, frame: Frame, options: DrawOptions, focus: int | None, model: Ranked | None, plain: Ranked | None
) -> Figure:
    """Draw the documents beside their pairs.

    The pairs are those of `plain`, the unweighted Ranking SVM, whose line is drawn too if `model` differs from it.
    """
    is_projected = data.features.shape[1] > 2
    if is_projected:
        data, frame, model = _projected(data, model)
    dimmed = None if focus is None else queries_of(data) != focus
    objects = Objects(data, None, replace(options, dimmed=dimmed))
    left = _outlines(data, frame)
    right = []
    reach = (frame.high - frame.low) / 2
    title = "<b>Pairs</b> in a query: better minus worse"
    if model and plain and plain.fit:
        chosen = np.arange(len(plain.fit.better)) if dimmed is None else np.flatnonzero(~dimmed[plain.fit.better])
        if len(chosen) > MAX_PAIRS:
            title = f"<b>Pairs</b>: a sample of {MAX_PAIRS:,} of {len(chosen):,}"
            chosen = chosen[np.linspace(0, len(chosen) - 1, MAX_PAIRS).astype(np.intp)]
        better, worse = plain.fit.better[chosen], plain.fit.worse[chosen]
        differences = data.features[better] - data.features[worse]
        pairs_frame = _pairs_frame(differences, model.scaling, frame)
        places = np.empty(len(data), dtype=np.intp)
        places[model.lists.order] = np.arange(len(data))
        is_wrong = places[better] > places[worse]
        left += _scoring(model, frame)
        if is_wrong.sum() <= MAX_SEGMENTS:
            left.append(
                traces.segments(
                    "wrong pair", "wrong", data.features[better[is_wrong]], data.features[worse[is_wrong]], ALARM, 2
                )
            )
        own = np.flatnonzero((better == options.selected) | (worse == options.selected))[:MAX_SEGMENTS]
        left.append(
            traces.segments("its pairs", "own", data.features[better[own]], data.features[worse[own]], "#e08a00", 1.2)
        )
        right = _boundary(model, None if is_projected else plain, pairs_frame)
        right.append(traces.segments("its pairs", "own", 0 * differences[own], differences[own], "#e08a00", 1.2))
        right += _differences(model, chosen, differences, is_wrong, (better, worse), options.is_preview)
    else:
        pairs_frame = Frame(-reach, reach, frame.units)
    names = tuple(f"difference in {name}" if name else "" for name in data.feature_names)
    if is_projected:
        names = ("difference in score", "difference across")
    axes = frame.axes(data, "", (0, 0.46)) | pairs_frame.axes(replace(data, feature_names=names), "2", (0.54, 1))
    for letter in "xy":
        axes[f"{letter}axis2"] |= {"zeroline": True, "zerolinecolor": GRID}
    drawn = left + objects_alone(objects) + traces.on_axes(right, 2)
    headings = [style.heading("<b>Documents</b>", 1), style.heading(title, 2)]
    return framed(objects, drawn, axes, headings, ["x"], panels=("documents", "pairs"))


def _projected(data: Dataset, model: Ranked | None) -> tuple[Dataset, Frame, Ranked | None]:
    """Project onto the score and the widest direction across it, or without a model onto the first two features."""
    flat = replace(data, features=data.features[:, :2], feature_names=data.feature_names[:2])
    if model:
        scaled = model.scaling.apply(data.features)
        across = widest_across(scaled - scaled.mean(axis=0), model.direction)
        flat = replace(data, features=np.column_stack([model.scores, across]), feature_names=AXES)
        direction = np.array([float(model.direction.any()), 0.0])
        model = replace(model, data=flat, scaling=Scaling.none(2), direction=direction)
    return (
        flat,
        replace(Frame.around(Scaling.learn(flat.features, len(flat) > 0), flat.features, free=True), units=None),
        model,
    )


def _pairs_frame(differences: Floats, scaling: Scaling, frame: Frame) -> Frame:
    room = 0.12 * (frame.high - frame.low)
    around = Frame.around(scaling, differences, np.array([-room, room]), free=frame.units is None)
    return replace(around, units=frame.units)


def _outlines(data: Dataset, frame: Frame) -> list[Trace]:
    """Draw a rounded hull and a name for each query, if there are few."""
    from scipy.spatial import ConvexHull

    queries = queries_of(data)
    size = frame.high - frame.low
    if not 1 < len(data.query_names) <= MAX_OUTLINED or len(data) > CROWD or len(data) == 0:
        return []
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    circle = 0.04 * np.column_stack([np.cos(angles), np.sin(angles)])
    hulls = {}
    for query in np.unique(queries).tolist():
        cloud = (((data.features[queries == query] - frame.low) / size)[:, None] + circle).reshape(-1, 2)
        hulls[query] = frame.low + cloud[ConvexHull(cloud, qhull_options="QJ").vertices] * size
    tops = np.array([hull[hull[:, 1].argmax()] for hull in hulls.values()])
    names = [plotted(data.query_names[query], 20) for query in hulls]
    apart = np.abs(tops[:, None] - tops) > size * np.array([0.25, 0.08])
    if not (apart.any(axis=2) | np.eye(len(tops), dtype=bool)).all():
        return []  # queries that lie on top of each other are told apart by the focus instead
    return [
        traces.area("one query", "queries", hulls.values(), "rgba(128,138,155,0.13)"),
        traces.labels("query-names", tops, names, MUTED, "top center"),
    ]


def _scoring(model: Ranked, frame: Frame) -> list[Trace]:
    """Draw the lines of equal score and the direction, and for the point-wise model its thresholds."""
    if not model.direction.any():
        return []
    levels = Levels(model.direction, model.scaling, frame)
    size = frame.high - frame.low
    heights = levels.at(frame.corners())
    even = [line for level in np.linspace(heights.min(), heights.max(), 11)[1:-1] for line in levels.line(level)]
    reach = levels.unit_step * 0.08 / np.abs(levels.unit_step / size).max()
    middle = frame.low + size * np.array([0.9, 0.12])
    made = [
        traces.lines("equal score", "levels", even, "rgba(128,138,155,0.35)", 1),
        traces.arrows("direction w", "direction", (middle - reach)[None], (middle + reach)[None]),
    ]
    if model.thresholds is not None:
        cuts = [line for threshold in model.thresholds for line in levels.line(threshold)]
        in_view = ((model.thresholds > heights.min()) & (model.thresholds < heights.max())).any()
        made.append(
            traces.lines("threshold" if in_view else "threshold, far off", "thresholds", cuts, INK, 1.6, "2px,3px")
        )
    return made


def _boundary(model: Ranked, plain: Ranked | None, frame: Frame) -> list[Trace]:
    if not model.direction.any():
        return []
    unmoved = Scaling(np.zeros(2), model.scaling.scale)
    levels = Levels(model.direction, unmoved, frame)
    made = [traces.area("wrong side", "wrong-side", levels.band(-np.inf, 0), WRONG_SIDE)]
    if plain and plain is not model and plain.direction.any():
        line = Levels(plain.direction, unmoved, frame).line(0)
        made.append(traces.lines("plain SVM's border", "plain", line, CONTRAST, 1.8, "9px,5px"))
    made.append(traces.lines("border: a tie", "hyperplanes", levels.line(0), INK, 2.2))
    return made + ([traces.lines("margin", "margins", levels.line(1), MUTED, 1.2, "6px,4px")] if model.fit else [])


def _differences(
    model: Ranked, chosen: Ints, differences: Floats, is_wrong: Bools, ends: tuple[Ints, Ints], draft: bool
) -> list[Trace]:
    """Draw each pair as a dot whose area grows with its weight τ μ. A click on it selects its better document."""
    if len(chosen) == 0:
        return []
    fit = model.fit
    size = 0.75 * style.marker_size(len(chosen))
    weights = fit.weights[chosen] / fit.weights.mean() if fit else np.ones(len(chosen))
    sizes = np.maximum(2, np.round(size * np.sqrt(weights.clip(0.2, 6))))
    made = []
    name = "pair, sized by weight" if np.ptp(sizes) else "pair"
    for label, role, members, colour in (
        (name, "pairs", ~is_wrong, PAIR_COLOUR),
        ("wrong pair", "wrong-pairs", is_wrong, ALARM),
    ):
        for each in np.unique(sizes[members]).tolist():
            own = np.flatnonzero(members & (sizes == each))
            trace = traces.markers(label, role, differences[own], "circle", each, colour, width=0)
            trace |= {"meta": {"role": role, "selects": True}, "customdata": ends[0][own]}
            if not draft:
                texts = [" minus ".join(object_name(model.data, end[i]) for end in ends) for i in own.tolist()]
                trace |= {"hovertext": texts, "hoverinfo": "text"}
            made.append(trace)
    if fit:
        holding = (fit.multipliers[chosen] > 0) & (fit.slacks[chosen] == 0)
        short = fit.slacks[chosen] > 0
        if short.sum() <= MAX_SEGMENTS:
            ring = sizes[short].max(initial=0) + 7
            made.append(traces.rings("support, shifted", "shifted", differences[short], ring, MUTED, 1))
        made.append(
            traces.rings(
                "support, on margin", "on-margin", differences[holding], sizes[holding].max(initial=0) + 8, INK, 2.2
            )
        )
    return made
