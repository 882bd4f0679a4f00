"""Draws the controls and menus that a page declares, with Streamlit's widgets."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import streamlit as st

from ordinal_lab.engine.controls import Control
from ordinal_lab.engine.page import Context
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.bound import close_menus, input_widget, key_of, popover, section
from ordinal_lab.hosts.streamlit.component import mount
from ordinal_lab.hosts.streamlit.files import download, file_picker
from ordinal_lab.hosts.streamlit.navigation import page_path
from ordinal_lab.hosts.streamlit.points_editor import points_editor
from ordinal_lab.hosts.streamlit.room import qr_code
from ordinal_lab.hosts.streamlit.stored_work import stored_work
from ordinal_lab.hosts.streamlit.tables import text_table
from ordinal_lab.hosts.streamlit.upload_form import upload_form
from ordinal_lab.text import markdown

Forms = Mapping[str, Callable[[Context], None]]
MENU_WIDTH = 440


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
        label = control["label"]
        if kind == "row":
            self._row(control["controls"])
        elif kind == "form":
            self._form(control)
        elif kind == "note":
            st.caption(markdown(label))
        elif kind == "definitions":
            text_table([{"Word": word, "Meaning": meaning} for word, meaning in control["value"].items()])
        elif kind == "page link":
            st.page_link(page_path(control["name"]), label=label, help=control.get("help"))
        elif kind == "button":
            _button(control)
        elif kind == "file":
            file_picker(label, control["name"], None, then=close_menus)
        elif kind == "download":
            file = session.workspace().page.downloads(self.context)[label]
            download(label, file.content, file.file_name, key=label)
        else:
            input_widget(control)

    def _row(self, controls: list[Control]) -> None:
        """Draw controls side by side. Inputs share the width equally, and buttons take only what they need."""
        if any(control["kind"] in ("button", "download") for control in controls):
            can_wrap = controls[0]["kind"] != "text"
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=can_wrap):
                self.in_column(controls)
            return
        for column, control in zip(st.columns(len(controls), gap="xsmall"), controls, strict=True):
            with column:
                self.draw(control)

    def _form(self, control: Control) -> None:
        name = control["name"]
        if name == "upload":
            upload_form(self.context, control["value"].sources)
        elif name == "link":
            mount("share", "share-buttons", canLink=control["value"])
        elif name == "my work":
            with st.expander("My work"):
                stored_work(self.context)
        else:
            shared: Forms = {"points editor": points_editor, "qr code": qr_code, "stored work": stored_work}
            {**shared, **self.forms}[name](self.context)


def _button(control: Control) -> None:
    def press() -> None:
        session.send(control["name"], value=control["value"], **control["details"])
        if control.get("closesMenu"):
            close_menus()

    style = control.get("style", "secondary")
    is_disabled = control.get("isDisabled", False)
    st.button(control["label"], key_of(control), control.get("help"), press, type=style, disabled=is_disabled)
