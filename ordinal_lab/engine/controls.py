"""The controls on the stage, as stage/static/controls.js draws them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ordinal_lab.engine.page import Context
from ordinal_lab.models.explain import VERDICT_NAMES
from ordinal_lab.models.sweep import Sweep, is_swept_unasked, sweep_task
from ordinal_lab.models.trained import Model
from ordinal_lab.state import fields
from ordinal_lab.state.fields import C_STEPS, Choice, Number
from ordinal_lab.state.parts import Part, declared
from ordinal_lab.state.scene import CONTROLS

Control = dict[str, Any]
PLAYED_PER_DECADE = 8


def switch(
    name: str, label: str, value: object, labels: Mapping[Any, str], helps: Mapping[str, str] | None = None
) -> Control:
    options = [{"value": each, "label": text, "help": (helps or {}).get(each)} for each, text in labels.items()]
    return {"name": name, "kind": "switch", "label": label, "value": value, "options": options}


def stage_controls(context: Context, part: Part, *names: str, **overrides: object) -> list[Control]:
    """A choice is a row of buttons and a number a slider, unless presenting hides it."""
    made = []
    for name in names:
        setting, value = declared(type(part))[name], part.value(name)
        assert isinstance(setting.field, Choice | Number)
        if name not in CONTROLS or context.settings.shows(name):
            control = switch(name, setting.label, value, setting.field.options(value), setting.captions)
            kind = "slider" if isinstance(setting.field, Number) else "switch"
            made.append(control | {"kind": kind, "help": setting.help} | overrides)
    return made


def live_C(context: Context, *shown: Model | None) -> list[Control]:
    """The slider for C, to be played too. Once the sweep is there, each step has its verdict and each band a step.

    The current C takes its verdict from the `shown` models if one has it, since a sweep can miss a narrow band.
    """
    if context.is_trial or not context.settings.shows("C"):
        return []
    is_swept = is_swept_unasked(context) and np.count_nonzero(np.bincount(context.points.data.ranks)) > 1
    swept = context.so_far(sweep_task(context, "tfm")) if is_swept else None
    [control] = stage_controls(context, context.settings, "C", played=_played(swept), isAwaited=is_swept and not swept)
    if swept:
        steps = sorted({*C_STEPS, context.settings.C, *_one_in_each_band(swept)})
        verdicts = {C: swept.verdict_at(C) for C in steps}
        for model in shown:
            if model and model.diagnosis:
                verdicts[context.settings.C] = model.diagnosis.verdict
        control["options"] = [
            {"value": C, "label": fields.C.label(C), "tone": verdict, "help": VERDICT_NAMES[verdict]}
            for C, verdict in verdicts.items()
        ]
        control["help"] += f" The track's colour is the verdict. {swept.summary}"
    return [control]


def _one_in_each_band(swept: Sweep) -> list[float]:
    return [swept.value_near(start) for start, _ in swept.bands]


def _played(swept: Sweep | None) -> list[float]:
    """From well below the first turn of the verdict to half a decade above the last."""
    turns = np.log10([turn for turn, _ in swept.bands[1:]] if swept else [])
    low, high = (np.floor(turns[0] - 0.5), turns[-1] + 0.5) if len(turns) else (-2, 2.01)
    values = {float(f"{10**power:.1e}") for power in np.arange(low, high, 1 / PLAYED_PER_DECADE).tolist()}
    values |= set(_one_in_each_band(swept)[1:] if swept else ())
    return sorted(C for C in values if C_STEPS[0] <= C <= C_STEPS[-1])
