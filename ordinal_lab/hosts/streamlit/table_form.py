"""The controls for the choices about a table. Each page lays out those that it needs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import streamlit as st

from ordinal_core.data.table.encoding import LEGACY
from ordinal_core.data.table.options import ColumnChoice, Notice
from ordinal_core.errors import counted
from ordinal_lab.features.tables.forms import Form
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.bound import bound, control
from ordinal_lab.hosts.streamlit.files import download
from ordinal_lab.hosts.streamlit.session import send, sender
from ordinal_lab.hosts.streamlit.tables import data_table
from ordinal_lab.state.fields import Choice, Maybe
from ordinal_lab.state.parts import declared
from ordinal_lab.state.upload import Upload
from ordinal_lab.text import csv_bytes, markdown

ENCODINGS = ("utf-8", "utf-16", *LEGACY, "cp1250", "cp1254", "cp1257", "big5", "mac_roman", "cp850", "latin-1")


def show_notices(notices: Iterable[Notice], remedy: Callable[[Notice], object] = lambda _: None) -> None:
    """Show the reader's notices, as warnings if they are ambiguous. `remedy` may put a button beside a warning."""
    for notice in notices:
        if not notice.ambiguous:
            st.caption(markdown(notice.text))
            continue
        text = markdown(notice.text)
        if notice.option in ("decimal", "dates"):
            text += " Choose under Reading options."
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(text)
            remedy(notice)


@dataclass(frozen=True)
class TableForm:
    """The controls of one upload form. `slot` is the name of the event that opens its file."""

    form: Form
    slot: str

    def _send(self, name: str, value: Any) -> None:
        send(f"{self.slot} choice", name=name, value=None if value == "" else value)

    def choice(self, name: str, **options: Any) -> None:
        """Show the control for the upload's setting `name`."""
        control(self.form.upload, name, partial(self._send, name), key=f"{self.slot}-{name}", **options)

    def _optional(self, name: str, labels: dict[Any, str], nothing: str) -> None:
        """Show a menu whose first entry, labelled `nothing`, leaves the choice unset."""
        labels = {"": nothing} | labels
        value = self.form.upload.value(name)
        self.choice(name, widget=st.selectbox, value=value or "", options=list(labels), format_func=labels.get)

    def _several(self, name: str, value: Iterable[str], among: Iterable[str], **options: Any) -> None:
        options = {"widget": st.multiselect, "select_all": False, "wrap": True} | options
        self.choice(name, value=list(value), options=list(among), **options)

    def column(self, role: str, **options: Any) -> None:
        """Show the menu for the column that has this role, such as the label."""
        self.choice(role, options=self.form.table.names, **options)

    def weight(self) -> None:
        upload = self.form.upload
        numeric = [each.name for each in self.form.table.columns if each.kind == "number" and each.name != upload.label]
        self._optional("weight", dict(zip(numeric, numeric, strict=True)), "None: rows count alike")
        self.kind_of_weights()

    def kind_of_weights(self) -> None:
        """Ask whether the weights count cases, if there are weights."""
        form = self.form
        if form.upload.weight:
            found = "counts" if form.prepared and form.prepared.dataset.weights_are_counts else "sampling"
            self.choice("weights_are", widget=st.radio, value=form.upload.weights_are or found, horizontal=True)

    def fill(self) -> None:
        """Show whether gaps in the features are filled in, whether by default or by the user's choice."""
        selection = self.form.prepared.selection if self.form.prepared else self.form.upload
        self.choice("fill", value=bool(selection.fill))

    def features(self, **options: Any) -> None:
        self._several("features", self.form.features, self.form.candidates, select_all=True, **options)

    def axes(self) -> None:
        """Show the menus for the plane's one or two columns. Picking the other axis's column swaps them."""
        axes = [*self.form.upload.axes, "", ""][:2]
        candidates = self.form.candidates

        def change(place: int, name: str) -> None:
            chosen = list(axes)
            if name == axes[1 - place]:
                chosen[1 - place] = axes[place]
            chosen[place] = name
            self._send("axes", [column for column in chosen if column])

        for place, (label, options) in enumerate((("Feature across", candidates), ("Feature up", [*candidates, ""]))):
            menu = {"options": options, "format_func": lambda name: name or "(none)"}
            bound(st.selectbox, label, f"axis-{place}", axes[place], partial(change, place), **menu)

    def ranks(self, needs_order: bool = True) -> None:
        """Show the controls for the label's bins, the order of its ranks and its missing answers."""
        form = self.form
        if form.table[form.upload.label or ""].kind == "number":
            bins = {count: f"{count} equally full bins" for count in range(2, 11)}
            self._optional("bins", bins, "No: each value is a rank")
        if form.ranks:
            self._order(needs_order)
        if form.answers:
            self._several("missing", form.missing, form.answers, placeholder="None")
        if form.refusal:
            messages.refusal(form.refusal)

    def _order(self, needs_order: bool) -> None:
        order = self.form.order
        ranks = self.form.ranks
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = {} if needs_order else {"label": "Their order, if they have one"}
            self._several("ranks", order, ranks, placeholder="Pick the lowest rank first", **label)
            if len(order) == len(ranks) > 1:
                reverse = sender(f"{self.slot} choice", name="ranks", value=order[::-1])
                st.button("Reverse", help="Make the lowest rank the highest", on_click=reverse)
        if needs_order and len(ranks) > 1 and len(order) < len(ranks):
            start = "The order of these ranks is not known." if self.form.upload.ranks is None else "Go on."
            left = len(ranks) - len(order)
            st.info(f"{start} Pick them above from lowest to highest ({left} to go), or mark some as missing.")

    def reading_options(self) -> None:
        table = self.form.table
        if len(table.sheets) > 1:
            self.choice("sheet", value=table.sheet, options=table.sheets)
        with st.expander("Reading options", key=f"{self.slot}-reading"):
            names = ["decimal", "dates"]
            if not table.sheets:
                names.append("separator")
            for name in names:
                kind = declared(Upload)[name].field
                assert isinstance(kind, Maybe)
                assert isinstance(kind.kind, Choice)
                self._optional(name, kind.kind.options(), "automatic")
            self.choice("header", placeholder="automatic")
            if not table.sheets:
                self._optional("encoding", dict(zip(ENCODINGS, ENCODINGS, strict=True)), "automatic")

    def _remedy(self, notice: Notice) -> None:
        """Show a button that fixes what the notice warns of, if there is such a fix."""
        form = self.form
        event = f"{self.slot} choice"
        key = f"{self.slot}-remedy-{notice.text}"
        unused = [each for each in form.columns if each.note and f"({each.note})" in notice.text]
        if notice.codes:
            column = next(each for each in form.columns if each.name == notice.column)
            codes = {"missing": [*(form.missing if column.role == "label" else column.missing), *notice.codes]}
            st.button("Count as missing", key, on_click=sender(event, name="column", column=column.name, value=codes))
        elif notice.option == "features" and unused:
            # A column that is given a kind becomes a feature, and the others keep their defaults and warnings.
            choices = {each.name: each for each in form.upload.columns}
            for each in unused:
                choices[each.name] = replace(choices.get(each.name, ColumnChoice(each.name)), kind=each.kind)
            st.button("Use them too", key, on_click=sender(event, name="columns", value=list(choices.values())))
        elif notice.option == "fill" and not form.upload.fill:
            st.button("Fill in the gaps", key, on_click=sender(event, name="fill", value=True))

    def report(self) -> None:
        """Show the notices, and which rows are used and which are left out."""
        prepared = self.form.prepared
        if prepared is None:
            return
        rows = prepared.rows
        show_notices(prepared.notices, self._remedy)
        if not rows.n_dropped:
            st.caption(f"All {len(prepared.dataset):,} rows are used.")
            return
        if rows.n_dropped > 0.2 * len(rows.table):
            warning = f"Many rows are left out: {rows.commonest_reasons()}."
            if rows.has_unusable_features:
                warning += " Leaving a feature out, or filling it in, brings back the rows that lack only that."
            st.warning(markdown(warning))
        with st.expander(f"{len(prepared.dataset):,} rows are used; {counted(rows.n_dropped, 'row')} cannot be"):
            lines, reasons = zip(*islice(rows.dropped(), 2_000), strict=True)
            data_table([("line", list(lines)), ("reason", list(reasons))])
            download(
                "Download the whole list", lambda: csv_bytes(("line", "reason"), rows.dropped()), "dropped-rows.csv"
            )
