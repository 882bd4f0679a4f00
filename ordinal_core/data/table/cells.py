"""A column's text cells, held compactly. Nearly all work on them is done once for each distinct spelling."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.table import arrow

Bytes = NDArray[np.uint8]
Offsets = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Cells:
    """The UTF-8 `letters` of all cells in a row. Cell i runs from `offsets[i]` to `offsets[i + 1]`."""

    letters: Bytes
    offsets: Offsets

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Cells":
        joined = "".join(texts)
        if joined.isascii():
            content = joined.encode()
            lengths = map(len, texts)
        else:
            encoded = [text.encode(errors="replace") for text in texts]
            content = b"".join(encoded)
            lengths = map(len, encoded)
        return cls(np.frombuffer(content, np.uint8), _offsets_of(np.fromiter(lengths, np.int32, len(texts))))

    @classmethod
    def repeated(cls, text: str, count: int) -> "Cells":
        content = text.encode()
        return cls(np.frombuffer(content * count, np.uint8), _offsets_of(np.full(count, len(content), np.int32)))

    @classmethod
    def joined(cls, parts: Iterable["Cells"]) -> "Cells":
        """Put these runs of cells one below the other."""
        parts = list(parts)
        starts = np.cumsum([0, *(len(part.letters) for part in parts)], dtype=np.int32)
        offsets = [part.offsets[:-1] + start for part, start in zip(parts, starts, strict=False)]
        return cls(np.concatenate([part.letters for part in parts]), np.concatenate([*offsets, starts[-1:]]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, rows: slice) -> "Cells":
        start, stop, _ = rows.indices(len(self))
        offsets = self.offsets[start : max(start, stop) + 1]
        return Cells(self.letters[offsets[0] : offsets[-1]], offsets - offsets[0])

    @property
    def lengths(self) -> Offsets:
        return np.diff(self.offsets)

    @property
    def is_filled(self) -> Bools:
        return self.offsets[1:] > self.offsets[:-1]

    def cell(self, row: int) -> str:
        return self.letters[self.offsets[row] : self.offsets[row + 1]].tobytes().decode()

    def tolist(self) -> list[str]:
        content = self.letters.tobytes()
        bounds = pairwise(self.offsets.tolist())
        if content.isascii():
            text = content.decode()
            return [text[start:stop] for start, stop in bounds]
        return [content[start:stop].decode() for start, stop in bounds]

    def take(self, rows: Ints) -> list[str]:
        """Return the cells of a few rows."""
        return [self.cell(row) for row in rows.tolist()]

    def filter(self, rows: Bools) -> "Cells":
        """Return the cells of the marked rows."""
        if rows.all():
            return self
        if np.count_nonzero(rows) < len(rows) / 100:
            return Cells.of(self.take(np.flatnonzero(rows)))
        lengths = self.lengths
        return Cells(self.letters[rows.repeat(lengths)], _offsets_of(lengths[rows]))

    @cached_property
    def _encoded(self) -> tuple[list[str], Ints]:
        if arrow.is_worthwhile(len(self)):
            return arrow.distinct(self.letters, self.offsets)
        places: dict[str, int] = {}
        codes = [places.setdefault(cell, len(places)) for cell in self.tolist()]
        return list(places), np.array(codes, dtype=np.intp)

    @property
    def spellings(self) -> list[str]:
        """The distinct cells, in the order of their first rows."""
        return self._encoded[0]

    @property
    def codes(self) -> Ints:
        """Each row's index among `spellings`."""
        return self._encoded[1]

    def each(self, function: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        """Return what the function gives for each row's cell."""
        return np.array([function(cell) for cell in self.spellings], dtype=dtype)[self.codes]

    def where(self, is_wanted: Callable[[str], object]) -> Bools:
        return self.each(lambda cell: bool(is_wanted(cell)), bool)

    def mapped(self, function: Callable[[str], str]) -> "Cells":
        return Cells.of(self.each(function, object).tolist())

    def as_floats(self) -> Floats:
        """Convert cells of digits, minus signs and points. Raises ValueError if one is no number."""
        if arrow.is_worthwhile(len(self)):
            return arrow.as_floats(self.letters, self.offsets)
        return np.array(self.tolist(), dtype=float)


def _offsets_of(lengths: Offsets) -> Offsets:
    offsets = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=offsets[1:])
    return offsets
