"""The controls for the choices about a table. Each page picks those that it needs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ordinal_core.data.table.encoding import LEGACY
from ordinal_core.data.table.options import ColumnChoice, Notice
from ordinal_core.errors import counted
from ordinal_lab.engine import controls
from ordinal_lab.engine.controls import Control, Download
from ordinal_lab.engine.page import Context
from ordinal_lab.features.tables.forms import Form
from ordinal_lab.features.tables.purpose import Purpose
from ordinal_lab.text import csv_bytes

ENCODINGS = ("utf-8", "utf-16", *LEGACY, "cp1250", "cp1254", "cp1257", "big5", "mac_roman", "cp850", "latin-1")
MAX_DROPPED_SHOWN = 500


def _named_as_they_are(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}


def notice_control(notice: Notice) -> Control:
    """Return one of the reader's notices, as a warning if it is ambiguous."""
    if not notice.ambiguous:
        return controls.note(notice.text)
    way_out = " Choose under Reading options." if notice.option in ("decimal", "dates") else ""
    return controls.message(notice.text + way_out, "warning")


@dataclass(frozen=True)
class FormControls:
    """The controls of one upload form. `slot` is the name of the event that opens its file."""

    context: Context
    form: Form
    slot: str

    def _sending(self, name: str, control: Control) -> Control:
        """Have the control change the choice `name`."""
        return control | {"name": f"{self.slot} choice", "details": {"name": name}, "key": f"{self.slot}-{name}"}

    def choice(self, name: str) -> Control:
        """Return the usual control for the upload's setting `name`."""
        return self._sending(name, controls.setting_control(self.form.upload, name))

    def _list(self, name: str, value: object, labels: Mapping[Any, str]) -> Control:
        usual = self.choice(name)
        return self._sending(name, controls.drop_down(name, usual["label"], value, labels) | {"help": usual["help"]})

    def _optional(self, name: str, labels: Mapping[Any, str], nothing: str) -> Control:
        """Return a list whose first entry, labelled `nothing`, leaves the choice unset."""
        return self._list(name, self.form.upload.value(name) or "", {"": nothing, **labels})

    def _picks(self, name: str, chosen: Iterable[str], among: Iterable[str], placeholder: str) -> Control:
        """Return a list from which the user picks several entries, one after another."""
        return self._list(name, list(chosen), _named_as_they_are(among)) | {"kind": "picks", "placeholder": placeholder}

    def _section(self, name: str, title: str, contents: list[Control]) -> Control:
        return controls.menu(f"{self.slot}-{name}", title, contents, self.context.is_open(f"{self.slot}-{name}"))

    def column(self, role: str) -> Control:
        """Return the list for the column that has this role, such as the label."""
        return self._list(role, self.form.upload.value(role), _named_as_they_are(self.form.table.names))

    def weight(self) -> list[Control]:
        label = self.form.upload.label
        numeric = [each.name for each in self.form.table.columns if each.kind == "number" and each.name != label]
        return [
            self._optional("weight", _named_as_they_are(numeric), "None: rows count alike"),
            *self.kind_of_weights(),
        ]

    def kind_of_weights(self) -> list[Control]:
        """Ask whether the weights count cases, if there are weights."""
        form = self.form
        if not form.upload.weight:
            return []
        found = "counts" if form.prepared and form.prepared.dataset.weights_are_counts else "sampling"
        return [self.choice("weights_are") | {"kind": "list", "value": form.upload.weights_are or found}]

    def fill(self) -> Control:
        """Show whether gaps in the features are filled in, whether by default or by the user's choice."""
        selection = self.form.prepared.selection if self.form.prepared else self.form.upload
        return self.choice("fill") | {"value": bool(selection.fill)}

    def features(self) -> Control:
        form = self.form
        picks = self._picks("features", form.features, form.candidates, "None") | {"hidesLabel": True, "hasAll": True}
        title = f"Features: {len(form.features):,} of {counted(len(form.candidates), 'column')}"
        return self._section("feature-list", title, [picks])

    def axes(self) -> list[Control]:
        """Return the lists for the plane's one or two columns."""
        across, up = [*self.form.upload.axes, "", ""][:2]
        candidates = _named_as_they_are(self.form.candidates)
        return [
            self._sending("across", controls.drop_down("", "Feature across", across, candidates)),
            self._sending("up", controls.drop_down("", "Feature up", up, candidates | {"": "(none)"})),
        ]

    def ranks(self, needs_order: bool = True) -> list[Control]:
        """Return the controls for the label's bins, the order of its ranks and its missing answers."""
        form = self.form
        shown = []
        if form.table[form.upload.label or ""].kind == "number":
            bins = {count: f"{count} equally full bins" for count in range(2, 11)}
            shown.append(self._optional("bins", bins, "No: each value is a rank"))
        if form.ranks:
            shown += self._order(needs_order)
        if form.answers:
            shown.append(self._picks("missing", form.missing, form.answers, "None"))
        if form.refusal:
            shown.append(controls.message(form.refusal, "error"))
        return shown

    def _order(self, needs_order: bool) -> list[Control]:
        order = self.form.order
        ranks = self.form.ranks
        picks = self._picks("ranks", order, ranks, "Pick the lowest rank first")
        if not needs_order:
            picks["label"] = "Their order, if they have one"
        if len(order) == len(ranks) > 1:
            reverse = self._sending("ranks", controls.button("", "Reverse", order[::-1]))
            reverse |= {"key": f"{self.slot}-reverse", "help": "Make the lowest rank the highest"}
            return [controls.row(picks, reverse)]
        shown = [controls.row(picks)]
        if needs_order and len(ranks) > 1:
            start = "The order of these ranks is not known." if self.form.upload.ranks is None else "Go on."
            advice = (
                f"Pick them above from lowest to highest ({len(ranks) - len(order)} to go), or mark some as missing."
            )
            shown.append(controls.message(f"{start} {advice}", "info"))
        return shown

    def reading_options(self) -> list[Control]:
        table = self.form.table
        options = []
        for name in ("decimal", "dates") if table.sheets else ("decimal", "dates", "separator"):
            labels = {each["value"]: each["label"] for each in self.choice(name)["options"]}
            options.append(self._optional(name, labels, "automatic"))
        options.append(self.choice("header") | {"placeholder": "automatic"})
        if not table.sheets:
            options.append(self._optional("encoding", _named_as_they_are(ENCODINGS), "automatic"))
        shown = [self._section("reading", "Reading options", options)]
        if len(table.sheets) > 1:
            shown.insert(0, self._list("sheet", table.sheet, _named_as_they_are(table.sheets)))
        return shown

    def _remedy(self, notice: Notice) -> Control | None:
        """Return a button that fixes what the notice warns of, if there is such a fix."""
        form = self.form
        event = f"{self.slot} choice"
        unused = [each for each in form.columns if each.note and f"({each.note})" in notice.text]
        if notice.codes:
            column = next(each for each in form.columns if each.name == notice.column)
            codes = {"missing": [*(form.missing if column.role == "label" else column.missing), *notice.codes]}
            return controls.button(event, "Count as missing", codes, name="column", column=column.name)
        if notice.option == "features" and unused:
            # A column that is given a kind becomes a feature, and the others keep their defaults and warnings.
            choices = {each.name: each for each in form.upload.columns}
            for each in unused:
                choices[each.name] = replace(choices.get(each.name, ColumnChoice(each.name)), kind=each.kind)
            return controls.button(event, "Use them too", list(choices.values()), name="columns")
        if notice.option == "fill" and not form.upload.fill:
            return controls.button(event, "Fill in the gaps", True, name="fill")
        return None

    def report(self) -> list[Control]:
        """Return the notices, and say which rows are used and which are left out."""
        prepared = self.form.prepared
        if prepared is None:
            return []
        shown = []
        for notice in prepared.notices:
            if notice.ambiguous and (remedy := self._remedy(notice)):
                shown.append(
                    controls.row(notice_control(notice), remedy | {"key": f"{self.slot}-remedy-{notice.text}"})
                )
            else:
                shown.append(notice_control(notice))
        rows = prepared.rows
        if not rows.n_dropped:
            return [*shown, controls.note(f"All {len(prepared.dataset):,} rows are used.")]
        if rows.n_dropped > 0.2 * len(rows.table):
            warning = f"Many rows are left out: {rows.commonest_reasons()}."
            if rows.has_unusable_features:
                warning += " Leaving a feature out, or filling it in, brings back the rows that lack only that."
            shown.append(controls.message(warning, "warning"))
        title = f"{len(prepared.dataset):,} rows are used; {counted(rows.n_dropped, 'row')} cannot be"
        section = self._section("dropped", title, [])
        if section["value"]:
            first = [{"line": str(line), "reason": why} for line, why in islice(rows.dropped(), MAX_DROPPED_SHOWN)]
            whole = Download("dropped-rows.csv", lambda: csv_bytes(("line", "reason"), rows.dropped()))
            section["controls"] = [
                controls.text_table(first),
                controls.download_button("Download the whole list", whole),
            ]
        return [*shown, section]

    def for_plane(self, purpose: Purpose) -> list[Control]:
        """Return all the controls of a table that gives a plane its points."""
        if purpose.queries:
            query = self.column("query_column") | {"placeholder": "Choose one"}
            shown = [query, self.column("label") | {"label": "Grade column"}, self.features()]
        else:
            shown = [self.column("label"), *self.axes()]
        shown += [*self.ranks(purpose.needs_order), self.choice("standardize")]
        if not purpose.queries:
            shown += [self.choice("balanced"), *self.weight()]
        return [*shown, *self.report(), *self.reading_options()]
