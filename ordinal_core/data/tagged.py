"""Read tagged sentences from a BIO file: a token and its tag on each line, and a blank line between sentences."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from ordinal_core import limits
from ordinal_core.data.table import grid
from ordinal_core.data.table.delimited import text_lines
from ordinal_core.data.table.encoding import NotATableError, as_utf8
from ordinal_core.data.table.signatures import is_workbook
from ordinal_core.errors import InputError, counted, listed, quoted

_TAG = re.compile(r"([Oo0])|([BIELSUbielsu])(?:[-_](.+))?")
_EXAMPLE = "Put a token and its tag on each line, with a blank line between sentences. Tags are O, B-kind and I-kind."


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentences as their words and tags, with notices about how their file was read."""

    words: tuple[tuple[str, ...], ...]
    tags: tuple[tuple[str, ...], ...]
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.words)

    def part(self, chosen: list[int]) -> "Corpus":
        """Return the corpus of the chosen sentences."""
        return Corpus(tuple(self.words[i] for i in chosen), tuple(self.tags[i] for i in chosen))


def parse_corpus(content: bytes) -> Corpus:
    """Parse a BIO file. A sentence with a bad line is left out.

    If there are several columns, the first is the token and the last is its tag.
    """
    if len(content) > limits.TABLE_BYTES:
        raise grid.too_large()
    if is_workbook(content):
        raise InputError(f"This file is a workbook or an archive. Save the sentences as plain text. {_EXAMPLE}")
    try:
        content, remarks = as_utf8(content, None, _starts_tagged(content))
    except NotATableError as error:
        raise InputError(f"This file is {error.kind}, not tagged text. {_EXAMPLE}") from None
    notices = [remark.text.partition(" If ")[0] for remark in remarks]  # a corpus has no choice of encoding
    words = []
    faults = []
    tags: list[tuple[str, ...]] = []
    for sentence in _sentences(_lines(content)):
        found = [_tag(cells) for _, cells in sentence]
        if sentence[0][0] == 1 and _is_pair(sentence[0][1]) and found[0] is None and all(found[1:]):
            notices.append("Line 1 has no tag, and was taken for a heading.")
            sentence = sentence[1:]
            found = found[1:]
        if None in found:
            line, cells = sentence[found.index(None)]
            faults.append(
                f"line {line:,} ends in {quoted(cells[-1], 30)}, which is not a BIO tag"
                if _is_pair(cells)
                else f"line {line:,}, {quoted(' '.join(cells), 40)}, is not a token and its tag"
            )
        elif sentence:
            words.append(tuple(cells[0] for _, cells in sentence))
            tags.append(tuple(filter(None, found)))
    if len(faults) >= len(words):
        cause = f"Most sentences cannot be read: {faults[0]}" if faults else "The file holds no tagged sentence"
        raise InputError(f"{cause}. {_EXAMPLE}")
    if faults:
        more = "; …" if len(faults) > 3 else ""
        notices.append(f"Left out {counted(len(faults), 'sentence')}: {'; '.join(faults[:3])}{more}.")
    kinds = Counter(chain.from_iterable(tags))
    if len(kinds) > limits.RANKS:
        raise InputError(
            f"The file has {len(kinds):,} tags, past the limit of {limits.RANKS}: {listed(kinds)}. Merge some."
        )
    return Corpus(tuple(words), tuple(tags), tuple(notices))


def _lines(content: bytes) -> Iterator[str]:
    """Return the file's lines, after checking that they are within the limits."""
    try:
        count = sum(1 for _ in islice(text_lines(content), limits.TABLE_ROWS + 1))
    except InputError:
        raise InputError(f"A line of this file is far too long for a token and its tag. {_EXAMPLE}") from None
    if count > limits.TABLE_ROWS:
        raise InputError(f"The file has more than the limit of {limits.TABLE_ROWS:,} lines. Keep fewer sentences.")
    return text_lines(content)


def _starts_tagged(content: bytes) -> bool:
    """Check whether the first line ends in a tag. If so, the file is not JSON or HTML, whatever its first token."""
    return _tag(content[:200].decode("latin-1").partition("\n")[0].split()) is not None


def _is_pair(cells: list[str]) -> bool:
    return len(cells) > 1 and cells[0] != ""


def _tag(cells: list[str]) -> str | None:
    """Return the line's tag in its usual spelling, or None if it has none."""
    found = _TAG.fullmatch(cells[-1]) if _is_pair(cells) else None
    if found is None:
        return None
    outside, prefix, kind = found.groups()
    if outside:
        return "O"
    return f"{prefix.upper()}-{kind}" if kind else prefix.upper()


def _cells(line: str, separator: str) -> list[str]:
    """Split a line into cells. With no `separator`, split at tabs if there are any, and otherwise at spaces."""
    line = line.strip()
    if not separator:
        cells = [cell for cell in line.split("\t") if cell.strip()] if "\t" in line else line.split()
    else:
        token, _, tag = line.rpartition(separator)
        cells = [token, tag]
    cells = [_unquoted(cell.strip()) for cell in cells]
    return cells if any(cells) and cells != ['""', '""'] else []  # a spreadsheet's blank row


def _unquoted(cell: str) -> str:
    """Remove CSV quoting from a cell. A token that is itself one or two quotation marks is left alone."""
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell


def _sentences(lines: Iterator[str]) -> Iterator[list[tuple[int, list[str]]]]:
    """Yield each sentence as the line number and the cells of each of its lines."""
    head = list(islice(lines, 200))
    separator = max(("", ",", ";"), key=lambda mark: sum(_tag(_cells(line, mark)) is not None for line in head))
    sentence: list[tuple[int, list[str]]] = []
    for number, line in enumerate(chain(head, lines, [""]), 1):
        cells = _cells(line, separator)
        if cells and cells[0] != "-DOCSTART-":
            if not line.startswith("#") or _tag(cells):
                sentence.append((number, cells))
        elif sentence:
            yield sentence
            sentence = []
        if len(sentence) > limits.SENTENCE_TOKENS:
            raise InputError(
                f"The sentence from line {sentence[0][0]:,} is longer than the limit of {limits.SENTENCE_TOKENS:,} "
                f"tokens. {_EXAMPLE}"
            )
