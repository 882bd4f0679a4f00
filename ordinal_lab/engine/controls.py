"""Controls and menus as plain data. Streamlit draws them with its widgets, and the stage with its own.

A control is a dict with a `kind`. Using it sends the event `name`, with the new `value` and any further `details`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from ordinal_lab.state.fields import Choice, Maybe, Number, Subset, Switch
from ordinal_lab.state.parts import Part, declared

Control = dict[str, Any]
# A choice with more options than this is a drop-down list instead of a row of buttons.
MAX_BUTTONS = 4


def _control(kind: str, name: str, label: str, value: object, details: Mapping[str, object]) -> Control:
    return {"kind": kind, "name": name, "label": label, "value": value, "details": dict(details)}


def switch(
    name: str, label: str, value: object, labels: Mapping[Any, str], helps: Mapping[str, str] | None = None
) -> Control:
    """Return a row of buttons, one for each key of `labels`."""
    options = [{"value": each, "label": text, "help": (helps or {}).get(each)} for each, text in labels.items()]
    return _control("switch", name, label, value, {}) | {"options": options}


def drop_down(name: str, label: str, value: object, labels: Mapping[Any, str]) -> Control:
    return switch(name, label, value, labels) | {"kind": "list"}


def checkbox(event: str, label: str, value: bool, /, **details: object) -> Control:
    return _control("check", event, label, value, details)


def text_box(event: str, label: str, value: str, longest: int, /, **details: object) -> Control:
    return _control("text", event, label, value, details) | {"longest": max(longest, len(value))}


def button(event: str, label: str, value: object = None, /, **details: object) -> Control:
    return _control("button", event, label, value, details)


def player(event: str, label: str, step: int, last: int) -> Control:
    """Return the buttons and the slider that go through the steps from 0 to `last`."""
    return _control("player", event, label, step, {}) | {"last": last}


def file_opener(event: str, label: str) -> Control:
    return _control("file", event, label, None, {})


def download_button(label: str) -> Control:
    """Return the button for the page's download with this label."""
    return _control("download", label, label, None, {})


def page_link(route: str, label: str) -> Control:
    return _control("page link", route, label, None, {})


def note(text: str) -> Control:
    return _control("note", "", text, None, {})


def definitions(meanings: Mapping[str, str]) -> Control:
    return _control("definitions", "", "", dict(meanings), {})


def row(*controls: Control) -> Control:
    """Return controls that stand side by side."""
    return _control("row", "", "", None, {}) | {"controls": list(controls)}


def form(name: str, depends_on: object = None) -> Control:
    """Return the place of something that each host draws in its own way, or leaves out if it does not have it.

    The host draws it again whenever `depends_on` changes.
    """
    return _control("form", name, "", depends_on, {})


def menu(name: str, title: str, controls: Sequence[Control], is_open: bool | None = None) -> Control:
    """Return a titled group of controls. In the sidebar it can be folded, unless `is_open` is None."""
    return _control("menu", name, title, is_open, {}) | {"controls": list(controls)}


def without_folded(controls: Sequence[Control]) -> list[Control]:
    """Return the controls with the folded menus among them emptied."""
    return [each | {"controls": []} if each["kind"] == "menu" and each["value"] is False else each for each in controls]


def setting_control(part: Part, name: str) -> Control:
    """Return the usual control for a setting, from its declaration."""
    setting = declared(type(part))[name]
    field = setting.field.kind if isinstance(setting.field, Maybe) else setting.field
    value = part.value(name)
    if isinstance(field, Switch):
        control = checkbox(name, setting.label, value)
    elif isinstance(field, Subset):
        chosen = [each for each in field.options() if each in value]
        control = switch(name, setting.label, chosen, field.options()) | {"kind": "several"}
    elif isinstance(field, Choice):
        control = switch(name, setting.label, value, field.options(), setting.captions)
        if len(control["options"]) > MAX_BUTTONS:
            control["kind"] = "list"
    elif isinstance(field, Number) and field.steps:
        control = switch(name, setting.label, value, field.options(value)) | {"kind": "slider"}
    elif isinstance(field, Number):
        control = _control("number", name, setting.label, value, {}) | {"low": field.low, "high": field.high}
    else:
        control = drop_down(name, setting.label, value, {})  # its options come from the data
    return control | {"help": setting.help}
