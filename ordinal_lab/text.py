"""Numbers as they are shown, and users' text kept literal wherever it goes."""

import csv
import html
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Streamlit finds emoji codes, links and arrows after it has read the backslashes; a word joiner breaks them up.
_FOUND_LATER = re.compile(r":(?=\S)|@|(?<=www)\.|[-<>~](?=[-=>])", re.IGNORECASE)


def markdown(text: str) -> str:
    """Text that Streamlit's labels and messages show as it is."""
    joined = _FOUND_LATER.sub(lambda mark: f"\u2060{mark[0]}\u2060", " ".join(text.split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", joined)


def plotted(text: str, longest: int = 60) -> str:
    """Text that Plotly shows as it is, and not as HTML, a formula or a hover template."""
    return html.escape(shortened(text, longest), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def spreadsheet_cell(value: object) -> object:
    """An apostrophe in front keeps a spreadsheet from running text as a formula. Numbers stay numbers."""
    if not isinstance(value, str) or re.fullmatch(r"[-+]?\d+([.,]\d+)?", value):
        return value
    return f"'{value}" if re.match(r"[\t\r\n]|\s*[=+\-@＝＋－＠]", value) else value


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with the mark that Excel needs. Text is always quoted, so no separator inside it can start a cell."""
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(spreadsheet_cell, header))
    writer.writerows(map(spreadsheet_cell, row) for row in rows)
    return output.getvalue().encode("utf-8-sig")


def distinct(names: Iterable[str]) -> list[str]:
    """Column names for one table: a later name that is taken gets a number."""
    taken: dict[str, None] = {}
    for base in names:
        name, copy = base, 1
        while name in taken:
            copy += 1
            name = f"{base} ({copy})"
        taken[name] = None
    return list(taken)


def number(value: float, decimals: int = 2) -> str:
    """Fixed decimals, except where they would show a small number as zero."""
    if 1e-12 < abs(value) < 0.5 * 10.0 ** (1 - decimals):
        return f"{value:.2g}".replace("-", "−")
    return f"{value:z.{decimals}f}".replace("-", "−")


def amount(value: float) -> str:
    """A count, or a sum of weights."""
    return f"{value:z,.0f}" if abs(value - round(value)) < 1e-6 else number(value)


def apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers with enough digits to see that they differ."""
    for decimals in range(2, 13):
        if number(first, decimals) != number(second, decimals):
            return number(first, decimals), number(second, decimals)
    return number(first), number(second)


def plain(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0").replace("e+", "e")


def file_name(*parts: str) -> str:
    """Words that are safe in the name of a file on any system, without its extension."""
    words = re.findall(r"\w+(?:\.\d+)?", unicodedata.normalize("NFKC", " ".join(part[:40] for part in parts)).lower())
    return "-".join(words)


def threshold_name(index: int) -> str:
    """The paper numbers thresholds from 1."""
    return f"h{index + 1}".translate(_SUBSCRIPTS)


def joined(items: Sequence[str], most: int = 4) -> str:
    items = [*items[: most - 1], f"{len(items) - most + 1:,} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def split_list(text: str) -> tuple[str, ...]:
    """Names can hold commas, so lists take CSV quoting."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return tuple(name.strip() for row in rows for name in row if name.strip())
