"""The tug of war at one threshold: an arrow for each push, the balance of the two totals, and the loss."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures import score_axis, style, traces
from ordinal_lab.figures.curves import levels_of
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import DrawOptions, Objects
from ordinal_lab.figures.panels import ROW_REACH, Span
from ordinal_lab.figures.picture import PANELS, both_axes, framed
from ordinal_lab.figures.plane import plane
from ordinal_lab.figures.style import FOCUS, GRID, INK, MUTED, Figure, Trace
from ordinal_lab.models.forces import Tug, weights_of
from ordinal_lab.text import amount, number, threshold_name

# A function that gives a vector for each row of an (N, 2) array.
VectorField = Callable[[Floats], Floats]
# Past this many, the pushes are summed by rank.
MAX_ARROWS = 40
# The loss is drawn exactly up to this many bends, and sampled at as many places beyond.
MAX_BENDS = 100
# The share of the figure's height that a balance takes.
STRIP_HEIGHT = 0.17
# The loss lies under the score axis's rows, which are 1 high.
_LOSS_BOTTOM = -1.4
_LOSS_HEIGHT = 0.75
# A balance runs from −1 to 1 across, and from 0 to 1 up.
_LONGEST_BAR = 0.72
_FURTHEST_TIP = 0.18
_NAME_RADIUS = 0.07
_BAR_MIDDLE = 0.52
_BAR_HALF_HEIGHT = 0.15
_BAR_POINT_LENGTH = 0.06


class _ArrowStyle(NamedTuple):
    name: str
    role: str
    colour: str
    opacity: float
    legend_rank: int


_PUSH = _ArrowStyle("→ push", "forces", INK, 1.0, 1)
_IGNORED_PUSH = _ArrowStyle("→ ignored push", "ignored-forces", MUTED, 0.55, 2)


def look_at_tug(options: DrawOptions, tug: Tug) -> DrawOptions:
    """Dim the ignored objects, and leave out the regions and violators, which would compete with the arrows."""
    return replace(
        options, dimmed=~tug.is_counted, threshold=tug.threshold, layers=options.layers - {"regions", "violators"}
    )


def tug_picture(tug: Tug, span: Span, frame: Frame, options: DrawOptions) -> Figure:
    """Draw a tug of war in the plane and on the score axis, which gets the balance on top and the loss beneath."""
    model = tug.shown
    objects = Objects(model.data, model, look_at_tug(options, tug))
    full_push = np.array([0.08 * (span[1] - span[0]), 0])
    on_score_axis = score_axis.score_axis(objects, span) + _loss_row(tug, span)
    on_score_axis += _forces(tug, score_axis.places_of(model), lambda _: full_push)
    drawn = plane(objects, frame) + forces_in_plane(tug, frame)
    drawn += traces.on_axes(on_score_axis, 2) + traces.on_axes(balance(tug), 4)

    axes = with_strip(both_axes(model.data, model, frame, span, share=0.43), 2)
    rows = axes["yaxis2"]
    rows["range"] = [_LOSS_BOTTOM - 0.15, rows["range"][1]]
    rows["tickvals"] = [-1, *rows["tickvals"]]
    rows["ticktext"] = ["loss", *rows["ticktext"]]
    notes = []
    if len(levels_of(model, frame).label_spot(tug.position, 0)) == 0:
        name = threshold_name(tug.threshold)
        notes.append(style.note(f"{name} lies beyond every score<br>in this part of the plane."))
    return framed(objects, drawn, axes, notes, ["x"], PANELS)


def with_strip(axes: dict[str, Any], panel: int) -> dict[str, Any]:
    """Give the top of a panel to a strip for its balance. The strip's axes are numbered two higher."""
    suffix = "" if panel == 1 else panel
    strip = panel + 2
    x = axes[f"xaxis{suffix}"]
    y = axes[f"yaxis{suffix}"]
    bottom, top = y.get("domain", (0, 1))
    hidden = {"visible": False, "fixedrange": True}
    return axes | {
        f"yaxis{suffix}": y | {"domain": [bottom, top - STRIP_HEIGHT]},
        f"xaxis{strip}": hidden | {"range": [-1, 1], "domain": list(x["domain"]), "anchor": f"y{strip}"},
        f"yaxis{strip}": hidden | {"range": [0, 1], "domain": [top - STRIP_HEIGHT, top], "anchor": f"x{strip}"},
    }


def forces_in_plane(tug: Tug, frame: Frame) -> list[Trace]:
    """Draw each push in the plane, along the way in which the score rises or falls fastest."""
    model = tug.shown
    if model.rule.is_flat:
        return []
    size = frame.size
    length = np.array([0.045, 1]) if frame.is_line else 0.1

    def upward(places: Floats) -> Floats:
        nudges = np.diag(1e-4 * size)
        slopes = np.column_stack([model.project(places + each) - model.project(places - each) for each in nudges])
        steps = slopes / size * model.scaling.scale**2
        return length * steps / np.maximum(np.linalg.norm(steps / size, axis=1, keepdims=True), 1e-300)

    def sideways(steps: Floats) -> Floats:
        turned = (steps / size)[:, ::-1] * [-1, 1]
        return turned * size * (5 if frame.is_line else 1.3)

    return _forces(tug, model.data.features, upward, sideways)


def _forces(tug: Tug, places: Floats, upward: VectorField, sideways: VectorField = np.zeros_like) -> list[Trace]:
    """Draw an arrow for each push, or for each rank's sum if there are many.

    `upward` gives the arrow of a full upward push at each place. `sideways` turns it, to keep the ranks' sums apart.
    """
    ranks = tug.optimum.ranks
    is_summed = np.count_nonzero(tug.forces) + np.count_nonzero(tug.ignored_forces) > MAX_ARROWS
    largest_sum = max(np.bincount(ranks, tug.forces).max(), np.bincount(ranks, tug.ignored_forces).max())
    made = []
    for kind, forces in ((_IGNORED_PUSH, tug.ignored_forces), (_PUSH, tug.forces)):
        pushers = np.flatnonzero(forces)
        if len(pushers) == 0:
            continue
        if is_summed:
            sums = np.bincount(ranks, forces)
            pushing_ranks = np.flatnonzero(sums)
            sums = sums[pushing_ranks]
            starts = np.array([np.median(places[pushers[ranks[pushers] == rank]], axis=0) for rank in pushing_ranks])
            offsets = (pushing_ranks - tug.threshold - 0.5).clip(-2.5, 2.5)
            starts += offsets[:, None] * sideways(upward(starts))
            steps = upward(starts) * np.where(pushing_ranks > tug.threshold, -1, 1)[:, None]
            summed = kind._replace(name=f"{kind.name}es, by rank")
            texts = [amount(round(total) if total >= 10 else total) for total in sums]
            own = [
                _arrows(summed, starts, steps, 0.5 + 2 * sums / largest_sum, width=5),
                traces.badges("sums", starts, texts, kind.colour, size=34),
            ]
        else:
            starts = places[pushers]
            steps = upward(starts) * np.where(ranks[pushers] > tug.threshold, -1, 1)[:, None]
            strengths = forces[pushers] / weights_of(tug.optimum).max()
            own = [_arrows(kind, starts, steps, strengths, width=2.2 * kind.opacity + 0.2)]
        if kind is _IGNORED_PUSH:
            own = [_marked_as_ignored(trace) for trace in own]
        made += own
    return made


def _marked_as_ignored(trace: Trace) -> Trace:
    return trace | {"meta": trace["meta"] | {"isIgnored": True}}


def shows_ignored_pushes(trace: Trace) -> bool:
    """Say whether a trace shows pushes that TFM ignores. There are some exactly when Theorem 3 fails."""
    return "isIgnored" in trace["meta"]


def _arrows(kind: _ArrowStyle, places: Floats, steps: Floats, strengths: Floats, width: float) -> Trace:
    """Draw arrows that start just clear of their places, and grow with their strengths."""
    starts = places + 0.2 * steps
    ends = places + (0.5 + 0.6 * strengths[:, None]) * steps
    return traces.arrows(
        kind.name, kind.role, starts, ends, kind.colour, width, opacity=kind.opacity, legendrank=kind.legend_rank
    )


def _loss_row(tug: Tug, span: Span) -> list[Trace]:
    """Draw the loss, as far as the threshold can be pulled, under the rows of the ranks. The row's name labels it."""
    left, right = span
    optimum = tug.position - tug.pull
    low = max(left, optimum - tug.max_pull)
    high = min(right, optimum + tug.max_pull)
    bends = tug.kinks if len(tug.kinks) <= MAX_BENDS else np.linspace(low, high, MAX_BENDS)
    places = np.unique(np.clip([low, high, tug.position, *bends], low, high))
    losses = tug.losses(places)
    heights = _LOSS_BOTTOM + _LOSS_HEIGHT * (losses - losses.min()) / (np.ptp(losses) or 1)
    curve = np.column_stack([places, heights])
    current = curve[np.abs(places - tug.position).argmin()]
    divider = np.array([[left, -ROW_REACH], [right, -ROW_REACH]])
    stem = np.array([current, [tug.position, -ROW_REACH]])
    return [
        traces.lines("", "loss-edge", [divider], GRID, 1, showlegend=False),
        traces.lines("loss", "loss", [curve], FOCUS, 2.4),
        traces.lines("", "stem", [stem], FOCUS, 1, showlegend=False),
        traces.markers("loss", "held", np.array([current]), "circle", 10, FOCUS),
    ]


def balance(tug: Tug) -> list[Trace]:
    """Draw two bars, coloured by rank, that meet at the threshold. The stronger one drives it off the middle."""
    up = float(tug.votes.up.sum())
    down = float(tug.votes.down.sum())
    ignored_up = float(tug.ignored_votes.up.sum())
    ignored_down = float(tug.ignored_votes.down.sum())
    middle = _FURTHEST_TIP * (up - down) / (up + down or 1.0)
    vote_length = _LONGEST_BAR / max(up + ignored_up, down + ignored_down, 1e-300)
    made = [traces.lines("", "middle", [np.array([[0, 0.3], [0, 0.74]])], MUTED, 1, showlegend=False)]
    sides = (
        (-1, "up", up, ignored_up, "middle left", "middle right"),
        (1, "down", down, ignored_down, "middle right", "middle left"),
    )
    for side, word, total, ignored, outward, inward in sides:
        tip = middle + side * _NAME_RADIUS
        made += _bar(tug, side, tip, vote_length)
        verb = "pushes" if amount(total) == "1" else "push"
        text = f"{amount(total)} {verb} it {word}"
        made.append(traces.labels("totals", np.array([[tip, 0.86]]), [text], INK, outward, scale=1.15))
        if ignored:
            text = f"{amount(ignored)} more ignored"
            label = traces.labels("totals", np.array([[side * 0.99, 0.17]]), [text], MUTED, inward)
            made.append(_marked_as_ignored(label))
    loss, rise = tug.loss_and_rise
    text = f"loss {number(loss)}"
    if rise > 0:
        text += f" (+{number(rise)})"
    made.append(traces.labels("totals", np.array([[0, 0.14]]), [text], INK))
    made.append(traces.badges("knot", np.array([[middle, _BAR_MIDDLE]]), [threshold_name(tug.threshold)]))
    return made


def _bar(tug: Tug, side: int, tip: float, vote_length: float) -> list[Trace]:
    """Draw one side's bar from the threshold outward: the ranks that push, and then, pale, those that are ignored."""
    rank_count = len(tug.optimum.data.rank_names)
    made = []
    start = 0.0
    for votes, is_ignored in ((tug.votes, False), (tug.ignored_votes, True)):
        nearest_first = list(enumerate(votes.down.tolist())) if side > 0 else list(enumerate(votes.up.tolist()))[::-1]
        for rank, total in nearest_first:
            if not total:
                continue
            end = start + total * vote_length
            along = np.unique(np.clip([0, _BAR_POINT_LENGTH, np.inf], start, end))
            half_heights = _BAR_HALF_HEIGHT * np.minimum(1, along / _BAR_POINT_LENGTH)
            x = tip + side * np.append(along, along[::-1])
            y = _BAR_MIDDLE + np.append(half_heights, -half_heights[::-1])
            colour = style.rank_colour(int(tug.optimum.present[rank]), rank_count, 0.3 if is_ignored else 1.0)
            piece = traces.area("", "balance", [np.column_stack([x, y])], colour, showlegend=False)
            made.append(_marked_as_ignored(piece) if is_ignored else piece)
            start = end
    return made
