"""The types of settings. Each one checks its values, whether from a control, a link, a file or the browser."""

import csv
import io
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ordinal_core.data import documents
from ordinal_core.data.documents import Name
from ordinal_core.errors import InputError, listed, quoted
from ordinal_lab.state.files import File, Files
from ordinal_lab.text import plain

_MAY_GROUP_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@lru_cache(512)
def _with_commas(value: float) -> str:
    return f"{value:,.10g}"


class Field:
    """The base of all field types. It converts a setting's value to and from links and JSON."""

    def read(self, name: str, value: Any) -> Any:
        """Parse and check a value from a control, a link or a file. Raises InputError if it is not allowed."""
        raise NotImplementedError

    def write(self, value: Any) -> str:
        """Return the value's text for a link."""
        return str(value)

    def save(self, value: Any, files: Files) -> Any:
        """Return the value as JSON data. Anything too large for JSON is added to `files`."""
        return value

    def load(self, name: str, saved: Any, files: Files) -> Any:
        """Restore a value from what `save` returned."""
        return self.read(name, saved)


@dataclass(frozen=True)
class Number(Field):
    """A number from `low` to `high`. A slider offers the `steps`, and shows `labels` for those that have one."""

    low: float
    high: float
    whole: bool = False
    steps: Sequence[float] = ()
    labels: Mapping[float, str] = field(default_factory=dict)

    def read(self, name: str, value: Any) -> float:
        written = value
        if isinstance(value, str) and not _MAY_GROUP_THOUSANDS.fullmatch(value.strip()):
            written = value.replace(",", ".")  # where the decimal mark is a comma, a phone's keypad has no point
        try:
            parsed = float("nan") if isinstance(value, bool) else float(written)
        except (TypeError, ValueError, OverflowError):
            parsed = float("nan")
        if not self.low <= parsed <= self.high or (self.whole and parsed % 1):
            kind = "a whole number" if self.whole else "a number"
            message = f"{name} must be {kind} from {self.low:,.10g} to {self.high:,.10g}, not {quoted(value)}."
            if isinstance(value, str) and _MAY_GROUP_THOUSANDS.fullmatch(value.strip()):
                whole = value.strip().replace(",", "")
                message += f" Its comma has two readings: write {whole}, or for a decimal comma {value.strip()}0."
            raise InputError(message)
        return int(parsed) if self.whole else parsed

    def write(self, value: float) -> str:
        return plain(value)

    def options(self, current: float) -> dict[float, str]:
        """Return the slider's steps with their labels. A `current` value between two steps becomes an extra step."""
        return {step: self.label(step) for step in sorted({*self.steps, current})}

    def label(self, value: float) -> str:
        return self.labels.get(value) or _with_commas(value)


@dataclass(frozen=True)
class Choice(Field):
    """One of several `names`, as they are written in links. A mapping also gives each its label on screen."""

    names: Collection[str]

    def read(self, name: str, value: Any) -> Any:
        for option in self.names:
            if isinstance(value, str) and value.strip().lower() == option.lower():
                return option
        raise InputError(f"{name} must be one of {listed(self.names)}, not {quoted(value)}.")

    def options(self, current: object = None) -> dict[str, str]:
        return dict(self.names) if isinstance(self.names, Mapping) else {name: name for name in self.names}


class Subset(Choice):
    """Any number of the `names`. In a link, commas separate them."""

    def read(self, name: str, value: Any) -> frozenset[str]:
        if isinstance(value, str):
            items = [item for item in value.split(",") if item not in ("", "none")]
        elif isinstance(value, list):
            items = value
        else:
            items = [value]
        return frozenset(Choice.read(self, name, item) for item in items)

    def write(self, value: frozenset[str]) -> str:
        return ",".join(option for option in self.names if option in value) or "none"

    def save(self, value: frozenset[str], files: Files) -> list[str]:
        return sorted(value)


class Switch(Field):
    """True or False, written in a link as 1 or 0."""

    def read(self, name: str, value: Any) -> bool:
        return Choice(("1", "0", "true", "false")).read(name, str(value)) in ("1", "true")

    def write(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True)
class Text(Field):
    """A string of at most `longest` characters."""

    longest: int = 1_000_000

    def read(self, name: str, value: Any) -> str:
        if not isinstance(value, str):
            raise InputError(f"{name} must be text, not {quoted(value)}.")
        if len(value) > self.longest:
            raise InputError(f"{name} may have at most {self.longest:,} characters, not {len(value):,}.")
        return value.encode(errors="replace").decode()  # JSON can hold a lone surrogate, which UTF-8 cannot


@dataclass(frozen=True)
class Several(Field):
    """A tuple of at most `most` values of the type `item`. In a link, commas separate them."""

    item: Field
    most: int

    def read(self, name: str, value: Any) -> tuple[Any, ...]:
        items = value
        if isinstance(value, str):
            items = value.split(",") if value else []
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
    """A value of the field type `kind`, or None."""

    kind: Field

    def read(self, name: str, value: Any) -> Any:
        return None if value is None else self.kind.read(name, value)

    def save(self, value: Any, files: Files) -> Any:
        return None if value is None else self.kind.save(value, files)

    def load(self, name: str, saved: Any, files: Files) -> Any:
        return None if saved is None else self.kind.load(name, saved, files)


class Attachment(Field):
    """An uploaded file. Only Python code can create one, so no link or message can set it."""

    def read(self, name: str, value: Any) -> File:
        if not isinstance(value, File):
            raise TypeError(name)
        return value

    def save(self, value: File, files: Files) -> list[str]:
        return files.add(value)

    def load(self, name: str, saved: Any, files: Files) -> File:
        file_name, digest = documents.convert(saved, tuple[Name, Name], f"a file's name and digest as {name}")
        documents.check_text(file_name)
        return files.find(file_name, digest)


C_STEPS = (*(float(f"{digit}e{power}") for power in range(-4, 6) for digit in (1, 2, 3, 5)), 1e6)
C = Number(1e-4, 1e6, steps=C_STEPS, labels={1e6: "10⁶ (hard margin)"})
SEED = Number(0, 2**32 - 1, whole=True)
INDEX = Number(0, 1_000_000, whole=True)
COORDINATE = Number(-1e15, 1e15)
