"""A table file, and everything that the user chose about it. Every page that takes a table uses this one form."""

from dataclasses import dataclass
from typing import Any

import msgspec

from ordinal_core import limits
from ordinal_core.data import documents
from ordinal_core.data.table.options import SEPARATORS, ColumnChoice, ReadOptions
from ordinal_lab.state.fields import Attachment, Choice, Field, Maybe, Number, Several, Switch, Text
from ordinal_lab.state.files import File, Files, MissingFileError
from ordinal_lab.state.parts import Part, setting

_NAME = Maybe(Text())
_NAMES = Maybe(Several(Text(), limits.TABLE_COLUMNS))
_DECIMALS = {"point": "point: 1,234.5", "comma": "comma: 1.234,5"}
_DATES = {"day-first": "day first: 31/12", "month-first": "month first: 12/31"}
READING = ("sheet", "encoding", "separator", "header", "decimal", "dates")
MAX_SET_ASIDE = 30


class Uploaded(Field):
    """The field type of a setting that holds an `Upload`."""

    def read(self, name: str, value: Any) -> "Upload":
        raise TypeError(name)

    def save(self, value: "Upload", files: Files) -> dict[str, Any]:
        return value.save(files)

    def load(self, name: str, saved: Any, files: Files) -> "Upload":
        upload = Upload.load(saved, files)
        if "file" in saved and upload.file is None:
            raise MissingFileError(name)
        return upload


class _ColumnChoices(Field):
    def read(self, name: str, value: Any) -> tuple[ColumnChoice, ...]:
        return msgspec.convert(msgspec.to_builtins(value), tuple[ColumnChoice, ...])

    def save(self, value: tuple[ColumnChoice, ...], files: Files) -> Any:
        return msgspec.to_builtins(value)


@dataclass(frozen=True)
class SetAside:
    """Earlier `choices` about a file, and a digest of the sheet and column names that they were made for."""

    layout: str
    choices: "Upload"


class _SetAsideChoices(Field):
    def read(self, name: str, value: Any) -> tuple[SetAside, ...]:
        raise TypeError(name)

    def save(self, value: tuple[SetAside, ...], files: Files) -> Any:
        return [[each.layout, each.choices.save(files)] for each in value]

    def load(self, name: str, saved: Any, files: Files) -> tuple[SetAside, ...]:
        pairs = documents.convert(saved, list[tuple[str, Any]], "a list of earlier choices")
        documents.check_count(pairs, "earlier choices", MAX_SET_ASIDE)
        return tuple(SetAside(layout, Upload.load(choices, files)) for layout, choices in pairs)


@dataclass(frozen=True)
class Upload(Part):
    """A table file with the user's choices about it. A choice that is None is made automatically.

    `axes` are the columns of a plane, and `test` is a second file to test on.
    `ranks` and `missing` describe the label, and `columns` describes the other columns.
    `set_aside` holds the choices about the file's other sheets, readings and labels, latest first.
    """

    file: File | None = setting(None, Attachment())
    sheet: str | None = setting(None, _NAME, "Sheet")
    encoding: str | None = setting(None, _NAME, "Encoding")
    separator: str | None = setting(None, Maybe(Choice(SEPARATORS.keys())), "Separator")
    header: int | None = setting(None, Maybe(Number(0, 200, whole=True)), "Line with the column names (0 for none)")
    decimal: str | None = setting(None, Maybe(Choice(_DECIMALS)), "Decimal mark")
    dates: str | None = setting(None, Maybe(Choice(_DATES)), "Dates")
    label: str | None = setting(None, _NAME, "Label: the rank to predict")
    features: tuple[str, ...] | None = setting(
        None,
        _NAMES,
        "Features: the columns that may explain it",
        help="Text becomes one 0/1 feature per answer, and a date the number of days since 1970.",
    )
    axes: tuple[str, ...] = setting((), Several(Text(), 2))
    ranks: tuple[str, ...] | None = setting(
        None,
        _NAMES,
        "Order of ranks, lowest first",
        help="To change the order, clear the box and pick the ranks again from lowest to highest.",
    )
    missing: tuple[str, ...] | None = setting(
        None, _NAMES, "Answers that count as missing", help="Rows with such an answer, like “Don't know”, are left out."
    )
    columns: tuple[ColumnChoice, ...] = setting((), _ColumnChoices())
    fill: bool | None = setting(
        None,
        Maybe(Switch()),
        "Fill in missing features",
        help="A row with a missing feature is kept, and gets the median of the rows that the model is trained on.",
    )
    bins: int | None = setting(None, Maybe(Number(2, 10, whole=True)), "Cut the label into bins")
    weight: str | None = setting(None, _NAME, "Weight column")
    weights_are: str | None = setting(
        None,
        Maybe(Choice({"sampling": "Sampling weights", "counts": "Counts of cases"})),
        "The weights are",
        help="A row with a count of 30 is 30 separate cases. A row with a sampling weight of 30 is one case that "
        "matters 30 times as much. The model is the same, but its held-out errors and intervals are not.",
    )
    query_column: str | None = setting(None, _NAME, "Query column")
    standardize: bool = setting(
        True,
        Switch(),
        "Standardise the features",
        help="Gives every feature the same spread, so that their units do not decide the margin.",
    )
    balanced: bool = setting(
        False,
        Switch(),
        "Balance the ranks",
        help="Gives every rank the same total weight, so that rare ranks get predicted too.",
    )
    test: "Upload | None" = setting(None, Maybe(Uploaded()))
    set_aside: tuple[SetAside, ...] = setting((), _SetAsideChoices())

    @property
    def name(self) -> str:
        return self.file.name if self.file else ""

    @property
    def reading(self) -> dict[str, Any]:
        """The reading options, by name."""
        return {name: getattr(self, name) for name in READING}

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(**self.reading)
