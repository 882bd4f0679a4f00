"""Widgets that show a value of the state. `control` makes one from a setting's declaration."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ordinal_lab.engine.controls import Control, setting_control
from ordinal_lab.engine.page import Context
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.state.parts import Part

Widget = Callable[..., Any]
Change = Callable[[Any], object]
_POPOVER = "menu-"
_VALUE_ARGUMENT = {"segmented_control": "default", "pills": "default", "multiselect": "default", "expander": "expanded"}


@dataclass
class _WidgetRecord:
    """What is known of a widget on the page."""

    key: str  # its Streamlit key: the caller's key with a random suffix
    value: Any  # the value that it shows
    change: Change
    reported: Any = None  # the value that Streamlit last gave for it
    is_new: bool = True


def _pass_on_change(key: str, streamlit_key: str) -> bool:
    """Call a widget's `change` if the user has given it a new value, and return whether they had.

    Streamlit also calls back for a widget that was replaced, or whose page was left. The arguments are only keys,
    because Streamlit holds on to the last session's callbacks after its tab has closed.
    """
    record: _WidgetRecord | None = session.current().widgets.get(key)
    if record is None or record.key != streamlit_key:
        return False
    new_value = st.session_state.get(streamlit_key, record.reported)
    if new_value == record.reported:
        return False
    record.value = new_value
    record.reported = new_value
    record.change(new_value)
    return True


def bound(widget: Widget, label: str, key: str, value: Any, change: Change, **options: Any) -> Any:
    """Draw a widget that shows `value`. `change` gets the user's new value before the page runs again.

    If the state comes to differ from the widget, a new widget takes its place. Streamlit sends every widget's value
    with each rerun, so one written into a living widget could be overtaken by the old one, as if the user chose that.
    """
    widgets = session.current().widgets
    if key not in widgets or widgets[key].value != value:
        widgets[key] = _WidgetRecord(f"{key}--{secrets.token_hex(3)}", value, change)
    record: _WidgetRecord = widgets[key]
    record.change = change

    if widget.__name__ in ("selectbox", "radio"):
        options["index"] = list(options["options"]).index(value) if value in options["options"] else None
    elif widget.__name__ != "file_uploader":
        options[_VALUE_ARGUMENT.get(widget.__name__, "value")] = value
    made = widget(label, key=record.key, on_change=partial(_pass_on_change, key, record.key), **options)
    if record.is_new:
        record.is_new = False
        record.reported = st.session_state.get(record.key)
    elif _pass_on_change(key, record.key):  # its callback was abandoned
        st.rerun()
    return made


def _widget_of(control: Control) -> tuple[Widget, dict[str, Any]]:
    """Return the widget for a control of this kind, and its arguments."""
    kind = control["kind"]
    if kind == "check":
        return st.checkbox, {}
    if kind == "text":
        return st.text_input, {"max_chars": control["longest"]}
    if kind == "number":
        return st.number_input, {"min_value": int(control["low"]), "max_value": int(control["high"]), "step": 1}
    labels = {option["value"]: option["label"] for option in control["options"]}
    arguments = {"options": list(labels), "format_func": labels.get}
    if kind == "several":
        return st.pills, arguments | {"selection_mode": "multi"}
    if kind == "picks":
        return st.multiselect, {"options": list(labels), "select_all": control.get("hasAll", False), "wrap": True}
    widgets: dict[str, Widget] = {"slider": st.select_slider, "list": st.selectbox, "switch": st.segmented_control}
    return widgets[kind], arguments


def key_of(control: Control) -> str:
    """Return the control's own key, or else one made of its event."""
    return control.get("key") or "-".join([control["name"], *map(str, control["details"].values())]).replace(" ", "-")


def input_widget(control: Control, change: Change | None = None, widget: Widget | None = None, **more: Any) -> None:
    """Draw a control that has a value. By default it sends its own event, and has the usual widget of its kind.

    `more` are arguments of the widget, or another `label`, `key` or `value`.
    """
    usual_widget, arguments = _widget_of(control)
    if widget is not None and not control.get("options"):
        arguments = {}
    widget = widget or usual_widget
    if widget.__name__ == "segmented_control":
        arguments |= {"required": True, "width": "stretch"}
    if control.get("hidesLabel"):
        arguments["label_visibility"] = "collapsed"
    arguments |= {name: control[name] for name in ("placeholder", "width") if name in control}
    arguments |= {"label": control["label"], "key": key_of(control), "value": control["value"]}
    arguments |= {"help": control.get("help"), **more}
    bound(widget, change=change or sender(control["name"], **control["details"]), **arguments)
    for option in control.get("options", ()):
        if option["value"] == control["value"] and option["help"]:
            st.caption(option["help"])


def control(part: Part, name: str, change: Change | None = None, widget: Widget | None = None, **more: Any) -> None:
    """Draw the control of a setting. The other arguments are those of `input_widget`."""
    input_widget(setting_control(part, name), change, widget, **more)


def popover(title: str, name: str, about: str | None = None) -> DeltaGenerator | None:
    """Draw a button that opens a menu. Return the menu to fill if it is open, and otherwise None."""
    menu = st.popover(title, key=f"{_POPOVER}{name}", on_change="rerun", help=about)
    return menu if menu.open else None


def close_menus() -> None:
    """Close every popover, from a widget's callback."""
    for key in list(st.session_state):
        if str(key).startswith(_POPOVER):
            st.session_state[key] = False


def section(context: Context, name: str, title: str) -> DeltaGenerator | None:
    """Draw a folded section, and return it to fill if it is open. The engine computes only for open sections."""
    is_open = context.is_open(name)
    place: DeltaGenerator = bound(st.expander, title, name, is_open, sender("section", name=name))
    return place if is_open else None
