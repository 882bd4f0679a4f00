"""The allowed values of every setting. Controls, links and files all answer to these."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from ordinal_core import limits
from ordinal_core.data.generators import GENERATORS
from ordinal_core.errors import InputError, listed, quoted
from ordinal_core.kernels import KERNELS
from ordinal_core.multiclass.codes import CODES, DECODINGS
from ordinal_core.ordinal.strategies import STRATEGIES
from ordinal_core.solvers.solve import SOLVERS
from ordinal_lab.state.presets import PRESETS
from ordinal_lab.state.scene import BESIDE, CLASSIFIERS, CONTROLS, LAYERS, METHODS, MOST_COLUMNS, VIEWS
from ordinal_lab.text import plain


class Field(Protocol):
    def read(self, name: str, value: Any) -> Any:
        """The value of a link's text or a file's JSON; raises InputError."""

    def write(self, value: Any) -> str:
        """Its text in a link."""


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    whole: bool = False

    def read(self, name: str, value: Any) -> float:
        try:
            parsed = float("nan") if isinstance(value, bool) else float(value)
        except (TypeError, ValueError, OverflowError):
            parsed = float("nan")
        if not self.low <= parsed <= self.high or (self.whole and parsed % 1):
            kind = "a whole number" if self.whole else "a number"
            raise InputError(f"{name} must be {kind} from {self.low:,.10g} to {self.high:,.10g}, not {quoted(value)}.")
        return int(parsed) if self.whole else parsed

    def write(self, value: float) -> str:
        return plain(value)


@dataclass(frozen=True)
class Choice:
    options: Collection[str]

    def read(self, name: str, value: Any) -> str:
        for option in self.options:
            if isinstance(value, str) and value.strip().lower() == option.lower():
                return option
        raise InputError(f"{name} must be one of {listed(self.options)}, not {quoted(value)}.")

    def write(self, value: str) -> str:
        return value


@dataclass(frozen=True)
class Subset:
    options: Collection[str]

    def read(self, name: str, value: Any) -> frozenset[str]:
        items = [item for item in value.split(",") if item not in ("", "none")] if isinstance(value, str) else value
        return frozenset(
            Choice(self.options).read(name, item) for item in (items if isinstance(items, list) else [items])
        )

    def write(self, value: frozenset[str]) -> str:
        return ",".join(option for option in self.options if option in value) or "none"


class Switch:
    def read(self, name: str, value: Any) -> bool:
        return Choice(("1", "0", "true", "false")).read(name, str(value)) in ("1", "true")

    def write(self, value: bool) -> str:
        return str(int(value))


class Code:
    """A name, or a matrix spelled row by row: p for +1, n for −1 and 0, with a full stop between rows."""

    def read(self, name: str, value: Any) -> str:
        text = value.strip().lower() if isinstance(value, str) else ""
        widths = set(map(len, rows := text.split(".")))
        is_matrix = set(text) <= set("pn0.") and len(widths) == 1 and 0 < max(widths) <= MOST_COLUMNS
        if text in CODES or (is_matrix and 2 <= len(rows) <= limits.RANKS):
            return text
        raise InputError(
            f"{name} must be one of {listed(CODES)}, or rows of up to {MOST_COLUMNS} letters such as pnn.npn.nnp, "
            f"not {quoted(value)}."
        )

    def write(self, value: str) -> str:
        return value


C = Number(1e-4, 1e6)
SIZE = Number(2, 100_000, whole=True)
N_RANKS = Number(2, 20, whole=True)
NOISE = Number(0, 5)
SEED = Number(0, 2**32 - 1, whole=True)
PRESET = Choice(PRESETS)

# The name in links and files, then the attribute and its field.
Fields = Mapping[str, tuple[str, Field]]
SETTINGS: Fields = {
    "strategy": ("strategy", Choice(STRATEGIES)),
    "C": ("C", C),
    "solver": ("solver", Choice(SOLVERS)),
    "layers": ("layers", Subset(LAYERS)),
    "present": ("present", Switch()),
    "hide": ("hidden", Subset(CONTROLS)),
    "view": ("view", Choice(VIEWS)),
    "threshold": ("threshold", Number(0, limits.RANKS - 1, whole=True)),
    "kernel": ("kernel", Choice(KERNELS)),
    "gamma": ("gamma", Number(0, 1e6)),
    "degree": ("degree", Number(1, 10, whole=True)),
    "left": ("left", Choice(METHODS)),
    "right": ("right", Choice(METHODS)),
    "margins_C": ("margins_C", Number(0, C.high)),
    "step": ("step", Number(-1, 1_000_000, whole=True)),
    "classifier": ("classifier", Choice(CLASSIFIERS)),
    "code": ("code", Code()),
    "code_seed": ("code_seed", SEED),
    "decoding": ("decoding", Choice(("auto", *DECODINGS))),
    "intercept": ("intercept", Switch()),
    "beside": ("beside", Choice(BESIDE)),
    "column": ("column", Number(0, MOST_COLUMNS, whole=True)),
}
RECIPE: Fields = {
    "generator": ("generator", Choice(GENERATORS)),
    "n": ("size", SIZE),
    "ranks": ("n_ranks", N_RANKS),
    "noise": ("noise", NOISE),
    "seed": ("seed", SEED),
}


def read_fields(fields: Fields, values: Mapping[str, Any], faults: list[str] | None = None) -> dict[str, Any]:
    """The attributes that `values` give. A bad value is added to `faults` and skipped, or raised without that list."""
    attributes = {}
    for name, (attribute, field) in fields.items():
        if name in values:
            try:
                attributes[attribute] = field.read(name, values[name])
            except InputError as error:
                if faults is None:
                    raise
                faults.append(str(error))
    return attributes
