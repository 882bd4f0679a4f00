"""Tell titles and column names from data, by how the first rows fit the rows below them."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ordinal_core.data.table.dates import looks_like_date
from ordinal_core.data.table.grid import PREAMBLE_ROWS, Grid
from ordinal_core.data.table.numbers import looks_numeric
from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.vocabulary import MISSING
from ordinal_core.errors import InputError, counted

_SAMPLE_CELLS = 20_000


@dataclass(frozen=True)
class Header:
    """A table's header.

    `names` is None if it has none. `extra_rows` are further header rows. Data begins at row `start`.
    """

    names: list[str] | None
    extra_rows: list[list[str]]
    width: int
    start: int
    notices: list[Notice]


@dataclass
class _RowProfile:
    """A row's cells, counted by whether they look like the values in their columns."""

    numbers: int = 0
    texts_among_numbers: int = 0
    known_categories: int = 0  # texts that recur in a column of categories
    unseen_categories: int = 0  # texts that do not

    @property
    def is_unlike_data(self) -> bool:
        """Whether the row has words, and none of its cells looks like the data in its column."""
        return self.numbers + self.known_categories == 0 and self.texts_among_numbers + self.unseen_categories > 0

    @property
    def could_be_names(self) -> bool:
        """Whether more cells look like names than like data. An unseen category may be a rare one, so counts less."""
        return self.texts_among_numbers + 0.9 * self.unseen_categories > self.numbers + self.known_categories


def find_header(grid: Grid, line: int | None) -> Header:
    """Find the column names and the first row of data. `line` is the user's choice: 0 for none, or None to guess."""
    if grid.names is not None:
        return Header(grid.names, [], len(grid.names), 0, [])
    count = max(2 * PREAMBLE_ROWS, min(2_000, _SAMPLE_CELLS // len(grid.columns)))
    rows = [list(row) for row in zip(*(column[:count].tolist() for column in grid.columns), strict=True)]
    profiles = _row_profiles(rows)
    usual_width = int(np.median(grid.widths))

    has_choices = _has_answer_choices(rows)
    if line is None:
        index = 0 if has_choices else _header_row(rows, profiles, grid)
    elif line == 0:
        index = None
    elif line in grid.lines[: len(profiles)]:
        index = int(np.searchsorted(grid.lines, line))
    else:
        raise InputError(
            f"Line {line} is empty or too far down to hold the column names. Choose one of the first lines."
        )

    if index is None:
        start = next(
            (i for i, profile in enumerate(profiles) if not (profile.is_unlike_data and _count_filled(rows[i]) < 2)), 0
        )
        notices = []
        if line is None:
            text = "No column names were found, so the columns are numbered and the first row is data."
            notices.append(Notice(text, "header"))
        notices += _skipped_notices(start)
        return Header(None, [], max(usual_width, int(grid.widths[start])), start, notices)

    start = index + 1
    if has_choices and index == 0:
        start += 1
    while (
        start < min(index + 3, len(profiles), len(rows) - 1)
        and profiles[start].is_unlike_data
        and _count_filled(rows[start]) > 1
    ):
        start += 1
    above = [rows[index - 1]] if index and grid.lines[index - 1] + 1 == grid.lines[index] else []
    above = [row for row in above if _count_filled(row) > 1]
    notices = _skipped_notices(index - len(above))
    if start > index + 1 or above:
        first = grid.lines[index - len(above)]
        last = grid.lines[start - 1]
        notices.append(Notice(f"Lines {first} to {last} were read as column names, not as data.", "header"))

    names = rows[index]
    width = int(grid.widths[index])
    if width == usual_width - 1 and any(row[width] for row in rows[start:]) and _has_row_names(rows[start:]):
        names = ["", *names[:-1]]  # R and pandas print no name over the row names
        width = usual_width
    extra_rows = [_fill_right(row) for row in above] + rows[index + 1 : start]
    return Header(names, extra_rows, max(width, usual_width), start, notices)


def _has_answer_choices(rows: list[list[str]]) -> bool:
    """Check for SurveyMonkey's second header row, which lists the boxes to tick and so looks like answers."""
    if len(rows) < 3 or 2 * _count_filled(rows[0]) < min(4, len(rows[0])):
        return False
    first = [cell.casefold() for cell in rows[0]]
    second = [cell.casefold() for cell in rows[1]]
    has_respondent_id = re.fullmatch(r"respondent[ _]?id", first[0]) and second[0] in ("", first[0]) and rows[2][0]
    is_marked = "open-ended response" in second or second.count("response") > 1
    return bool(has_respondent_id or is_marked) and "response" not in map(str.casefold, rows[2])


def _header_row(rows: list[list[str]], profiles: list[_RowProfile], grid: Grid) -> int | None:
    """Among the rows above the data that could be names, find the one that names the most columns."""
    typical = np.median([_count_filled(row) for row in rows[len(rows) // 2 :]])
    best = None
    best_score = (0, False, 0)
    for i, (row, profile) in enumerate(zip(rows, profiles, strict=False)):
        score = _count_filled(row), not row[0].startswith("#"), len(set(row) - {""})
        if profile.could_be_names or (best is None and _is_numbered_names(row, profile, rows[i + 1 :])):
            better = score > best_score or (score == best_score and _follows_blank_line(grid, i))
            if better and 2 * score[0] >= typical and _count_filled(row) >= min(2, typical):
                best = i
                best_score = score
        elif _count_filled(row) >= typical or (best is not None and _count_filled(row) > 2):
            break
    if best is None and not any(vars(profiles[0]).values()):
        return 0  # nothing speaks either way, and most tables have a header
    return best


def _follows_blank_line(grid: Grid, i: int) -> bool:
    """Check whether an empty line sets row i apart from those above. Some files have one after every row."""
    return 0 < i < len(grid.lines) - 1 and grid.lines[i] - grid.lines[i - 1] > grid.lines[i + 1] - grid.lines[i]


def _is_numbered_names(row: list[str], profile: _RowProfile, below: list[list[str]]) -> bool:
    """Check for names such as 0, 1, 2 or 2022, 2023: consecutive whole numbers that do not occur below."""
    numbered = [(i, int(cell)) for i, cell in enumerate(row) if cell.isascii() and cell.isdigit() and len(cell) < 5]
    if len(numbered) < 2 or len(numbered) < profile.numbers or profile.known_categories or len(below) < 3:
        return False
    consecutive = all(number - i == numbered[0][1] - numbered[0][0] for i, number in numbered)
    unseen = sum(all(other[i] != row[i] for other in below) for i, _ in numbered)
    has_other_evidence = profile.unseen_categories or profile.texts_among_numbers or numbered[0] == (0, 0)
    return consecutive and bool(has_other_evidence) and unseen >= len(numbered) - 1


def _row_profiles(rows: list[list[str]]) -> list[_RowProfile]:
    """Count how the cells of each of the first rows compare with the rest of their columns."""
    top = min(len(rows), PREAMBLE_ROWS)
    profiles = [_RowProfile() for _ in range(top)]
    for column in zip(*rows, strict=True):
        cells = [cell.casefold() for cell in column]
        seen = Counter(cell for cell in cells if cell not in MISSING)
        body = [cell for cell in column[len(cells) // 2 :][:40] if cell.casefold() not in MISSING]
        numeric = 2 * sum(map(_is_value, body)) > len(body)
        repeats = sum(count for count in seen.values() if count > 1) * 2 > seen.total()
        for i, cell in enumerate(cells[:top]):
            if cell in MISSING:
                continue
            if _is_value(column[i]) and (numeric or not repeats):
                profiles[i].numbers += 1
            elif numeric:
                profiles[i].texts_among_numbers += 1
            elif repeats and seen[cell] > 1 and _recurs_as_data(cells, i, seen[cell]):
                profiles[i].known_categories += 1
            elif repeats:
                profiles[i].unseen_categories += 1
    return profiles


def _recurs_as_data(cells: list[str], i: int, count: int) -> bool:
    """Check that a repeated word is data. A name may occur twice, in a second header row or in joined files.

    In a very short table, twice is as often as data recurs.
    """
    return cells[i] != cells[0] or count > 2 or len(cells) < 12


def _is_value(cell: str) -> bool:
    """Check whether a cell looks like a number, a date or a quantity."""
    return (
        looks_numeric(cell)
        or looks_like_date(cell)
        or bool(re.fullmatch(r"'[-\d.,]+'|-?\d[\d.,]*\s?[a-z°]{1,3}", cell))
    )


def _has_row_names(rows: list[list[str]]) -> bool:
    """Check whether the first column has a different value in every row."""
    return len({row[0] for row in rows}) == len(rows)


def _count_filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _fill_right(row: list[str]) -> list[str]:
    """Copy each name into the empty cells to its right, since a merged cell belongs to each column below it."""
    spread = list(row)
    for i in range(1, len(row)):
        spread[i] = spread[i] or spread[i - 1]
    return spread


def _skipped_notices(count: int) -> list[Notice]:
    return [Notice(f"Skipped {counted(count, 'line')} of titles above the table.", "header")] if count else []


def column_names(header: Header, used: list[int]) -> list[str]:
    """Give each used column a distinct name. Further header rows tell equal names apart."""

    def tidy(row: list[str] | None, i: int) -> str:
        name = " ".join(row[i].split()) if row and i < len(row) else ""
        if i == 0 and name.startswith("# ") and " of " not in name:  # a comment sign, unlike in "# of children"
            name = name.lstrip("# ")
        return name[1:-1] if len(name) > 2 and name[0] == name[-1] == "'" else name

    given_names = [tidy(header.names, i) for i in used]
    repeated = Counter(given_names)
    names: dict[str, None] = {}
    for place, (i, name) in enumerate(zip(used, given_names, strict=True), 1):
        details = [detail for row in header.extra_rows if (detail := tidy(row, i))]
        if details and (not name or repeated[name] > 1):
            name = f"{name} ({details[0]})" if name else details[0]
        name = name or f"column {place}"
        base = name
        copy = 1
        while name in names or (copy > 1 and name in repeated):
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)


def other_names(header: Header, place: int) -> tuple[str, ...]:
    """Return what the further header rows say of a column, such as its question."""
    return tuple(" ".join(row[place].split()) for row in header.extra_rows if place < len(row) and row[place])
