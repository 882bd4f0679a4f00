"""Find the order of a label's answers from their wording. Alphabetical order is never used."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from ordinal_core.data.table import vocabulary
from ordinal_core.data.table.numbers import Form, Mark, read_number
from ordinal_core.data.table.spelling import coded, fold

Positions = Sequence[tuple[float, ...] | float]

_NUMBER = r"(?<![\d.,])(?:(?<!\w)[-\u2212])?(?:\d{1,3}(?:[.,' ]\d{3})+(?![\d.,])|\d+(?:[.,]\d+)*(?:e[-+]?\d+)?)"
_BOUND = r"[-+]?(?:inf|\d+\.?\d*(?:e[-+]?\d+)?)"
_BELOW = r"<|≤|\b(?:under|below|less|fewer|up to)\b"
_ABOVE = r">|≥|\+|\b(?:over|above|more|older)\b"
_RANGE_WORDS = rf"{_BELOW}|{_ABOVE}|\b(?:to|or|and|than|from|between|st|nd|rd|th)\b|s\b|[^\w]"
_UNIT = rf"\d\+?(?:\s*|-|\s*\()({vocabulary.UNITS})\b"
_MULTIPLIERS = ("thousand", "million", "billion", "lakh", "crore")
_ROMAN = {numeral: str(i) for i, numeral in enumerate(["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"], 1)}


def _places(levels: Sequence[str]) -> dict[str, int]:
    """Map each word of a scale to the position of its level."""
    return {word: place for place, level in enumerate(levels) for word in level.split("|")}


_SCALES = [_places(scale.split(", ")) for scale in vocabulary.SCALES]
_STRENGTHS = _places((*vocabulary.DENIALS, *vocabulary.STRENGTHS))


def known_order(answers: Sequence[str]) -> list[str] | None:
    """Sort the answers from lowest to highest, or return None if the user has to give their order."""
    readers: tuple[Callable[[list[str]], Positions | None], ...] = (_by_number, _by_scale, _by_strength)
    for read in readers:
        positions = read([fold(answer) for answer in answers])
        if positions is not None and len(set(positions)) == len(answers):
            return [answer for _, answer in sorted(zip(positions, answers, strict=True))]
    return None


def is_known_scale(answers: Sequence[str]) -> bool:
    """Say whether the answers' own words prove that they lie on a scale. "Site 1" and "Site 2" are only numbered."""
    folded = [fold(answer) for answer in answers]
    words = [pair[1] if (pair := coded(answer)) else answer for answer in folded]
    are_bands = (
        sum(bool(re.search(rf"\d ?(?:[-\u2013]|to) ?\D?\d|{_BELOW}|{_ABOVE}", answer)) for answer in folded) >= 2
    )
    is_worded = are_bands or _by_scale(words) or _by_strength(words)
    return len(answers) > 1 and bool(is_worded) and known_order(answers) is not None


def _by_number(answers: list[str]) -> Positions | None:
    """Order numbers, codes ("1 - Poor"), and phrases that differ only in a number ("Stage II", "18-29", "60+")."""
    if all(re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", answer) for answer in answers):
        return [float(answer) for answer in answers]
    if by_value := _by_value(answers):
        return by_value
    bounds = [re.fullmatch(rf"[\[(]({_BOUND}), ?{_BOUND}[\])]", answer) for answer in answers]
    if all(bounds):  # intervals, as R and pandas write them
        return [float(match[1]) for match in bounds if match]
    answers = _without_roman_numerals(answers)
    without_numbers = [re.sub(_NUMBER, " ", answer) for answer in answers]
    stems = [re.sub(_RANGE_WORDS, "", rest) for rest in without_numbers]
    if _mixes_units(answers, stems):
        return None
    for code in (r"^\(?(-?\d+)(?:\s*[-\u2013.:=()_]\s*[^\W\d].*)?$", r"\((-?\d+)\)$"):
        codes = [re.search(code, answer) for answer in answers]
        if all(codes):
            return [float(match[1]) for match in codes if match]
    numbers = [re.search(_NUMBER, answer) for answer in answers]
    if not all(numbers):
        return None
    values = _values([match[0] for match in numbers if match])
    if values is None:
        return None
    if len(set(stems) - {""}) > 1:  # the numbers then have to be codes, as in "1 Poor"
        by_words = _by_scale(without_numbers) or _by_strength(without_numbers)
        are_consecutive = min(values) <= 1 and all(b - a == 1 for a, b in pairwise(sorted(values)))
        has_labelled_ends = "" in stems and max(values) <= 10
        if any(match and match.start() for match in numbers) or not (are_consecutive or has_labelled_ends or by_words):
            return None
    # Among equal numbers, "under 18" comes before "18-29", and "over 18" after it.
    tie_breakers = [bool(re.search(_ABOVE, rest)) - bool(re.search(_BELOW, rest)) for rest in without_numbers]
    return list(zip(values, tie_breakers, strict=True))


def _by_value(answers: list[str]) -> Positions | None:
    """Order answers that are all numbers as people write them, such as 1½, 4:48, 7 / 12 and 10+."""
    numbers = [read_number(answer) for answer in answers]
    known = [each for each in numbers if each and each.mark < Mark.POINT_OR_THOUSANDS]
    forms = {each.form for each in known}
    if len(known) < len(answers) or any(each.unit and each.form != Form.OUT_OF for each in known):
        return None
    if {Form.HOURS_MINUTES, Form.WITH_SECONDS} <= forms:
        return None
    ends = {Form.AT_MOST: -1, Form.AT_LEAST: 1}
    return [(each.value / int(each.unit[1:] or 1), ends.get(each.form, 0)) for each in known]


def _without_roman_numerals(answers: list[str]) -> list[str]:
    """Write a last word such as "iii" in digits. An X far from the others may mean "not assessed", so it stays."""
    last_words = {answer.rpartition(" ")[2] for answer in answers}
    numerals = dict(_ROMAN)
    if not last_words & {"vi", "vii", "viii", "ix"}:
        del numerals["x"]
    return [re.sub(r"\b[ivx]+$", lambda match: numerals.get(match[0], match[0]), answer) for answer in answers]


def _mixes_units(answers: list[str], stems: list[str]) -> bool:
    """Check for different units, as in "6 mo" and "5 yr", "$500" and "$2k", "$9" and "€8", or "1/2" and "3/8"."""
    units = {frozenset(unit.removesuffix("s") for unit in re.findall(_UNIT, answer)) for answer in answers}
    has_one_wording = len({re.sub(r"[\d.,]+", "0", stem) for stem in stems} - {""}) == 1
    all_units = [unit for each in units for unit in each]
    are_plain_words = all(len(unit) > 3 and unit not in _MULTIPLIERS for unit in all_units)
    if has_one_wording and are_plain_words:
        units -= {frozenset()}  # an answer may omit the unit, like "18-29" beside "60+ years"
    signs = [{sign for answer in answers for sign in re.findall(kind, answer)} for kind in (r"[$€£¥₹]", r"\d/(\d+)")]
    return len(units) > 1 or any(len(found) > 1 for found in signs)


def _values(numbers: list[str]) -> list[float] | None:
    """Convert the numbers to floats, or return None if their order is ambiguous.

    1.000 and 1,000 can be read in two ways. Round ones are taken as thousands. Otherwise both readings must give the
    same order.
    """
    numbers = [re.sub("[' ]", "", number).replace("\u2212", "-") for number in numbers]
    grouped = [bool(re.fullmatch(r"-?[1-9]\d{0,2}(?:[.,]\d{3})+", number)) for number in numbers]
    small = [float(re.sub(r"[.,](?=.*[.,])", "", number).replace(",", ".")) for number in numbers]
    large = [float(re.sub("[.,]", "", n)) if g else value for n, g, value in zip(numbers, grouped, small, strict=True)]
    is_round = any(g and re.search("(00|01|99)$", n) for n, g in zip(numbers, grouped, strict=True))
    has_decimals = any(not g and re.search("[.,]", n) for n, g in zip(numbers, grouped, strict=True))
    if is_round and not has_decimals:
        return large
    in_order_of_large = [value for _, value in sorted(zip(large, small, strict=True))]
    return small if sorted(small) == in_order_of_large else None


def _words(answer: str) -> str:
    return " ".join(re.sub(r"[-_,.!]", " ", answer).split())


def _by_scale(answers: list[str]) -> Positions | None:
    """Order answers that all belong to a usual scale, unless two such scales disagree about them."""
    phrases = [_words(answer).split() for answer in answers]
    if all(len(phrase) > 1 and phrase[-1] == phrases[0][-1] for phrase in phrases):
        shortened = _by_scale([" ".join(phrase[:-1]) for phrase in phrases])  # "low risk", "high risk"
        if shortened:
            return shortened
    words = [" ".join(phrase) for phrase in phrases]
    orders = set()
    for scale in _SCALES:
        if not all(word in scale for word in words):
            continue
        places = [scale[word] for word in words]
        if len(set(places)) == len(words):
            orders.add(tuple(sorted(places).index(place) for place in places))
    return orders.pop() if len(orders) == 1 else None


def _by_strength(answers: list[str]) -> Positions | None:
    """Order one word at several strengths, with or without its opposite: "strongly disagree" … "agree"."""
    parts: list[tuple[str, int] | None] = []
    for answer in answers:
        phrase = re.sub(r"^(yes|no) (?=\w+ |\w+$)", "", _words(answer)) if "," in answer else _words(answer)
        if phrase in vocabulary.MIDPOINTS or phrase.startswith("neither"):
            parts.append(None)
            continue
        phrase = re.sub(r"^not (.+) at all$", r"not at all \1", phrase)
        strength = max((s for s in _STRENGTHS if f" {s} " in f" {phrase} "), key=len, default="")
        parts.append((" ".join(f" {phrase} ".replace(f" {strength} ", " ", 1).split()), _STRENGTHS[strength]))
    stems = sorted({part[0] for part in parts if part} - {""}, key=len) or [""]
    has_opposite = len(stems) == 2 and stems[1] in [prefix + stems[0] for prefix in ("dis", "un", "in", "im", "ir")]
    if len(stems) > 1 and not has_opposite:
        return None
    denial = len(vocabulary.DENIALS) - 0.5  # strengths below it deny the word, so they fall under the midpoint
    positions = []
    for part in parts:
        if part is None:
            positions.append(0.0)
            continue
        stem, level = part
        is_opposite = has_opposite and stem == stems[1]
        positions.append(denial - level if is_opposite else level - denial)
    return positions
