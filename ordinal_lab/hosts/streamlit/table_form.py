"""The controls for the choices about a table. Each page lays out those that it needs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import streamlit as st

from ordinal_core.data.table.encoding import LEGACY
from ordinal_core.data.table.options import Notice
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

ENCODINGS = ("utf-8", "utf-16", *LEGACY, "cp1250", "cp1254", "cp1257", "cp850", "latin-1")


def show_notices(notices: Iterable[Notice], remedy: Callable[[Notice], object] = lambda _: None) -> None:
    """`remedy` may put a button beside a warning."""
    for notice in notices:
        if not notice.ambiguous:
            st.caption(markdown(notice.text))
            continue
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(
                markdown(notice.text) + " Choose under Reading options." * (notice.option in ("decimal", "dates"))
            )
            remedy(notice)


@dataclass(frozen=True)
class TableForm:
    """`slot` is the event that opens the file."""

    form: Form
    slot: str

    def _send(self, name: str, value: Any) -> None:
        send(f"{self.slot} choice", name=name, value=None if value == "" else value)

    def choice(self, name: str, **options: Any) -> None:
        control(self.form.upload, name, partial(self._send, name), key=f"{self.slot}-{name}", **options)

    def _optional(self, name: str, labels: dict[Any, str], nothing: str) -> None:
        labels, value = {"": nothing} | labels, self.form.upload.value(name)
        self.choice(name, widget=st.selectbox, value=value or "", options=list(labels), format_func=labels.get)

    def _several(self, name: str, value: Iterable[str], among: Iterable[str], **options: Any) -> None:
        options = {"widget": st.multiselect, "select_all": False, "wrap": True} | options
        self.choice(name, value=list(value), options=list(among), **options)

    def column(self, role: str, **options: Any) -> None:
        self.choice(role, options=self.form.table.names, **options)

    def weight(self) -> None:
        upload = self.form.upload
        numeric = [each.name for each in self.form.table.columns if each.kind == "number" and each.name != upload.label]
        self._optional("weight", dict(zip(numeric, numeric, strict=True)), "None: rows count alike")

    def features(self, **options: Any) -> None:
        self._several("features", self.form.features, self.form.candidates, select_all=True, **options)

    def axes(self) -> None:
        """The one or two columns for the plane. Picking the other axis's column swaps them."""
        axes, others = [*self.form.upload.axes, "", ""][:2], self.form.candidates

        def change(place: int, name: str) -> None:
            chosen = [name, axes[0] if name == axes[1] else axes[1]]
            if place:
                chosen = [axes[1] if name == axes[0] else axes[0], name]
            self._send("axes", list(filter(None, chosen)))

        for place, (label, options) in enumerate((("Feature across", others), ("Feature up", [*others, ""]))):
            listed = {"options": options, "format_func": lambda name: name or "(none)"}
            bound(st.selectbox, label, f"axis-{place}", axes[place], partial(change, place), **listed)

    def ranks(self, needs_order: bool = True) -> None:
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
        order, ranks = self.form.order, self.form.ranks
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = {} if needs_order else {"label": "Their order, if they have one"}
            self._several("ranks", order, ranks, placeholder="Pick the lowest rank first", **label)
            if len(order) == len(ranks) > 1:
                reverse = sender(f"{self.slot} choice", name="ranks", value=order[::-1])
                st.button("Reverse", help="Make the lowest rank the highest", on_click=reverse)
        if needs_order and len(order) < len(ranks) > 1:
            start = "The order of these ranks is not known." if self.form.upload.ranks is None else "Go on."
            left = len(ranks) - len(order)
            st.info(f"{start} Pick them above from lowest to highest ({left} to go), or mark some as missing.")

    def reading_options(self) -> None:
        table = self.form.table
        if len(table.sheets) > 1:
            self.choice("sheet", value=table.sheet, options=table.sheets)
        with st.expander("Reading options", key=f"{self.slot}-reading"):
            for name in ("decimal", "dates", *["separator"] * (not table.sheets)):
                kind = declared(Upload)[name].field
                assert isinstance(kind, Maybe)
                assert isinstance(kind.kind, Choice)
                self._optional(name, kind.kind.options(), "automatic")
            self.choice("header", placeholder="automatic")
            if not table.sheets:
                self._optional("encoding", dict(zip(ENCODINGS, ENCODINGS, strict=True)), "automatic")

    def _remedy(self, notice: Notice) -> None:
        form, event, key = self.form, f"{self.slot} choice", f"{self.slot}-remedy-{notice.text}"
        unused = [each.name for each in form.columns if each.note and f"({each.note})" in notice.text]
        if notice.codes:
            own = next(each for each in form.columns if each.name == notice.column)
            codes = {"missing": [*(form.missing if own.role == "label" else own.missing), *notice.codes]}
            st.button("Count as missing", key, on_click=sender(event, name="column", column=own.name, value=codes))
        elif notice.option == "features" and unused:
            st.button("Use them too", key, on_click=sender(event, name="features", value=[*form.features, *unused]))
        elif notice.option == "fill" and not form.upload.fill:
            st.button("Fill in the gaps", key, on_click=sender(event, name="fill", value=True))

    def report(self) -> None:
        prepared = self.form.prepared
        if prepared is None:
            return
        rows = prepared.rows
        show_notices(prepared.notices, self._remedy)
        if not rows.n_dropped:
            st.caption(f"All {len(prepared.dataset):,} rows are used.")
            return
        if rows.n_dropped > 0.2 * len(rows.table):
            advice = " Leaving a feature out, or filling it in, brings back the rows that lack only that."
            st.warning(markdown(f"Many rows are left out: {rows.commonest_reasons()}.{advice * rows.lack_features}"))
        with st.expander(f"{len(prepared.dataset):,} rows are used; {counted(rows.n_dropped, 'row')} cannot be"):
            lines, reasons = zip(*islice(rows.dropped(), 2_000), strict=True)
            data_table([("line", list(lines)), ("reason", list(reasons))])
            download(
                "Download the whole list", lambda: csv_bytes(("line", "reason"), rows.dropped()), "dropped-rows.csv"
            )
