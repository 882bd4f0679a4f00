"""The tug of war at one threshold: an arrow for each force, the balance of the two totals, and the loss."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures import score_axis, style, traces
from ordinal_lab.figures.curves import levels_of
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import Look, Objects
from ordinal_lab.figures.picture import PANELS, both_axes, framed
from ordinal_lab.figures.plane import plane
from ordinal_lab.figures.score_axis import Span
from ordinal_lab.figures.style import FOCUS, GRID, INK, MUTED, Figure, Trace
from ordinal_lab.models.forces import Tug, Votes, weights_of
from ordinal_lab.text import amount, number, threshold_name

Field = Callable[[Floats], Floats]
# Past this many, the forces are summed by rank.
MOST_ARROWS = 40
STRIP_HEIGHT = 0.17
_LOSS_BOTTOM, _LOSS_HEIGHT = -1.4, 0.75
_LONGEST_BAR, _MOST_TIPPED, _KNOT = 0.72, 0.18, 0.07


def focused(look: Look, tug: Tug) -> Look:
    """Regions and violators would compete with the arrows."""
    return replace(look, dimmed=~tug.heard, threshold=tug.threshold, layers=look.layers - {"regions", "violators"})


def tug_picture(tug: Tug, span: Span, frame: Frame, look: Look) -> Figure:
    shown = tug.shown
    objects, step = Objects(shown.data, shown, focused(look, tug)), np.array([0.08 * (span[1] - span[0]), 0])
    scores = score_axis.score_axis(objects, span) + _loss_row(tug, span)
    scores += _forces(tug, score_axis.places_of(shown), lambda _: step)
    drawn = plane(objects, frame) + forces_in_plane(tug, frame)
    drawn += traces.on_axes(scores, 2) + traces.on_axes(balance(tug), 4)
    axes = with_strip(both_axes(shown.data, shown, frame, span, share=0.43), 2)
    rows = axes["yaxis2"]
    rows |= {"range": [_LOSS_BOTTOM - 0.15, rows["range"][1]], "tickvals": [-1, *rows["tickvals"]]}
    rows["ticktext"] = ["loss", *rows["ticktext"]]
    is_hidden = len(levels_of(shown, frame).label_spot(tug.place, 0)) == 0
    notes = [
        style.note(f"{threshold_name(tug.threshold)} lies beyond every score<br>in this part of the plane.")
    ] * is_hidden
    return framed(objects, drawn, axes, notes, ["x"], PANELS)


def with_strip(axes: dict[str, Any], panel: int) -> dict[str, Any]:
    """The top of a panel becomes the axes numbered two higher, for its balance."""
    suffix, strip = "" if panel == 1 else panel, panel + 2
    across, up = axes[f"xaxis{suffix}"], axes[f"yaxis{suffix}"]
    (low, high), hidden = up.get("domain", (0, 1)), {"visible": False, "fixedrange": True}
    return axes | {
        f"yaxis{suffix}": up | {"domain": [low, high - STRIP_HEIGHT]},
        f"xaxis{strip}": hidden | {"range": [-1, 1], "domain": list(across["domain"]), "anchor": f"y{strip}"},
        f"yaxis{strip}": hidden | {"range": [0, 1], "domain": [high - STRIP_HEIGHT, high], "anchor": f"x{strip}"},
    }


def forces_in_plane(tug: Tug, frame: Frame) -> list[Trace]:
    """A force points the way in which the score rises or falls fastest."""
    shown, size = tug.shown, frame.high - frame.low
    length = np.array([0.045, 1]) if frame.is_line else 0.1

    def upward(places: Floats) -> Floats:
        nudges = np.diag(1e-4 * size)
        slopes = np.column_stack([shown.project(places + each) - shown.project(places - each) for each in nudges])
        steps = slopes / size * shown.scaling.scale**2
        return length * steps / np.maximum(np.linalg.norm(steps / size, axis=1, keepdims=True), 1e-300)

    def sideways(steps: Floats) -> Floats:
        return (steps / size)[:, ::-1] * [-1, 1] * size * (5 if frame.is_line else 1.3)

    return [] if shown.rule.is_flat else _forces(tug, shown.data.features, upward, sideways)


def _forces(tug: Tug, places: Floats, upward: Field, sideways: Field = np.zeros_like) -> list[Trace]:
    """`upward` gives the arrow of a full upward force at each place. `sideways` turns it, to part the ranks' sums."""
    ranks, made = tug.rest.ranks, []
    is_summed = np.count_nonzero(tug.forces) + np.count_nonzero(tug.ignored_forces) > MOST_ARROWS
    kinds = (
        ("→ ignored push", "ignored-forces", tug.ignored_forces, MUTED, 0.55),
        ("→ push", "forces", tug.forces, INK, 1.0),
    )
    strongest = max(np.bincount(ranks, forces).max() for _, _, forces, _, _ in kinds)
    for name, role, forces, colour, opacity in kinds:
        pushers = np.flatnonzero(forces)
        if len(pushers) == 0:
            continue
        starts, own, shares = places[pushers], ranks[pushers], forces[pushers] / weights_of(tug.rest).max()
        if is_summed:
            totals = np.bincount(ranks, forces)
            own = np.flatnonzero(totals)
            starts = np.array([np.median(starts[ranks[pushers] == rank], axis=0) for rank in own])
            starts += (own - tug.threshold - 0.5).clip(-2.5, 2.5)[:, None] * sideways(upward(starts))
            shares, name = 0.5 + 2 * totals[own] / strongest, f"{name}es, by rank"
        steps = upward(starts) * np.where(own > tug.threshold, -1, 1)[:, None]
        ends = starts + (0.5 + 0.6 * shares[:, None]) * steps
        width = 5 if is_summed else 2.2 * opacity + 0.2
        made.append(traces.arrows(name, role, starts + 0.2 * steps, ends, colour, width, opacity=opacity))
        if is_summed:
            made.append(
                traces.badges(
                    "sums",
                    starts,
                    [amount(round(total) if total >= 10 else total) for total in totals[own]],
                    colour,
                    size=34,
                )
            )
    return made


def _loss_row(tug: Tug, span: Span) -> list[Trace]:
    """The loss wherever the threshold can be pulled, under the rows of the ranks."""
    middle = tug.place - tug.pull
    low, high = max(span[0], middle - tug.reach), min(span[1], middle + tug.reach)
    bends = tug.bends if len(tug.bends) <= 100 else np.linspace(low, high, 100)
    places = np.unique(np.clip([low, high, tug.place, *bends], low, high))
    losses = tug.losses(places)
    curve = np.column_stack([places, _LOSS_BOTTOM + _LOSS_HEIGHT * (losses - losses.min()) / (np.ptp(losses) or 1)])
    held = curve[[np.abs(places - tug.place).argmin()]]
    return [
        traces.lines("", "loss-edge", [np.array([[span[0], -0.55], [span[1], -0.55]])], GRID, 1, showlegend=False),
        traces.lines("loss", "loss", [curve], FOCUS, 2.4),
        traces.lines("", "stem", [np.array([held[0], [tug.place, -0.55]])], FOCUS, 1, showlegend=False),
        traces.markers("loss", "held", held, "circle", 10, FOCUS),
    ]


def balance(tug: Tug) -> list[Trace]:
    """Two arrows, coloured by rank, meet at the threshold. The stronger one drives it off the middle."""
    up, down = float(tug.votes.up.sum()), float(tug.votes.down.sum())
    knot = _MOST_TIPPED * (up - down) / (up + down or 1.0)
    ignored, (loss, rise) = tug.ignored_votes, tug.loss_and_rise
    unit = _LONGEST_BAR / max(up + ignored.up.sum(), down + ignored.down.sum(), 1e-300)
    made = [traces.lines("", "middle", [np.array([[0, 0.3], [0, 0.74]])], MUTED, 1, showlegend=False)]
    for side, word, total in ((-1, "up", up), (1, "down", down)):
        made += _bar(tug, side, knot + side * _KNOT, unit)
        verb = "pushes" if amount(total) == "1" else "push"
        outward, inward = ("middle right", "middle left")[::side]
        text = f"{amount(total)} {verb} it {word}"
        made.append(traces.labels("totals", np.array([[knot + side * _KNOT, 0.86]]), [text], INK, outward, scale=1.15))
        if missed := getattr(ignored, word).sum():
            spot = np.array([[side * 0.99, 0.17]])
            made.append(traces.labels("totals", spot, [f"{amount(missed)} more ignored"], MUTED, inward))
    text = f"loss {number(loss)}" + (f" (+{number(rise)})" if rise > 0 else "")
    made.append(traces.labels("totals", np.array([[0, 0.14]]), [text], INK))
    return [*made, traces.badges("knot", np.array([[knot, 0.52]]), [threshold_name(tug.threshold)])]


def _bar(tug: Tug, side: int, tip: float, unit: float) -> list[Trace]:
    """From the threshold outward: the ranks that push from this side, and then, pale, those that are ignored."""

    def of_side(votes: Votes) -> list[tuple[int, float]]:
        found = [(rank, total) for rank, total in enumerate((votes.down if side > 0 else votes.up).tolist()) if total]
        return found[::side]

    made, start, names = [], 0.0, tug.rest.data.rank_names
    for votes, opacity in ((tug.votes, 1.0), (tug.ignored_votes, 0.3)):
        for rank, total in of_side(votes):
            along = np.unique(np.clip([0, 0.06, np.inf], start, start + total * unit))
            half = 0.15 * np.minimum(1, along / 0.06)  # it narrows to a point at the threshold
            outline = np.column_stack([tip + side * np.append(along, along[::-1]), 0.52 + np.append(half, -half[::-1])])
            colour = style.rank_colour(int(tug.rest.present[rank]), len(names), opacity)
            made.append(traces.area("", "balance", [outline], colour, showlegend=False))
            start += total * unit
    return made
