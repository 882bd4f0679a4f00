"""When two spellings are one answer, and what an answer's wording says about it."""

import re
import unicodedata

from ordinal_core.data.table.scales import NON_ANSWERS

_CODE_FIRST = re.compile(r"[(\[]?(?P<code>-?\d{1,4})(?:\s*[-\u2013\u2014.:=()\]_]\s*|\s+)(?P<words>[^\W\d].*)")
_CODE_LAST = re.compile(r"(?P<words>[^\W\d]\D*?)(?:\s*[-\u2013\u2014:=]\s*|\s*[(\[]|\s+)(?P<code>-?\d{1,4})[)\]]?")


def fold(text: str) -> str:
    """The form in which two spellings of one answer are equal."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'").split())


def number_name(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def number_in(text: str) -> float | None:
    """If the text is just a number."""
    try:
        return float(text.replace("\u2212", "-"))
    except ValueError:
        return None


def answer_key(answer: str) -> str:
    """Like `fold`, and the same for "2" and "2.0"."""
    return fold(answer) if (number := number_in(answer)) is None else number_name(number)


def coded(answer: str) -> tuple[int, str] | None:
    """The code and the words of "5 - Strongly agree" or "Strongly agree (5)"."""
    match = _CODE_FIRST.fullmatch(fold(answer).replace("\u2212", "-")) or _CODE_LAST.fullmatch(fold(answer))
    return (int(match["code"]), match["words"].strip(" )")) if match else None


def code_of(answer: str) -> float | None:
    """The number that an answer is, or is coded with."""
    return parts[0] if (parts := coded(answer)) else number_in(answer)


def is_non_answer(answer: str) -> bool:
    words = parts[1] if (parts := coded(answer)) else fold(answer)
    return all(part.strip(" .()[]") in NON_ANSWERS for part in words.split("/"))
