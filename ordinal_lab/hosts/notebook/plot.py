"""The app's picture of a fitted estimator, as a Plotly figure."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import plotly.graph_objects as go
from sklearn.pipeline import Pipeline

from ordinal_core.errors import InputError
from ordinal_core.estimators.proportional_odds import ProportionalOdds
from ordinal_core.estimators.ranked import ThresholdClassifier
from ordinal_lab.figures import traces
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import DrawOptions, Objects
from ordinal_lab.figures.picture import framed, picture
from ordinal_lab.figures.plane import plane
from ordinal_lab.figures.probabilities import probability_rows
from ordinal_lab.figures.style import Figure, themed
from ordinal_lab.figures.wire import as_json
from ordinal_lab.hosts.notebook import adapters
from ordinal_lab.models.trained import Model
from ordinal_lab.state.fields import Choice, Subset
from ordinal_lab.state.scene import DEFAULT_LAYERS, LAYERS

_PANELS = ("plane", "score")


def _figure(
    model: Model, frame: Frame, options: DrawOptions, panels: frozenset[str], shows_probabilities: bool
) -> Figure:
    objects = Objects(model.data, model, options)
    if "score" not in panels:
        return framed(objects, plane(objects, frame), frame.axes(model.data, "", (0, 1)), [], ["x"])
    figure = picture(model.data, model, frame, options)
    layout = figure["layout"]
    if shows_probabilities:
        figure["data"] = traces.finished(
            [*traces.on_axes(probability_rows(model, layout["xaxis2"]["range"]), 2), *figure["data"]]
        )
    if "plane" in panels:
        if not frame.is_line:
            layout["xaxis2"]["domain"][0] = 0.66  # room for the ranks' names, which nothing here can measure
        return figure
    on_score_axis = [
        trace for trace in figure["data"] if trace.get("xaxis") == "x2" or trace["meta"]["role"] == traces.LEGEND_KEY
    ]
    for trace in on_score_axis:
        trace |= {"xaxis": "x2", "yaxis": "y2"}
        if trace["name"]:
            del trace["showlegend"]  # the plane had the legend's entry
    del layout["xaxis"], layout["yaxis"]
    layout["xaxis2"]["domain"] = [0.08, 1]
    layout["yaxis2"]["domain"] = [0, 1]
    layout["annotations"] = []
    return figure | {"data": traces.finished(on_score_axis)}


def _names(value: str | Iterable[str]) -> str | list[str]:
    return value if isinstance(value, str) else list(value)


def plot(
    model: Any,
    X: Any,
    y: Any,
    *,
    theme: str = "light",
    layers: str | Iterable[str] | None = None,
    panels: str | Iterable[str] | None = None,
) -> go.Figure:
    """Draw a fitted classifier or regressor in the app's style: the plane, and the score axis if it has one score.

    `layers` lists the marks by their names in links, and `panels` lists "plane", "score" or both.

    The project's models with one score may have more than two features. The plane then shows the score against the
    widest direction across it, and a `Pipeline` is drawn in the features that its last step sees. Support objects and
    violators are marked only for the training set.
    """
    model = getattr(model, "best_estimator_", model)
    theme = Choice(("light", "dark")).read("theme", theme)
    shown = DEFAULT_LAYERS if layers is None else Subset(LAYERS).read("layers", _names(layers))
    if isinstance(model, Pipeline) and (isinstance(model[-1], ThresholdClassifier) or np.shape(X)[1:] > (2,)):
        if len(model) > 1:
            X = model[:-1].transform(X)
        model = model[-1]
    if isinstance(model, ThresholdClassifier):
        drawn, frame, lacking = adapters.threshold_model(model, X, y)
        shown -= lacking
    else:
        drawn, frame = adapters.other_model(model, X, y)
    available = frozenset(_PANELS if drawn.has_score else ["plane"])
    wanted = available if panels is None else Subset(_PANELS).read("panels", _names(panels))
    if not wanted:
        raise InputError("panels must name 'plane', 'score' or both.")
    if not wanted <= available:
        raise InputError(f"{drawn.name} has no one score, so it has no score axis. Ask for the panel 'plane' alone.")
    figure = _figure(drawn, frame, DrawOptions(shown), wanted, shows_probabilities=isinstance(model, ProportionalOdds))
    figure["data"] = [trace | {"type": "scatter"} for trace in figure["data"]]  # WebGL would cover the lines
    figure["layout"] |= {"height": 520, "template": "none"}
    return go.Figure(themed(json.loads(as_json(figure)), theme))
