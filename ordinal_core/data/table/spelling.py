"""Compare the spellings of answers, and read the codes in them."""

import re
import unicodedata
from collections.abc import Mapping

from ordinal_core.data.table.vocabulary import NO_OPINION, NON_ANSWERS

_BEFORE_FRACTION = re.compile(r"(?<=\d)(?=[¼½¾\u2150-\u215e])")
_CODE_FIRST = re.compile(r"[(\[]?(?P<code>-?\d{1,4})(?:\s*[-\u2013\u2014.:=()\]_]\s*|\s+)(?P<words>[^\W\d].*)")
_CODE_LAST = re.compile(r"(?P<words>[^\W\d]\D*?)(?:\s*[-\u2013\u2014:=]\s*|\s*[(\[]|\s+)(?P<code>-?\d{1,4})[)\]]?")


def fold(text: str) -> str:
    """Normalise case, spaces and Unicode forms, so that two spellings of one answer become equal."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _BEFORE_FRACTION.sub(" ", text))  # or 1½ would become 11⁄2
    return " ".join(text.casefold().replace("\u2019", "'").split())


def number_name(value: float) -> str:
    """Write a number in full, with no ".0" at its end."""
    return repr(float(value) + 0.0).removesuffix(".0")


def number_in(text: str) -> float | None:
    """Return the number that the text is, or None if it is not just a number."""
    try:
        return float(text.replace("\u2212", "-"))
    except ValueError:
        return None


def answer_key(answer: str) -> str:
    """Normalise an answer as `fold` does, and also make "2" and "2.0" equal."""
    number = number_in(answer)
    return fold(answer) if number is None else number_name(number)


def coded(answer: str) -> tuple[int, str] | None:
    """Split "5 - Strongly agree" or "Strongly agree (5)" into its code and words. Return None for other answers."""
    match = _CODE_FIRST.fullmatch(fold(answer).replace("\u2212", "-")) or _CODE_LAST.fullmatch(fold(answer))
    return (int(match["code"]), match["words"].strip(" )")) if match else None


def code_of(answer: str) -> float | None:
    """Return the number that an answer is, or is coded with, or None."""
    parts = coded(answer)
    return parts[0] if parts else number_in(answer)


def _phrases(answer: str) -> set[str]:
    """Split an answer such as "9 - N/A (did not use)" into its phrases, without its code."""
    parts = coded(answer)
    words = (parts[1] if parts else fold(answer)).replace("n/a", "na")
    return {phrase.strip(" .") for phrase in re.split(r"[/()\[\],;:]| [-\u2013\u2014] ", words)} - {""}


def is_non_answer(answer: str) -> bool:
    """Check for an answer such as "Don't know" or "9 - Refused"."""
    phrases = _phrases(answer)
    return bool(phrases) and phrases <= NON_ANSWERS


def non_answers(codes: Mapping[str, float | None]) -> list[str]:
    """Find the non-answers among a column's answers, which are given with their codes if they have any.

    "No opinion" is an answer if its code lies between two others of the scale, which proves it a midpoint.
    """
    suspects = [answer for answer in codes if is_non_answer(answer)]
    on_scale = {code for answer, code in codes.items() if answer not in suspects}

    def is_midpoint(answer: str) -> bool:
        code = codes[answer]
        return code is not None and {code - 1, code + 1} <= on_scale and bool(_phrases(answer) & NO_OPINION)

    return [answer for answer in suspects if not is_midpoint(answer)]
