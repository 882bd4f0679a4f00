"""Give the worded ends of a numbered scale their numbers, as in "Not at all likely", 1 … 9, "Extremely likely"."""

import re

from ordinal_core.data.table.cells import Cells
from ordinal_core.data.table.order import known_order
from ordinal_core.data.table.spelling import coded, fold, is_non_answer
from ordinal_core.data.table.vocabulary import MISSING

_LONGEST_SCALE = 25


def with_coded_ends(cells: Cells) -> Cells:
    """Rewrite such ends as "0 - Not at all likely". Any other column is returned as it is."""
    if any(len(part.spellings) > _LONGEST_SCALE for part in (cells[:200], cells[:20_000], cells)):
        return cells
    answers = [cell for cell in cells.spellings if cell.lower() not in MISSING and not is_non_answer(cell)]
    numbers = sorted(int(cell) for cell in answers if re.fullmatch(r"[0-9]{1,2}", cell))
    words = [cell for cell in answers if not re.fullmatch(r"[0-9]{1,2}", cell)]
    if len(numbers) < 3 or not 0 < len(words) <= 2 or any(map(coded, words)):
        return cells
    codes = _codes_of(words, numbers)
    return cells.mapped(lambda cell: codes.get(cell, cell)) if codes else cells


def _codes_of(words: list[str], numbers: list[int]) -> dict[str, str]:
    """Return each word with its code, if the words and the numbers prove what those are."""
    if numbers[0] == 1 and [*map(fold, words)] == ["none"]:
        return {words[0]: f"0 - {words[0]}"}
    is_unbroken = numbers == list(range(numbers[0], numbers[-1] + 1)) and numbers[0] in (1, 2)
    order = known_order(words) if len(words) == 2 and not any(map(str.isdigit, "".join(words))) else None
    if not (is_unbroken and order):
        return {}
    return {order[0]: f"{numbers[0] - 1} - {order[0]}", order[1]: f"{numbers[-1] + 1} - {order[1]}"}
