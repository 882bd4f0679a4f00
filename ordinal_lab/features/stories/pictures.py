"""The picture of a step: its view of the scene, less what the step leaves out or holds back."""

from dataclasses import replace

import numpy as np

from ordinal_lab.engine.page import Context, View
from ordinal_lab.features.plane import climb, error_summary, lift, losses, tug
from ordinal_lab.features.plane.compared import Compared, comparison, comparison_picture, comparison_with_forces
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.plane.views import draw_options, fit_picture
from ordinal_lab.features.stories import figures, hand
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.story import PANELS
from ordinal_lab.figures import traces
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import numbers
from ordinal_lab.figures.style import MUTED, Figure, Trace
from ordinal_lab.figures.tug import shows_ignored_pushes
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.trained import Trained
from ordinal_lab.models.tug_words import balance_only
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import number

_AXES = {"left": ("x", "x3"), "right": ("x2", "x4")}
# The marks that say that two overlaid models differ.
_DIFFERENCE_ROLES = ("differ-region", "differing")


def with_threshold(context: Context) -> Context:
    """Return the context with a threshold that the model has, since a tug of war needs one."""
    threshold = min(max(context.settings.threshold, 1), len(trained_of(context).thresholds))
    return context.at(context.state.set(Settings, threshold=threshold))


def _objective(headline: str, trained: Trained) -> Verdict:
    """Return a verdict that gives only the objective and the margin's width."""
    fit = trained.fit
    terms = f"{number(fit.squared_norm)} + {number(fit.objective - fit.squared_norm)} = {number(fit.objective)}"
    width = "Pull the handles apart."
    if fit.squared_norm:
        width = f"The margin is {number(2 / fit.squared_norm**0.5)} wide."
    return Verdict("neutral", headline, f"J = a·a + C Σ δ = {terms}. {width}")


def _whole(attempt: Attempt) -> tuple[View, Verdict | None]:
    """Return the whole view, and the verdict for a step that chooses none: one that gives no prediction away."""
    if attempt.step.view.startswith("compare"):
        return _comparison(attempt)
    if attempt.step.is_by_hand:
        view = _by_hand(attempt)
        return view, view.verdict
    return _one_model(attempt)


def _comparison(attempt: Attempt) -> tuple[View, Verdict | None]:
    context = attempt.work
    view = comparison_picture(context) if attempt.step.view == "compare" else comparison_with_forces(context)
    if "violators" not in context.settings.layers and comparison(context).same_rule:
        return view, Verdict("neutral", "TFM and FFM", "both give the same lines.")
    return view, view.verdict


def _by_hand(attempt: Attempt) -> View:
    optimum = trained_of(attempt.scene)
    handles = attempt.work.points.data.features
    yours = hand.placed(optimum, handles)
    frame = Frame.around(optimum.scaling, optimum.data.features)
    options = replace(draw_options(attempt.work), layers=attempt.scene.settings.layers)
    shown_optimum = None if attempt.step.view == "hand" else optimum
    return View(_objective("Your line", yours), figures.by_hand(yours, handles, shown_optimum, frame, options))


def _one_model(attempt: Attempt) -> tuple[View, Verdict | None]:
    context = attempt.work
    step = attempt.step
    layers = context.settings.layers
    trained = trained_of(context)
    if step.view == "dual":
        view = climb.climb_view(context)
        return view, view.verdict
    if step.view == "lift":
        view = lift.lift_view(context)
        return view, view.verdict if context.settings.bumps >= 0 else None
    if step.view == "object loss":
        index = context.selected if context.selected is not None else step.select or 0
        view = losses.loss_view(context, min(index, len(trained.data) - 1))
        return view, view.verdict
    view = tug.tug_view(with_threshold(context)) if step.view in ("tug", "loss") else fit_picture(context)
    if step.view == "tug" and "tug" not in step.controls and (own := tug.current_tug(with_threshold(context))):
        view = replace(view, verdict=balance_only(own))
    crossed = "disorder" in layers and bool((np.diff(trained.thresholds) < 0).any())
    if step.view == "tug" or "violators" in layers or crossed or trained.strategy == "auto" or trained.rule.is_flat:
        return view, view.verdict
    is_ffm = step.scene[Settings].strategy == trained.strategy == "ffm"
    return view, _objective("The optimum" if is_ffm else trained.name, trained)


def _held_back(figure: Figure, side: str) -> Figure:
    """Put a question mark in place of a panel. Its axes stay, so that nothing moves when it is revealed."""
    layout = figure["layout"]
    if side == "right" and "xaxis2" not in layout:
        return figure
    suffix = "" if side == "left" else "2"
    middle = [np.mean(layout[f"xaxis{suffix}"]["range"]), np.mean(layout[f"yaxis{suffix}"]["range"])]
    mark = traces.labels("held-back", np.array([middle]), ["?"], MUTED, scale=5)
    remaining = []
    for trace in figure["data"]:
        if trace.get("xaxis", "x") not in _AXES[side] or trace["meta"]["role"] == traces.LEGEND_KEY:
            remaining.append(dict(trace))
    for trace in remaining:
        if trace["name"]:
            del trace["showlegend"]  # the trace that had this legend entry may be gone
    return figure | {"data": traces.finished(remaining + traces.on_axes([mark], 1 if side == "left" else 2))}


def _tells_verdict(trace: Trace) -> bool:
    """Say whether a trace marks a difference between two models, or pushes that exist only if Theorem 3 fails."""
    return trace["meta"]["role"] in _DIFFERENCE_ROLES or shows_ignored_pushes(trace)


def _chosen_verdict(attempt: Attempt, view: View, usual: Verdict | None) -> Verdict | None:
    """Return the verdict that the step asks for: its own text, the view's, none, or else the `usual` one."""
    wanted = attempt.step.verdict
    if isinstance(wanted, str):
        headline, _, reason = attempt.render(wanted).partition(":")
        return Verdict("neutral", headline, reason.strip())
    if wanted is None:
        return usual
    return view.verdict if wanted else None


def picture(attempt: Attempt) -> View:
    """Return the view of a step, without what it holds back."""
    step = attempt.step
    place = attempt.place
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
    verdict = _chosen_verdict(attempt, view, usual)
    figure = view.figure
    if step.numbered:
        data = attempt.work.points.data
        figure["data"].append(numbers(data, range(len(data))))
    for side in _AXES.keys() & held:
        figure = _held_back(figure, side)
    if "verdict" in held:
        verdict = Verdict("neutral", "The verdict", "what do you expect?")
        figure["data"] = [trace for trace in figure["data"] if not _tells_verdict(trace)]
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
    if "multiplier" in wanted:
        wanted.add("partner")
    tools = [tool for tool in view.tools if tool["name"] in wanted and tool["kind"] != "button"]
    is_explained = attempt.work.selected is not None and not (attempt.is_open or held)
    if step.errors and not held:
        methods = [attempt.work.settings.strategy]
        if step.view.startswith("compare"):
            methods = [attempt.work[Compared].left, attempt.work[Compared].right]
        error_summary.add_errors(attempt.work, view, methods, has_remark=False)
    return replace(
        view,
        verdict=verdict,
        figure=figure,
        offers=(),
        tools=tools,
        hint=view.hint if step.view in ("lift", "dual") and is_explained else "",
        transition_key=f"{step.key} {view.transition_key} {revealed}",
    )
