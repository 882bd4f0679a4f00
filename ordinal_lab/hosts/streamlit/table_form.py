"""Choosing a file, how to read it, and its label and order. The Playground and Your data share one table."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ordinal_core import limits
from ordinal_core.data import label
from ordinal_core.data.defaults import default_label
from ordinal_core.data.selection import Prepared, Selection, prepare, usable_rows
from ordinal_core.data.table.columns import Table
from ordinal_core.data.table.encoding import LEGACY
from ordinal_core.data.table.options import DATE_ORDERS, DECIMALS, SEPARATORS, Notice, ReadOptions
from ordinal_core.data.table.read import read_table
from ordinal_core.errors import InputError, counted, quoted
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.session import kept, remembered
from ordinal_lab.hosts.streamlit.share import download
from ordinal_lab.hosts.streamlit.tables import data_table
from ordinal_lab.text import csv_bytes, markdown


@dataclass
class Upload:
    """A file that could be read, and the choices made about it. A refused file changes only `refusal`."""

    key: str = "table"
    name: str = ""
    content: bytes = b""
    options: ReadOptions = field(default_factory=ReadOptions)
    table: Table | None = None
    selection: Selection = field(default_factory=Selection)
    axes: tuple[str, ...] = ()
    standardize: bool = True
    refusal: str | None = None

    def open(self, name: str, content: bytes, options: ReadOptions | None = None) -> None:
        try:
            table = read_table(content, options)
        except InputError as error:
            self.refusal = f"{quoted(name)} was not opened. {error}"
            return
        if options is None or self.table is None or table.names != self.table.names:
            self.start_choosing(table)
        self.name, self.content, self.options, self.table, self.refusal = (
            name,
            content,
            options or ReadOptions(),
            table,
            None,
        )

    def start_choosing(self, table: Table) -> None:
        self.selection, self.axes = Selection(default_label(table)), ()

    def reread(self, option: str, value: Any) -> None:
        self.open(self.name, self.content, replace(self.options, **{option: value}))

    def choose(self, **changes: Any) -> None:
        self.selection = replace(self.selection, **changes)


def current_upload() -> Upload:
    return kept("upload", Upload)


def file_picker(upload: Upload, kinds: str = "CSV, text, Excel or ARFF") -> None:
    def receive() -> None:
        if file := st.session_state[f"{upload.key}-file"]:
            upload.open(file.name, file.getvalue())

    st.file_uploader(kinds, key=f"{upload.key}-file", on_change=receive)
    if upload.refusal:
        messages.refusal(upload.refusal)


def waiting(upload: Upload) -> str:
    return (
        f"{quoted(upload.name)} is not shown yet, so this is still the previous data. "
        "Scroll down the sidebar to see what it needs."
    )


def reading_options(upload: Upload, table: Table) -> None:
    def option(label: str, name: str, choices: Any, describe: Any = str) -> None:
        bound(
            st.selectbox,
            label,
            f"{upload.key}-{name}",
            getattr(upload.options, name) or "",
            lambda value: upload.reread(name, value or None),
            options=["", *choices],
            format_func=lambda value: describe(value) if value else "automatic",
        )

    if len(table.sheets) > 1:
        bound(
            st.selectbox,
            "Sheet",
            f"{upload.key}-sheet",
            table.sheet,
            partial(upload.reread, "sheet"),
            options=table.sheets,
        )
    with st.expander("Reading options"):
        option("Decimal mark", "decimal", DECIMALS, {"point": "point: 1,234.5", "comma": "comma: 1.234,5"}.get)
        option(
            "Dates", "dates", DATE_ORDERS, {"day-first": "day first: 31/12", "month-first": "month first: 12/31"}.get
        )
        bound(
            st.number_input,
            "Line with the column names (0 for none)",
            f"{upload.key}-header",
            upload.options.header,
            partial(upload.reread, "header"),
            min_value=0,
            max_value=200,
            placeholder="automatic",
            step=1,
        )
        if not table.sheets:
            option("Separator", "separator", SEPARATORS)
            option("Encoding", "encoding", ("utf-8", "utf-16", *LEGACY, "cp1254", "cp1257", "latin-1"))


def label_picker(upload: Upload, table: Table) -> None:
    def change(name: str) -> None:
        old = upload.selection
        features = None if old.features is None else tuple(feature for feature in old.features if feature != name)
        upload.selection = Selection(name, features or None, weight=None if old.weight == name else old.weight)

    bound(st.selectbox, "Label: the rank to predict", "label", upload.selection.label, change, options=table.names)


def ranked_rows(
    upload: Upload, table: Table, features: tuple[str, ...], place: DeltaGenerator | None = None, ordinal: bool = True
) -> Prepared | None:
    """Show the order of ranks for editing, in `place` if given. None means that something is still needed.

    A page that is not `ordinal` does without an order, and its data then says that it has none.
    """
    selection = replace(upload.selection, features=features)
    try:
        unordered = _order_controls(upload, table, selection, place, ordinal)
        if unordered and ordinal:
            return None
        chosen = replace(selection, ranks=unordered or selection.ranks)
        prepared = remembered("prepared", (table, chosen), lambda: prepare(table, chosen))
        return replace(prepared, dataset=replace(prepared.dataset, ordered=False)) if unordered else prepared
    except InputError as error:
        messages.refusal(error)
        return None


def _order_controls(
    upload: Upload, table: Table, selection: Selection, place: DeltaGenerator | None, ordinal: bool
) -> tuple[str, ...]:
    """The answers, if their order is not complete."""
    target = table[selection.label or default_label(table)]
    if target.kind == "number":
        _bin_controls(upload)

    def find() -> label.Answers:
        rows = usable_rows(
            table,
            [table[name] for name in selection.features or ()],
            *(table[name] if name else None for name in (selection.weight, selection.query)),
        )
        return label.find_answers(target, rows.usable, selection.bins)

    answers = remembered("answers", (table, replace(selection, ranks=None, missing=None)), find)
    marked = label.default_missing(answers.names) if selection.missing is None else selection.missing
    missing = [name for name in marked if name in answers.names]
    names = [name for name in answers.names if name not in missing]
    if len(names) > limits.RANKS:
        raise label.TooManyRanksError(target, len(names))
    suggested = names if answers.order else label.suggested_order(target, names)
    order = (suggested or []) if selection.ranks is None else [name for name in selection.ranks if name in names]

    place = place or st.container()
    row = place.container(horizontal=True, vertical_alignment="bottom")
    bound(
        row.multiselect,
        "Order of ranks, lowest first" if ordinal else "Their order, if they have one",
        "order",
        order,
        lambda chosen: upload.choose(ranks=tuple(chosen)),
        options=suggested or names,
        placeholder="Pick the lowest rank first",
        select_all=False,
        wrap=True,
        help="To change the order, clear the box and pick the ranks again from lowest to highest.",
    )
    if len(order) == len(names) > 1:
        row.button(
            "Reverse",
            help="Make the lowest rank the highest",
            on_click=partial(upload.choose, ranks=tuple(order[::-1])),
        )
    elif len(names) > 1 and ordinal:
        start = "The order of these ranks is not known." if not order and not suggested else "Go on."
        left = len(names) - len(order)
        place.info(f"{start} Pick them above from lowest to highest ({left} to go), or mark some as missing.")
    bound(
        st.multiselect,
        "Answers that count as missing",
        "missing",
        missing,
        lambda chosen: upload.choose(missing=tuple(chosen)),
        options=answers.names,
        placeholder="None",
        select_all=False,
        help="Rows with such an answer, like “Don't know”, are left out.",
    )
    return () if len(order) == len(names) or len(names) < 2 else tuple(names)


def _bin_controls(upload: Upload) -> None:
    bins = upload.selection.bins if isinstance(upload.selection.bins, int) else 0
    bound(
        st.selectbox,
        "Cut the label into bins",
        "bins",
        bins,
        lambda count: upload.choose(bins=count or None, ranks=None, missing=None),
        options=[0, *range(2, 11)],
        format_func=lambda count: f"{count} equally full bins" if count else "No: each value is a rank",
    )


def standardize_switch(upload: Upload) -> None:
    bound(
        st.checkbox,
        "Standardise the features",
        "standardize",
        upload.standardize,
        partial(setattr, upload, "standardize"),
        help="Gives every feature the same spread, so that their units do not decide the margin.",
    )


def show_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        if notice.ambiguous:
            st.warning(markdown(notice.text) + ("" if notice.option == "sheet" else " Choose under Reading options."))
        else:
            st.caption(markdown(notice.text))


def reading_report(prepared: Prepared) -> None:
    rows = prepared.rows
    show_notices(prepared.notices)
    if not rows.n_dropped:
        st.caption(f"All {len(prepared.dataset):,} rows are used.")
        return
    if rows.n_dropped > 0.2 * len(rows.table):
        advice = "If that column is a feature, leaving it out brings its rows back."
        st.warning(markdown(f"Many rows are left out, mostly because {rows.commonest_reason()}. {advice}"))
    with st.expander(f"{len(prepared.dataset):,} rows are used; {counted(rows.n_dropped, 'row')} cannot be"):
        lines, reasons = zip(*islice(rows.dropped(), 2_000), strict=True)
        data_table([("line", list(lines)), ("reason", list(reasons))])
        download("Download the whole list", lambda: csv_bytes(("line", "reason"), rows.dropped()), "dropped-rows.csv")
