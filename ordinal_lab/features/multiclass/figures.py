"""A multi-class model's regions, beside its columns, its twin or the ordinal model."""

from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset
from ordinal_lab.features.multiclass.classified import Classified
from ordinal_lab.features.multiclass.regions import borders, regions
from ordinal_lab.figures import plane, style, traces
from ordinal_lab.figures.geometry import BEYOND, Frame, Levels, leading
from ordinal_lab.figures.layers import margins
from ordinal_lab.figures.objects import DrawOptions, Objects, halo
from ordinal_lab.figures.picture import framed
from ordinal_lab.figures.style import ALARM, INK, MUTED, Figure, Trace
from ordinal_lab.models.trained import Trained
from ordinal_lab.text import plotted

LAYERS = frozenset({"regions", "hyperplanes", "margins", "support"})
PLUS_SIDE = "rgba(128,138,155,0.2)"
Panel = tuple[str, list[Trace]]


def model_panel(model: Classified, frame: Frame, options: DrawOptions, ranked: bool = False) -> Panel:
    """Draw a model's regions. If the classes are `ranked`, a border that skips a rank is marked."""
    data = model.data
    found = regions(model, frame)
    made = [
        traces.area(
            "predicted class",
            "regions",
            [region.outline for region in found if region.winner == winner],
            style.rank_colour(own, len(data.rank_names), 0.16),
            legendrank=style.FIRST_LAYER_RANK,
        )
        for winner, own in enumerate(model.present.tolist())
    ]
    made.append(traces.hatched("tie: first wins", "ties", [region.outline for region in found if region.tied], MUTED))
    if model.kind != "ecoc" and model.decoding == "dot":
        made += _margin(model, frame)
    starts, ends, steps = borders(model, frame, found)
    skips = (steps > 1) & _in_view(starts, ends, frame) & ranked
    made += [
        traces.segments(
            "border", "hyperplanes", starts[~skips], ends[~skips], INK, 2.2, legendrank=style.FIRST_LAYER_RANK
        ),
        traces.segments("skips a rank", "skips", starts[skips], ends[skips], ALARM, 3),
    ]
    made += plane.objects_alone(Objects(data, None, options, support=model.support()))
    return f"<b>{plotted(model.name)}</b>, C = {model.C:,.10g}", made


def _in_view(starts: Floats, ends: Floats, frame: Frame) -> np.ndarray:
    """Return which segments pass through the frame."""
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = (np.array([frame.low, frame.high])[:, None] - starts) / (ends - starts)
    return shares.min(axis=0).max(axis=1).clip(min=0) < shares.max(axis=0).min(axis=1).clip(max=1)


def _margin(model: Classified, frame: Frame) -> list[Trace]:
    """Draw the band in which no class leads every rival by 1."""
    corners = frame.corners(BEYOND)
    classes = list(range(len(model.present)))
    piece = np.hstack([corners, model.outputs(corners) @ model.fit.code.T])
    outlines = [leading(piece, winner, classes, 1.0) for winner in classes]
    edges = [np.vstack([outline, outline[:1]]) for outline in outlines if len(outline) > 2]
    holes = [edge[::-1] for edge in edges]  # an outline that runs the other way round stays unfilled
    return margins.labelled_band([corners, *holes], edges)


def columns_panel(model: Classified, frame: Frame, options: DrawOptions, column: int | None) -> Panel:
    data = model.data
    fit = model.fit
    chosen = list(range(len(fit.weights))) if column is None else [column]
    levels = {i: Levels(fit.weights[i], model.scaling, frame, fit.intercepts[i]) for i in chosen}
    sloped = [i for i in chosen if fit.weights[i].any()]
    made = [traces.lines("column's line", "columns", [line for i in sloped for line in levels[i].line(0)], INK, 1.4)]
    if column is None:
        objects = Objects(data, None, options)
    else:
        own = levels[column]
        ignored = fit.code[model.present.searchsorted(data.ranks), column] == 0
        support = model.support(column) if model.kind == "ecoc" else None
        objects = Objects(data, None, replace(options, dimmed=ignored), support=support)
        if sloped:
            side = own.band(0, np.inf)
        elif own.height > 0:  # the column gives the same positive score everywhere
            side = [frame.corners(BEYOND)]
        else:
            side = []
        made.insert(0, traces.area("its +1 side", "side", side, PLUS_SIDE))
        if model.kind == "ecoc":
            made += margins.labelled_band(own.band(-1, 1), own.line(-1) + own.line(1))
    made += plane.objects_alone(objects)
    spots = {i: spot for i in sloped if len(spot := levels[i].label_spot(0, i % 2, i // 2 % 3))}
    if spots:
        made.append(traces.badges("labels", np.vstack(list(spots.values())), [str(i + 1) for i in spots]))
    return "<b>Its columns</b>, one line each" if column is None else f"<b>Column {column + 1}</b> alone", made


def ordinal_panel(trained: Trained, frame: Frame, options: DrawOptions) -> Panel:
    names = {"predicted rank": "predicted class", "hyperplane": "border"}
    made = plane.plane(Objects(trained.data, trained, options), frame)
    title = f"<b>FFM</b>, in order, at its equivalent C = {trained.C:,.10g}"
    return title, [
        trace | {"name": names.get(trace["name"], trace["name"])} if trace["meta"]["role"] != "objects" else trace
        for trace in made
    ]


def two_panels(
    data: Dataset,
    frame: Frame,
    options: DrawOptions,
    panels: list[Panel],
    probe: Floats | None,
    model: Classified | None = None,
) -> Figure:
    """Put two panels side by side. If `panels` is empty, both show the objects alone."""
    objects = Objects(replace(data, label="class") if data.label == "rank" else data, None, options)
    made = []
    notes = []
    for number, (title, drawn) in enumerate(panels or [("No model", plane.objects_alone(objects))] * 2):
        if probe is not None:
            drawn = [
                *drawn,
                halo("clicked point", probe[None]),
                traces.rings("", "probe", probe[None], 7, INK, 2, "x-thin", showlegend=False),
            ]
        if probe is not None and model and number == 0:
            answer = plotted(data.rank_names[model.predict(probe[None])[0]], 20)
            place = {"x": probe[0], "y": probe[1], "xref": "x", "yref": "y", "yanchor": "bottom", "yshift": 20}
            notes.append(style.note(f"<b>{answer}</b>") | place | {"bordercolor": "#e08a00", "name": "answer"})
        made += traces.on_axes(drawn, number + 1)
        notes.append(style.heading(title, number + 1))
    return framed(objects, made, frame.twin_axes(data), notes, planes=["x", "x2"])
