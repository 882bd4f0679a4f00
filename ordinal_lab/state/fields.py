"""The kinds of value that a setting can have. Controls, links, files and the browser's copy all answer to these."""

import csv
import io
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ordinal_core.data import documents
from ordinal_core.errors import InputError, listed, quoted
from ordinal_lab.state.files import File, Files
from ordinal_lab.text import plain


class Field:
    def read(self, name: str, value: Any) -> Any:
        """The value of a control, a link's text or a file's JSON; raises InputError."""
        raise NotImplementedError

    def write(self, value: Any) -> str:
        """Its text in a link."""
        return str(value)

    def save(self, value: Any, files: Files) -> Any:
        """Its JSON. What is too large for that is added to `files`."""
        return value

    def load(self, name: str, saved: Any, files: Files) -> Any:
        return self.read(name, saved)


@dataclass(frozen=True)
class Number(Field):
    """A slider offers the `steps`, and shows `labels` in place of the numbers that have one."""

    low: float
    high: float
    whole: bool = False
    steps: Sequence[float] = ()
    labels: Mapping[float, str] = field(default_factory=dict)

    def read(self, name: str, value: Any) -> float:
        try:
            parsed = float("nan") if isinstance(value, bool) else float(value)
        except (TypeError, ValueError, OverflowError):
            parsed = float("nan")
        if not self.low <= parsed <= self.high or (self.whole and parsed % 1):
            kind = "a whole number" if self.whole else "a number"
            comma = " Write it with a decimal point, and no comma." * (isinstance(value, str) and "," in value)
            raise InputError(
                f"{name} must be {kind} from {self.low:,.10g} to {self.high:,.10g}, not {quoted(value)}.{comma}"
            )
        return int(parsed) if self.whole else parsed

    def write(self, value: float) -> str:
        return plain(value)

    def options(self, current: float) -> dict[float, str]:
        """A value from a link that lies between the steps becomes a step of its own."""
        return {step: self.label(step) for step in sorted({*self.steps, current})}

    def label(self, value: float) -> str:
        return self.labels.get(value) or f"{value:,.10g}"


@dataclass(frozen=True)
class Choice(Field):
    """`names` are the values in links, with their labels on screen if it is a mapping."""

    names: Collection[str]

    def read(self, name: str, value: Any) -> Any:
        for option in self.names:
            if isinstance(value, str) and value.strip().lower() == option.lower():
                return option
        raise InputError(f"{name} must be one of {listed(self.names)}, not {quoted(value)}.")

    def options(self, current: object = None) -> dict[str, str]:
        return dict(self.names) if isinstance(self.names, Mapping) else {name: name for name in self.names}


class Subset(Choice):
    def read(self, name: str, value: Any) -> frozenset[str]:
        items = [item for item in value.split(",") if item not in ("", "none")] if isinstance(value, str) else value
        return frozenset(Choice.read(self, name, item) for item in (items if isinstance(items, list) else [items]))

    def write(self, value: frozenset[str]) -> str:
        return ",".join(option for option in self.names if option in value) or "none"

    def save(self, value: frozenset[str], files: Files) -> list[str]:
        return sorted(value)


class Switch(Field):
    def read(self, name: str, value: Any) -> bool:
        return Choice(("1", "0", "true", "false")).read(name, str(value)) in ("1", "true")

    def write(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True)
class Text(Field):
    longest: int = 1_000_000

    def read(self, name: str, value: Any) -> str:
        if not isinstance(value, str):
            raise InputError(f"{name} must be text, not {quoted(value)}.")
        if len(value) > self.longest:
            raise InputError(f"{name} may have at most {self.longest:,} characters, not {len(value):,}.")
        return value.encode(errors="replace").decode()  # JSON can spell half a character


@dataclass(frozen=True)
class Several(Field):
    """A tuple. In a link, commas separate its items."""

    item: Field
    most: int

    def read(self, name: str, value: Any) -> tuple[Any, ...]:
        items = (value.split(",") if value else []) if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or len(items) > self.most:
            raise InputError(f"{name} must be a list of at most {self.most:,} values, not {quoted(value)}.")
        return tuple(self.item.read(name, item) for item in items)

    def write(self, value: tuple[Any, ...]) -> str:
        return ",".join(map(self.item.write, value))


class Names(Several):
    """A tuple of texts. In a link, one that holds a comma stands in double quotes, as in a CSV file."""

    def read(self, name: str, value: Any) -> tuple[str, ...]:
        if isinstance(value, str):
            with suppress(csv.Error):  # the value is then split at every comma, and its items are checked as usual
                value = next(csv.reader([value]))
        return super().read(name, value)

    def write(self, value: tuple[str, ...]) -> str:
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(value)
        return line.getvalue()


@dataclass(frozen=True)
class Maybe(Field):
    """A value of that kind, or None."""

    kind: Field

    def read(self, name: str, value: Any) -> Any:
        return None if value is None else self.kind.read(name, value)

    def save(self, value: Any, files: Files) -> Any:
        return None if value is None else self.kind.save(value, files)

    def load(self, name: str, saved: Any, files: Files) -> Any:
        return None if saved is None else self.kind.load(name, saved, files)


class Attachment(Field):
    """A file. Only Python can make one, so no link or message can set it."""

    def read(self, name: str, value: Any) -> File:
        if not isinstance(value, File):
            raise TypeError(name)
        return value

    def save(self, value: File, files: Files) -> list[str]:
        return files.add(value)

    def load(self, name: str, saved: Any, files: Files) -> File:
        return files.find(*documents.names(saved, name, 2, distinct=False))


C_STEPS = (*(float(f"{digit}e{power}") for power in range(-4, 6) for digit in (1, 2, 3, 5)), 1e6)
C = Number(1e-4, 1e6, steps=C_STEPS, labels={1e6: "10⁶ (hard margin)"})
SEED = Number(0, 2**32 - 1, whole=True)
INDEX = Number(0, 1_000_000, whole=True)
