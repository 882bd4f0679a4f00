"""Controls and menus as plain data. Streamlit draws them with its widgets, and the stage with its own.

A control is a dict with a `kind`. Using it sends the event `name`, with the new `value` and any further `details`.
Any control may also have a `help` text, a `key` that tells it from its like, and `hidesLabel`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from ordinal_lab.state.fields import Choice, Maybe, Number, Subset, Switch
from ordinal_lab.state.parts import Part, Setting, declared

Control = dict[str, Any]
# A choice with more options than this is a drop-down list instead of a row of buttons.
MAX_BUTTONS = 4


@dataclass(frozen=True)
class Download:
    """A file that a page offers. Its `content` is made only when the user asks for it."""

    file_name: str
    content: Callable[[], bytes | str] = field(compare=False)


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


def toggles(name: str, label: str, chosen: Iterable[str], labels: Mapping[str, str]) -> Control:
    """Return a row of options, of which any number can be on. Its value lists them in the order of choosing."""
    return switch(name, label, list(chosen), labels) | {"kind": "several"}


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


def paste_box(event: str, label: str) -> Control:
    """Return a box whose text is sent as a file. Its value is that file's name."""
    return _control("paste", event, label, "pasted.txt", {})


def download_button(label: str, download: Download) -> Control:
    return _control("download", label, label, None, {}) | {"download": download}


def page_link(route: str, label: str) -> Control:
    return _control("page link", route, label, None, {})


def paragraph(text: str) -> Control:
    return _control("paragraph", "", text, None, {})


def note(text: str) -> Control:
    """Return a remark in small print."""
    return _control("note", "", text, None, {})


def message(text: str, tone: Literal["info", "warning", "error"]) -> Control:
    """Return a text in a coloured box."""
    return _control("message", "", text, tone, {})


def heading(title: str, about: str = "") -> Control:
    return _control("heading", "", title, about, {})


def text_table(rows: Sequence[Mapping[str, str]]) -> Control:
    """Return a table. Each row maps the columns' names to its cells."""
    head = list(rows[0]) if rows else []
    return _control("table", "", "", None, {}) | {"head": head, "rows": [list(each.values()) for each in rows]}


def link_to_copy(name: str, address: str) -> Control:
    return _control("address", name, "", address, {})


def image(svg: str, description: str, width: int) -> Control:
    return _control("image", "", description, svg, {}) | {"width": width}


def card(name: str, picture: Control | None, *controls: Control) -> Control:
    """Return a framed column of controls, with a picture beside it."""
    return _control("card", name, "", None, {}) | {"picture": picture, "controls": list(controls)}


def row(*controls: Control) -> Control:
    """Return controls that stand side by side."""
    return _control("row", "", "", None, {}) | {"controls": list(controls)}


def form(name: str, depends_on: object = None) -> Control:
    """Return the place of something that each host draws in its own way, or leaves out if it does not have it.

    The host draws it again whenever `depends_on` changes.
    """
    return _control("form", name, "", depends_on, {})


def menu(name: str, title: str, controls: Sequence[Control], is_open: bool | None = None) -> Control:
    """Return a titled group of controls. In a column it can be folded, unless `is_open` is None."""
    return _control("menu", name, title, is_open, {}) | {"controls": list(controls)}


def without_folded(controls: Sequence[Control]) -> list[Control]:
    """Return the controls with the folded menus among them emptied."""
    return [each | {"controls": []} if each["kind"] == "menu" and each["value"] is False else each for each in controls]


def flattened(controls: Iterable[Control]) -> Iterator[Control]:
    """Yield the controls, and all those inside them."""
    for control in controls:
        yield control
        yield from flattened(control.get("controls", ()))


def setting_control(part: Part, name: str) -> Control:
    """Return the usual control for a setting. Its `options` are shared, so replace that list rather than change it."""
    return dict(_usual_control(declared(type(part))[name], part.value(name)))


@lru_cache(512, typed=True)  # the menus are made again after every move, to see whether they have changed
def _usual_control(setting: Setting, value: Any) -> Control:
    name = setting.name
    kind = setting.field.kind if isinstance(setting.field, Maybe) else setting.field
    if isinstance(kind, Switch):
        control = checkbox(name, setting.label, value)
    elif isinstance(kind, Subset):
        chosen = [each for each in kind.options() if each in value]
        control = toggles(name, setting.label, chosen, kind.options())
    elif isinstance(kind, Choice):
        control = switch(name, setting.label, value, kind.options(), setting.captions)
        if len(control["options"]) > MAX_BUTTONS:
            control["kind"] = "list"
    elif isinstance(kind, Number) and kind.steps:
        control = switch(name, setting.label, value, kind.options(value)) | {"kind": "slider"}
    elif isinstance(kind, Number):
        control = _control("number", name, setting.label, value, {}) | {"low": kind.low, "high": kind.high}
    else:
        control = drop_down(name, setting.label, value, {})  # its options come from the data
    return control | {"help": setting.help}
