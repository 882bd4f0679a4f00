"""The multi-class page's settings."""

from dataclasses import dataclass
from typing import Any, ClassVar

from ordinal_core import limits
from ordinal_core.errors import InputError, listed, quoted
from ordinal_core.multiclass.codes import CODES
from ordinal_lab.state import fields
from ordinal_lab.state.fields import Choice, Field, Maybe, Number, Switch
from ordinal_lab.state.parts import Part, setting

CLASSIFIERS = {"cs": "Crammer–Singer", "ecoc": "ECOC", "joint": "Joint ECOC"}
DECODING_NAMES = {"hamming": "Hamming", "loss": "Loss", "dot": "Dot product"}
BESIDE = ("columns", "ordinal", "twin")
MAX_COLUMNS = 80
_CAPTIONS = {
    "cs": "One score per class, and the highest wins. An object's own class should lead by a margin of 1.",
    "ecoc": "Error-correcting output codes: each column of a matrix splits the classes in two, and trains its own SVM.",
    "joint": "The columns of the matrix are trained together, so that each object's own row leads by 1.",
}


class Code(Field):
    """A name, or a matrix spelled row by row: p for +1, n for −1 and 0, with a full stop between rows."""

    def read(self, name: str, value: Any) -> str:
        text = value.strip().lower() if isinstance(value, str) else ""
        rows = text.split(".")
        widths = {len(row) for row in rows}
        is_matrix = set(text) <= set("pn0.") and len(widths) == 1 and 0 < max(widths) <= MAX_COLUMNS
        if text in CODES or (is_matrix and 2 <= len(rows) <= limits.RANKS):
            return text
        raise InputError(
            f"{name} must be one of {listed(CODES)}, or rows of up to {MAX_COLUMNS} letters such as pnn.npn.nnp, "
            f"not {quoted(value)}."
        )


@dataclass(frozen=True)
class Classifier(Part):
    """The settings of the multi-class page.

    `column` counts from 1, and 0 means all. `own_code` remembers the user's last matrix while a named one is shown.
    """

    in_scene: ClassVar[bool] = True

    classifier: str = setting("cs", Choice(CLASSIFIERS), "Model", fit=True, captions=_CAPTIONS)
    code: str = setting("ovo", Code(), "Coding matrix", fit=True)
    code_seed: int = setting(0, fields.SEED, fit=True)
    decoding: str = setting("auto", Choice(("auto", *DECODING_NAMES)))
    intercept: bool = setting(
        True,
        Switch(),
        "Intercepts",
        fit=True,
        help="Without them every border passes through the origin. A joint model gets them from a "
        "constant feature, so they count in its norm, and the points are centred first to keep them small.",
    )
    beside: str = setting("columns", Choice(BESIDE), "Beside it")
    column: int = setting(0, Number(0, MAX_COLUMNS, whole=True))
    own_code: str | None = setting(None, Maybe(Code()), linked=False)
