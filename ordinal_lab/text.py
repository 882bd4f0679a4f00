"""Formatting numbers and names, and escaping users' text for Markdown, Plotly and CSV."""

import csv
import html
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Streamlit finds emoji codes, links and arrows after it has read the backslashes; a word joiner breaks them up.
_SURVIVES_BACKSLASH = re.compile(r":(?=\S)|@|(?<=www)\.|[-<>~](?=[-=>])", re.IGNORECASE)


def markdown(text: str) -> str:
    """Escape text so that Streamlit's labels and messages show it literally."""
    broken_up = _SURVIVES_BACKSLASH.sub(lambda mark: f"\u2060{mark[0]}\u2060", " ".join(text.split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", broken_up)


def plotted(text: str, longest: int = 60) -> str:
    """Shorten and escape text so that Plotly does not read it as HTML, a formula or a hover template."""
    return html.escape(shortened(text, longest), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def shortened(text: str, longest: int) -> str:
    """Cut text to at most `longest` characters, ending with an ellipsis if anything was cut."""
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def spreadsheet_cell(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula. Numbers are left alone."""
    if not isinstance(value, str) or re.fullmatch(r"[-+]?\d+([.,]\d+)?", value):
        return value
    return f"'{value}" if re.match(r"[\t\r\n]|\s*[=+\-@＝＋－＠]", value) else value


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Write a CSV file in UTF-8, with the byte order mark that Excel needs.

    Text is always quoted, so no separator inside it can start a cell.
    """
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(spreadsheet_cell, header))
    writer.writerows(map(spreadsheet_cell, row) for row in rows)
    return output.getvalue().encode("utf-8-sig")


def distinct(names: Iterable[str]) -> list[str]:
    """Make names unique by adding a number to each one that repeats an earlier name."""
    taken: dict[str, None] = {}
    for base in names:
        name = base
        copy = 1
        while name in taken:
            copy += 1
            name = f"{base} ({copy})"
        taken[name] = None
    return list(taken)


@lru_cache(4_096)  # from one move to the next, most numbers in a table stay as they are
def number(value: float, decimals: int = 2) -> str:
    """Format a number with fixed decimals, or with two significant digits if it is too small for those."""
    if 1e-12 < abs(value) < 0.5 * 10.0 ** (1 - decimals):
        return f"{value:.2g}".replace("-", "−")
    return f"{value:z.{decimals}f}".replace("-", "−")


def amount(value: float) -> str:
    """Format a count or a sum of weights, without decimals if it is whole."""
    return f"{value:z,.0f}" if abs(value - round(value)) < 1e-6 else number(value)


def apart(first: float, second: float) -> tuple[str, str]:
    """Format two numbers with enough decimals to show that they differ."""
    for decimals in range(2, 13):
        if number(first, decimals) != number(second, decimals):
            return number(first, decimals), number(second, decimals)
    return number(first), number(second)


def plain(value: float) -> str:
    """Return the shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0").replace("e+", "e")


def file_name(*parts: str) -> str:
    """Join the parts into a file name that is safe on any system. It has no extension."""
    words = re.findall(r"\w+(?:\.\d+)?", unicodedata.normalize("NFKC", " ".join(part[:40] for part in parts)).lower())
    return "-".join(words)


@lru_cache(100)
def threshold_name(index: int) -> str:
    """Return a threshold's name, such as h₁ for index 0. The paper counts from 1."""
    return f"h{index + 1}".translate(_SUBSCRIPTS)


def joined(items: Sequence[str], most: int = 4) -> str:
    """Join items as in "a, b and c". A list longer than `most` ends with a count of the rest."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    if not items:
        return ""
    first_items = ", ".join(items[:-1])
    return " and ".join(text for text in (first_items, items[-1]) if text)


def split_list(text: str) -> tuple[str, ...]:
    """Split a comma-separated list of names. A name that holds a comma is quoted, as in CSV."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return tuple(name.strip() for row in rows for name in row if name.strip())
