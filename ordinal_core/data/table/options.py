"""The choices in reading a file. The reader makes those left at None, and says what it chose."""

from dataclasses import dataclass
from typing import Literal

from ordinal_core.errors import InputError, listed

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "gaps": "  ", "space": " ", "aligned": ""}
DECIMALS = ("point", "comma")
DATE_ORDERS = ("day-first", "month-first")
Kind = Literal["number", "date", "text", "ordered"]
KINDS = ("number", "date", "text", "ordered")


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices for reading a file. `header` is the line with the column names, or 0 if there is none."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: int | None = None
    decimal: str | None = None
    dates: str | None = None

    def __post_init__(self) -> None:
        for name, allowed in (("separator", tuple(SEPARATORS)), ("decimal", DECIMALS), ("dates", DATE_ORDERS)):
            if getattr(self, name) not in (None, *allowed):
                raise InputError(f"{name} must be one of {listed(allowed)}, not {getattr(self, name)!r}.")


@dataclass(frozen=True)
class ColumnChoice:
    """The user's choices for one column.

    Its `missing` codes add to the usual ones. An answer in its `order` never counts as missing.
    """

    name: str
    kind: Kind | None = None
    unit: str | None = None
    missing: tuple[str, ...] = ()
    order: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.kind not in (None, *KINDS):
            raise InputError(f"A column's kind must be one of {listed(KINDS)}, not {self.kind!r}.")


@dataclass(frozen=True)
class Notice:
    """A message about something that the reader decided.

    `option` names the choice that overrides the decision, if there is one. It is `ambiguous` if it could well be wrong.
    A notice about likely missing codes holds those `codes` and their `column`.
    """

    text: str
    option: str | None = None
    ambiguous: bool = False
    column: str = ""
    codes: tuple[str, ...] = ()
