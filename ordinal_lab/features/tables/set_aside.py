"""Remembering the choices about a table when the user tries another sheet, reading option or label."""

import hashlib
from dataclasses import replace
from typing import TYPE_CHECKING

from ordinal_lab.state.upload import MAX_SET_ASIDE, SetAside, Upload

if TYPE_CHECKING:
    from ordinal_core.data.table.columns import Table


def _layout(table: "Table") -> str:
    """Return a digest of the table's sheet and column names. Tables that share it can use the same choices."""
    return hashlib.sha256(repr((table.sheet, table.names)).encode()).hexdigest()[:16]


def is_same_layout(one: "Table", other: "Table") -> bool:
    return _layout(one) == _layout(other)


def including(upload: Upload, table: "Table") -> tuple[SetAside, ...]:
    """Return the upload's remembered choices, with its current choices about `table` added as the latest."""
    latest = SetAside(_layout(table), replace(upload, file=None, sheet=table.sheet, set_aside=()))
    others = [each for each in upload.set_aside if (each.layout, each.choices.label) != (latest.layout, upload.label)]
    return (latest, *others)[:MAX_SET_ASIDE]


def for_sheet(upload: Upload, sheet: str | None) -> Upload | None:
    """Return the latest choices that were set aside for this sheet, or None."""
    return next((each.choices for each in upload.set_aside if each.choices.sheet == sheet), None)


def for_table(upload: Upload, table: "Table") -> list[Upload]:
    """Return the choices that were set aside for this table, one for each label, latest first."""
    layout = _layout(table)
    return [each.choices for each in upload.set_aside if each.layout == layout]
