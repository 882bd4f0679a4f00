"""Draws the controls and menus that a page declares, with Streamlit's widgets."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import streamlit as st

from ordinal_lab.engine.controls import Control
from ordinal_lab.engine.page import Context
from ordinal_lab.hosts.qr_code import qr_controls
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.bound import close_menus, input_widget, key_of, popover, section
from ordinal_lab.hosts.streamlit.component import mount
from ordinal_lab.hosts.streamlit.files import download, paste_form, uploader
from ordinal_lab.hosts.streamlit.navigation import page_path
from ordinal_lab.hosts.streamlit.points_editor import points_editor
from ordinal_lab.hosts.streamlit.stored_work import stored_work
from ordinal_lab.hosts.streamlit.tables import heading, text_table
from ordinal_lab.text import markdown

Forms = Mapping[str, Callable[[Context], None]]
MENU_WIDTH = 440
LONGEST_WRAPPED_LINK = 400


@dataclass(frozen=True)
class MenuDrawer:
    """Draws one page's controls. `forms` maps the names of the page's own forms to the functions that draw them."""

    context: Context
    forms: Forms = field(default_factory=dict)

    def on_top(self, controls: Iterable[Control]) -> None:
        """Draw controls in a row, where a menu is a button that opens it."""
        for control in controls:
            if control["kind"] != "menu":
                self.draw(control)
            elif menu := popover(control["label"], control["name"], control.get("help")):
                with menu.container(width=MENU_WIDTH):
                    self.in_column(control["controls"])

    def in_column(self, controls: Iterable[Control]) -> None:
        """Draw controls one under the other, where a menu is a section that may be folded."""
        for control in controls:
            if control["kind"] != "menu":
                self.draw(control)
            elif control["value"] is None:
                self.in_column(control["controls"])
            elif place := section(self.context, control["name"], control["label"]):
                with place:
                    self.in_column(control["controls"])

    def draw(self, control: Control) -> None:
        kind = control["kind"]
        if kind == "row":
            self._row(control["controls"])
        elif kind == "card":
            self._card(control)
        elif kind == "form":
            self._form(control)
        else:
            _SIMPLE_KINDS.get(kind, input_widget)(control)

    def _row(self, controls: list[Control]) -> None:
        """Draw controls side by side. Inputs share the width equally, and buttons take only what they need."""
        if len(controls) == 1 or any(control["kind"] in ("button", "download") for control in controls):
            has_label = "options" in controls[0] or "longest" in controls[0]
            is_tight = controls[0].get("hidesLabel", False)
            alignment: Literal["bottom", "center"] = "bottom" if has_label else "center"
            with st.container(horizontal=True, vertical_alignment=alignment, gap="xsmall", wrap=not is_tight):
                self.in_column(controls)
            return
        for column, control in zip(st.columns(len(controls), gap="xsmall"), controls, strict=True):
            with column:
                self.draw(control)

    def _card(self, control: Control) -> None:
        with st.container(border=True, key=control["name"], horizontal=True):
            if control["picture"]:
                self.draw(control["picture"])
            with st.container(gap="xsmall"):
                self.in_column(control["controls"])

    def _form(self, control: Control) -> None:
        name = control["name"]
        if name == "qr code":
            self.in_column(qr_controls(session.workspace()))
        elif name == "link":
            mount("share", "share-buttons", canLink=control["value"])
        elif name == "my work":
            with st.expander("My work"):
                stored_work(self.context)
        else:
            shared: Forms = {"points editor": points_editor, "stored work": stored_work}
            {**shared, **self.forms}[name](self.context)


def _button(control: Control) -> None:
    def press() -> None:
        session.send(control["name"], value=control["value"], **control["details"])
        if control.get("closesMenu"):
            close_menus()

    style = control.get("style", "secondary")
    is_disabled = control.get("isDisabled", False)
    st.button(control["label"], key_of(control), control.get("help"), press, type=style, disabled=is_disabled)


def _download(control: Control) -> None:
    file = control["download"]
    download(control["label"], file.content, file.file_name, key=control["label"])


def _message(control: Control) -> None:
    box = {"info": st.info, "warning": st.warning, "error": st.error}[control["value"]]
    box(markdown(control["label"]))


def _table(control: Control) -> None:
    text_table([dict(zip(control["head"], cells, strict=True)) for cells in control["rows"]])


def _page_link(control: Control) -> None:
    st.page_link(page_path(control["name"]), label=control["label"], help=control.get("help"))


def _address(control: Control) -> None:
    is_short = len(control["value"]) < LONGEST_WRAPPED_LINK
    st.container(key=control["name"]).code(control["value"], None, wrap_lines=is_short)


_SIMPLE_KINDS: dict[str, Callable[[Control], object]] = {
    "address": _address,
    "button": _button,
    "download": _download,
    "file": uploader,
    "heading": lambda control: heading(control["label"], control["value"]),
    "image": lambda control: st.image(control["value"], width=control["width"]),
    "message": _message,
    "note": lambda control: st.caption(markdown(control["label"])),
    "page link": _page_link,
    "paragraph": lambda control: st.text(control["label"], width="stretch"),
    "paste": paste_form,
    "table": _table,
}
