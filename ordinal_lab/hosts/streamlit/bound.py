"""Widgets that show a value of the state. `control` makes one from a setting's declaration."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ordinal_lab.engine.page import Context
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.state.fields import Choice, Field, Maybe, Number, Subset, Switch
from ordinal_lab.state.parts import Part, declared

Widget = Callable[..., Any]
Change = Callable[[Any], object]
MOST_SEGMENTS = 4
_STARTING_VALUE = {"segmented_control": "default", "pills": "default", "multiselect": "default", "expander": "expanded"}


@dataclass
class _Shown:
    """The living widget's own `key`, the `value` that it holds, and what Streamlit last `reported` for it."""

    key: str
    value: Any
    change: Change
    reported: Any = None
    is_new: bool = True


def _take(key: str, own_key: str) -> bool:
    """Pass on a widget's new value. Streamlit also calls back for one that was replaced, or whose page was left.

    It is given only keys, because Streamlit holds on to the last session's callbacks after its tab has closed.
    """
    shown: _Shown | None = session.current().widgets.get(key)
    if (
        shown is None
        or shown.key != own_key
        or (new := st.session_state.get(own_key, shown.reported)) == shown.reported
    ):
        return False
    shown.value = shown.reported = new
    shown.change(new)
    return True


def bound(widget: Widget, label: str, key: str, value: Any, change: Change, **options: Any) -> Any:
    """`change` gets the user's new value before the page runs again.

    If the state comes to differ from the widget, a new widget takes its place. Streamlit sends every widget's value
    with each rerun, so one written into a living widget could be overtaken by the old one, as if the user chose that.
    """
    widgets = session.current().widgets
    if key not in widgets or widgets[key].value != value:
        widgets[key] = _Shown(f"{key}--{secrets.token_hex(3)}", value, change)
    shown: _Shown = widgets[key]
    shown.change = change

    if widget.__name__ in ("selectbox", "radio"):
        options["index"] = list(options["options"]).index(value) if value in options["options"] else None
    elif widget.__name__ != "file_uploader":
        options[_STARTING_VALUE.get(widget.__name__, "value")] = value
    made = widget(label, key=shown.key, on_change=partial(_take, key, shown.key), **options)
    if shown.is_new:
        shown.is_new, shown.reported = False, st.session_state.get(shown.key)
    elif _take(key, shown.key):  # its callback was abandoned
        st.rerun()
    return made


def _usual_widget(kind: Field, value: Any) -> tuple[Widget, dict[str, Any]]:
    if isinstance(kind, Switch):
        return st.checkbox, {}
    if isinstance(kind, Number) and not kind.steps:
        return st.number_input, {"min_value": int(kind.low), "max_value": int(kind.high), "step": 1}
    if not isinstance(kind, Number | Choice):
        return st.selectbox, {}
    labels = kind.options(value)
    listed = {"options": list(labels), "format_func": labels.get}
    if isinstance(kind, Subset):
        return st.pills, listed | {"selection_mode": "multi"}
    if isinstance(kind, Number):
        return st.select_slider, listed
    if len(labels) > MOST_SEGMENTS:
        return st.selectbox, listed
    return st.segmented_control, listed


def control(part: Part, name: str, change: Change | None = None, widget: Widget | None = None, **more: Any) -> None:
    """By default it sends the setting's own event. `more` are the widget's options, `label`, `key` or `value`."""
    setting = declared(type(part))[name]
    kind, value = setting.field.kind if isinstance(setting.field, Maybe) else setting.field, part.value(name)
    usual, options = _usual_widget(kind, value)
    widget, options = widget or usual, options if widget is None or "options" in options else {}
    options |= {"required": True, "width": "stretch"} if widget.__name__ == "segmented_control" else {}
    shown = [each for each in options["options"] if each in value] if isinstance(kind, Subset) else value
    options |= {"label": setting.label, "key": name, "value": shown, "help": setting.help} | more
    bound(widget, change=change or sender(name), **options)
    if setting.captions:
        st.caption(setting.captions[value])


def section(context: Context, name: str, title: str) -> DeltaGenerator | None:
    """A folded section, to fill if it is open. The engine knows which are, and so what to compute."""
    is_open = context.is_open(name)
    place: DeltaGenerator = bound(st.expander, title, name, is_open, sender("section", name=name))
    return place if is_open else None
