"""A model with all it needs to predict from a table."""

import warnings
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordinal_core.arrays import Bools, Floats
from ordinal_core.data import model_file
from ordinal_core.data.description import check_width
from ordinal_core.data.rows import Rows
from ordinal_core.data.table.columns import Table
from ordinal_core.data.table.frames import table_from_values
from ordinal_core.data.table.missing import code_notices
from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.read import file_bytes, read_file
from ordinal_core.errors import InputError, counted, listed
from ordinal_core.ordinal.rule import rank_of


@dataclass(frozen=True, eq=False)
class Predictions:
    """The predictions for a table's rows.

    A row that cannot be used has NaN as its score and None as its rank. `far` and `filled` map a column's name to the
    rows in which its value is far from the training values, or was filled in.
    """

    rows: Rows
    scores: Floats
    ranks: NDArray[Any]
    probabilities: Floats | None
    far: dict[str, Bools]
    filled: dict[str, Bools]
    notices: list[Notice]


@dataclass(frozen=True, eq=False)
class SavedModel(model_file.ModelContents):
    """A model that predicts from a table: it reads the columns as described, scales them and applies its rule."""

    @property
    def columns(self) -> list[str]:
        """The names of the columns that the model needs."""
        return [encoder.name for encoder in self.encoders]

    def predictions(self, table: Table) -> Predictions:
        """Predict every row of the table, and collect notices about doubtful values."""
        check_width(self.encoders, len(table))
        rows = Rows(table)
        columns = {encoder: rows.require(encoder) for encoder in self.encoders}
        scores = np.full(len(table), np.nan)
        ranks = np.full(len(table), None, dtype=object)
        scaled = self.rule.project(self.scaling.apply(rows.features(self.encoders)))
        scores[rows.usable] = scaled + self.scaling.offset(self.rule)
        ranks[rows.usable] = np.array(self.ranks, dtype=object)[rank_of(scaled, self.rule.thresholds)]

        far = {}
        filled = {}
        for encoder, column in columns.items():
            if encoder.kind == "text":
                continue
            is_far = encoder.is_far(column) & rows.usable
            if is_far.any():
                far[encoder.name] = is_far
            is_filled = column.missing & rows.usable
            if is_filled.any():
                filled[encoder.name] = is_filled
        notices = [*table.notices, *rows.notices, *(notice for column in columns.values() for notice in column.notices)]
        for name in far:
            notices += code_notices(rows.columns[name], "a real value")
        for marked, says, is_warning in (
            (far, "is far from the training rows, so the prediction is a guess", True),
            (filled, "was missing, and the training rows' median stands in", False),
        ):
            if marked:
                count = counted(int(np.logical_or.reduce(list(marked.values())).sum()), "row")
                notices.append(Notice(f"In {count} the value of {listed(marked)} {says}.", None, is_warning))
        probabilities = self.calibration.probabilities(scores) if self.calibration else None
        return Predictions(rows, scores, ranks, probabilities, far, filled, notices)

    def apply(self, table: Table) -> tuple[Rows, Floats, NDArray[Any]]:
        """Return which rows can be used, and each row's score and rank."""
        found = self.predictions(table)
        return found.rows, found.scores, found.ranks

    def project(self, rows: Any) -> Floats:
        """Compute the scores, on the scale of `thresholds_`. `rows` is as for `predict`."""
        return self._apply_to(rows).scores

    def predict(self, rows: Any) -> NDArray[Any]:
        """Predict the ranks for a file's path, a DataFrame, a dict of columns, or rows in the order of `columns`.

        A row that cannot be used gets None, with a warning that says why. A doubtful reading warns too.
        """
        return self._apply_to(rows).ranks

    def predict_proba(self, rows: Any) -> Floats:
        """Compute the probability of each of `ranks`, with one column each, lowest first."""
        found = self._apply_to(rows).probabilities
        if found is None:
            raise InputError("This model has no probabilities. Train it again on Your data, or with ordinal-lab fit.")
        return found

    def _apply_to(self, source: Any) -> Predictions:
        """Predict from a path or from values, and issue the doubtful readings as warnings."""
        is_path = isinstance(source, str | PathLike)
        found = self.predictions(read_file(source) if is_path else table_from_values(source, self.columns))
        if found.rows.n_dropped:
            warnings.warn(f"{found.rows.summary()}.", stacklevel=3)
        for notice in found.notices:
            if notice.ambiguous:
                warnings.warn(notice.text, stacklevel=3)
        return found

    def to_bytes(self) -> bytes:
        return model_file.encode(self)

    @classmethod
    def from_bytes(cls, content: bytes) -> "SavedModel":
        return cls(**vars(model_file.decode(content)))


def load_model(path: str | PathLike[str]) -> SavedModel:
    """Open a model that the app saved. The file is data only: nothing in it is run."""
    return SavedModel.from_bytes(file_bytes(path))
