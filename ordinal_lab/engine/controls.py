"""The controls on the stage, as stage/static/controls.js draws them."""

from collections.abc import Mapping
from typing import Any

from ordinal_lab.engine.page import Context
from ordinal_lab.state.fields import Choice, Number
from ordinal_lab.state.parts import Part, declared
from ordinal_lab.state.scene import CONTROLS

Control = dict[str, Any]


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
