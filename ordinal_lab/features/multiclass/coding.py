"""The scene's coding matrix: how it is spelled in a link, and edits to it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.multiclass.codes import CODES, named_code
from ordinal_lab.features.multiclass.settings import MAX_COLUMNS, Classifier

CODE_NAMES = {"ovr": "one-vs-rest", "ovo": "one-vs-one", "random": "random", "hierarchy": "hierarchy"}
_LETTERS = "n0p"


def code_name(settings: Classifier, n_classes: int) -> str | None:
    """Return the name of the chosen code, or None for a custom matrix.

    A custom matrix for another number of classes is replaced by one-vs-rest.
    """
    if settings.code in CODES:
        return settings.code
    return None if settings.code.count(".") + 1 == n_classes else "ovr"


def matrix_of(settings: Classifier, n_classes: int) -> Floats:
    """Return the chosen coding matrix, with a row for each class."""
    if name := code_name(settings, n_classes):
        return named_code(name, n_classes, np.random.RandomState(settings.code_seed))
    return np.array([[_LETTERS.index(letter) - 1.0 for letter in row] for row in settings.code.split(".")])


def spelled(code: Floats) -> str:
    """Write a matrix as the text for a link, such as pnn.npn.nnp."""
    return ".".join("".join(_LETTERS[int(entry) + 1] for entry in row) for row in code)


def edited(code: Floats, event: Mapping[str, Any]) -> Floats:
    """Apply an edit to the matrix. A cell cycles through +1, −1 and 0. An edit outside the matrix changes nothing."""
    kind = event.get("type")
    row = event.get("row", -1)
    column = event.get("column", -1)
    if kind == "add column" and code.shape[1] < MAX_COLUMNS:
        return np.column_stack([code, np.resize([1.0, -1.0], len(code))])
    if column not in range(code.shape[1]):
        return code
    if kind == "remove column" and code.shape[1] > 1:
        return np.delete(code, int(column), axis=1)
    code = code.copy()
    if kind == "cell" and row in range(len(code)):
        code[int(row), int(column)] = (code[int(row), int(column)] + 2) % 3 - 1
    return code
