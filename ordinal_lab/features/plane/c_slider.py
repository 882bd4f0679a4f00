"""The slider for C, and the sweep over C that colours its track."""

import numpy as np

from ordinal_lab.engine.controls import Control
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.plane.fits import settings_with
from ordinal_lab.features.plane.views import stage_controls
from ordinal_lab.models.explain import VERDICT_NAMES
from ordinal_lab.models.methods import fit_cost, model_settings
from ordinal_lab.models.sweep import Sweep, sweep
from ordinal_lab.models.trained import Model
from ordinal_lab.state import fields
from ordinal_lab.state.fields import C_STEPS

SWEPT_UNASKED = {"linear": 5_000, "kernel": 300}
PLAYED_PER_DECADE = 8


def is_swept_unasked(context: Context) -> bool:
    """Whether the scene is small enough to be trained at every C without the user asking for it."""
    return len(context.points.data) <= SWEPT_UNASKED["linear" if context.settings.kernel == "linear" else "kernel"]


def sweep_task(context: Context, strategy: str, title: str = "") -> Task[Sweep]:
    """Return the task that trains a strategy at every C. Without a `title` it shows no progress bar."""
    points = context.points
    model = settings_with(model_settings(points, context.settings, strategy), C=1.0, solver="auto")
    seconds, memory = fit_cost(points.data, model)
    arguments = points.weighted, points.scaling, model
    return Task(
        sweep,
        arguments,
        title,
        2 * len(C_STEPS) * seconds,
        memory,
        cache_size=8,
        reports=bool(title),
        is_silent=not title,
    )


def C_slider(context: Context, *shown: Model | None) -> list[Control]:
    """Return the slider for C, with its Play button. Once the sweep is ready, each step is coloured by its verdict.

    The current C takes its verdict from the `shown` models if one has it, since a sweep can miss a narrow band.
    """
    if context.is_preview or not context.settings.shows("C"):
        return []
    is_swept = is_swept_unasked(context) and context.points.n_ranks_in_use > 2
    swept = context.partial_result(sweep_task(context, "tfm")) if is_swept else None
    [control] = stage_controls(
        context,
        context.settings,
        "C",
        played=_played(swept) if swept else _USUALLY_PLAYED,
        isAwaited=is_swept and not swept,
    )
    if swept:
        steps = sorted({*C_STEPS, context.settings.C, *_one_in_each_band(swept)})
        verdicts = {C: swept.verdict_at(C) for C in steps}
        for model in shown:
            if model and model.diagnosis:
                verdicts[context.settings.C] = model.diagnosis.verdict
        is_tfm_shown = any(model and model.diagnosis for model in shown)
        owner = "" if is_tfm_shown or not any(shown) else "TFM: "
        control["options"] = [
            {"value": C, "label": fields.C.label(C), "tone": verdict, "help": owner + VERDICT_NAMES[verdict]}
            for C, verdict in verdicts.items()
        ]
        control["help"] += f" The track's colour is the verdict on TFM. {swept.summary}"
    return [control]


def _one_in_each_band(swept: Sweep) -> list[float]:
    return [swept.value_near(start) for start, _ in swept.bands]


def _played(swept: Sweep | None) -> list[float]:
    """Return the values that Play goes through: from well below the verdict's first change to just above its last."""
    turns = np.log10([turn for turn, _ in swept.bands[1:]] if swept else [])
    low, high = (np.floor(turns[0] - 0.5), turns[-1] + 0.5) if len(turns) else (-2, 2.01)
    values = {float(f"{10**power:.1e}") for power in np.arange(low, high, 1 / PLAYED_PER_DECADE).tolist()}
    values |= set(_one_in_each_band(swept)[1:] if swept else ())
    return sorted(C for C in values if C_STEPS[0] <= C <= C_STEPS[-1])


_USUALLY_PLAYED = _played(None)
