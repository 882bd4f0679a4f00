"""The picture of a step: its view of the scene, less what the step leaves out or holds back."""

from dataclasses import replace

import numpy as np

from ordinal_lab.engine.page import Context, View
from ordinal_lab.features.plane import tug
from ordinal_lab.features.plane.compared import Compared, comparison, comparison_picture, comparison_with_forces
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.plane.views import fit_picture, look_of
from ordinal_lab.features.stories import figures, hand
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.story import PANELS
from ordinal_lab.figures import traces
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import numbers
from ordinal_lab.figures.style import MUTED, Figure
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.trained import Trained
from ordinal_lab.models.tug_words import balance_only
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import number

_AXES = {"left": ("x", "x3"), "right": ("x2", "x4")}
# The marks that say that two overlaid models differ.
_DIFFERENCE_ROLES = ("differ-region", "differing")


def with_threshold(context: Context) -> Context:
    """For a tug of war, which must have one."""
    threshold = min(max(context.settings.threshold, 1), len(trained_of(context).thresholds))
    return context.at(context.state.set(Settings, threshold=threshold))


def _objective(headline: str, trained: Trained) -> Verdict:
    fit = trained.fit
    terms = f"{number(fit.squared_norm)} + {number(fit.objective - fit.squared_norm)} = {number(fit.objective)}"
    width = (
        f"The margin is {number(2 / fit.squared_norm**0.5)} wide." if fit.squared_norm else "Pull the handles apart."
    )
    return Verdict("neutral", headline, f"J = a·a + C Σ δ = {terms}. {width}")


def _whole(attempt: Attempt) -> tuple[View, Verdict | None]:
    """The view, and the verdict of a step that does not say which it wants: one that gives no prediction away."""
    context, step, layers = attempt.work, attempt.step, attempt.work.settings.layers
    if step.view.startswith("compare"):
        view = (comparison_picture if step.view == "compare" else comparison_with_forces)(context)
        is_same = "violators" not in layers and comparison(context).same_rule
        return view, Verdict("neutral", "TFM and FFM", "both give the same lines.") if is_same else view.verdict
    if step.is_by_hand:
        optimum, handles = trained_of(attempt.scene), context.points.data.features
        yours, frame = hand.placed(optimum, handles), Frame.around(optimum.scaling, optimum.data.features)
        look = replace(look_of(context), layers=attempt.scene.settings.layers)
        view = View(
            _objective("Your line", yours),
            figures.by_hand(yours, handles, None if step.view == "hand" else optimum, frame, look),
        )
        return view, view.verdict
    trained = trained_of(context)
    view = tug.tug_view(with_threshold(context)) if step.view in ("tug", "loss") else fit_picture(context)
    if step.view == "tug" and "tug" not in step.controls and (own := tug.one_tug(with_threshold(context))):
        view = replace(view, verdict=balance_only(own))
    crossed = "disorder" in layers and bool((np.diff(trained.thresholds) < 0).any())
    if step.view == "tug" or "violators" in layers or crossed or trained.strategy == "auto" or trained.rule.is_flat:
        return view, view.verdict
    return view, _objective(
        "The optimum" if step.scene[Settings].strategy == trained.strategy == "ffm" else trained.name, trained
    )


def _held_back(figure: Figure, side: str) -> Figure:
    """The panel's axes stay, so that nothing moves when it is revealed."""
    own, number = _AXES[side], 1 if side == "left" else 2
    if side == "right" and "xaxis2" not in figure["layout"]:
        return figure
    across, up = (figure["layout"][f"{letter}axis{own[0][1:]}"]["range"] for letter in "xy")
    mark = traces.labels("held-back", np.array([[np.mean(across), np.mean(up)]]), ["?"], MUTED, scale=5)
    kept = [trace for trace in figure["data"] if trace.get("xaxis", "x") not in own]
    kept = [{key: value for key, value in trace.items() if key != "showlegend" or not trace["name"]} for trace in kept]
    return figure | {"data": traces.finished(kept + traces.on_axes([mark], number))}


def _without_verdict_marks(figure: Figure) -> Figure:
    """Leave out the marks of a difference, and the legend entry that is there only if Theorem 3 fails."""
    kept = [trace for trace in figure["data"] if trace["meta"]["role"] not in _DIFFERENCE_ROLES]
    kept = [trace | {"showlegend": False} if trace["meta"]["role"] == "ignored-forces" else trace for trace in kept]
    return figure | {"data": kept}


def picture(attempt: Attempt) -> View:
    step, place = attempt.step, attempt.place
    held = set(step.hold if attempt.is_open or attempt.holds_back else ())
    if held & _AXES.keys() and step.view.startswith("compare"):
        # Overlaid models have no panel of their own to hold back.
        attempt = attempt.at(attempt.work.state.set(Compared, view="side"))
        if step.verdict is not False:
            held.add("verdict")  # a comparison's verdict tells of both panels
    if "verdict" in held:  # the alarm marks would give it away
        calm = attempt.work.settings.layers - {"disorder", "violators"}
        attempt = attempt.at(attempt.work.state.set(Settings, layers=calm))
    view, usual = _whole(attempt)
    verdict = view.verdict if step.verdict is True else usual if step.verdict is None else None
    if isinstance(step.verdict, str):
        headline, _, reason = attempt.render(step.verdict).partition(":")
        verdict = Verdict("neutral", headline, reason.strip())
    figure = view.figure
    if step.numbered:
        data = attempt.work.points.data
        figure["data"].append(numbers(data, range(len(data))) | {"showlegend": False})
    for side in _AXES.keys() & held:
        figure = _held_back(figure, side)
    if "verdict" in held:
        verdict = Verdict("neutral", "The verdict", "what do you expect?")
        figure = _without_verdict_marks(figure)
    if attempt.is_open or held:
        # The text that appears on pointing has the numbers, and a saved figure's name and caption have the verdict.
        view = replace(view, name="", caption="")
        figure["data"] = [trace | {"hoverinfo": "skip"} for trace in figure["data"]]
    if attempt.is_open and not attempt.quiz.question.options:
        figure["data"] = [trace for trace in figure["data"] if trace["meta"]["role"] != "values"]
    meta = figure["layout"]["meta"]
    meta["only"] = PANELS.index(step.panels) if meta["panels"] else 0
    if "thresholds" in meta:
        meta["thresholds"] |= {"isFixed": "threshold" not in step.controls}
    revealed = attempt.is_open, place.is_revealed, attempt.is_showing_solution
    wanted = {"pull", *step.controls}
    tools = [tool for tool in view.tools if tool["name"] in wanted and tool["kind"] != "button"]
    return replace(
        view,
        verdict=verdict,
        figure=figure,
        offers=(),
        tools=tools,
        hint="",
        transition_key=f"{step.key} {view.transition_key} {revealed}",
    )
