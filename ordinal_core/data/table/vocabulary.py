"""The words that the reader knows, from vocabulary.toml, which explains them."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files

_WORDS = tomllib.loads((files(__package__) / "vocabulary.toml").read_text(encoding="utf-8"))


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern that matches what any of these does. With none it matches nothing."""
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns) or "(?!)")


SCALES: list[str] = _WORDS["scales"]["usual"]
STRENGTHS: list[str] = _WORDS["scales"]["strengths"]
DENIALS: list[str] = _WORDS["scales"]["denials"]
MIDPOINTS = frozenset(_WORDS["scales"]["midpoints"])

MISSING = frozenset(["", *_WORDS["missing"]["cells"]])
NO_OPINION = frozenset(_WORDS["missing"]["no_opinion"])
NO_EXPERIENCE = frozenset(_WORDS["missing"]["no_experience"])
NON_ANSWERS = frozenset(_WORDS["missing"]["non_answers"]) | NO_OPINION | NO_EXPERIENCE

BELOW = "|".join(_WORDS["numbers"]["below"])
ABOVE = "|".join(_WORDS["numbers"]["above"])
UNITS = f"(?:{'|'.join(_WORDS['numbers']['units'])})s?"

COLUMN_NAMES = {kind: _any_of(patterns) for kind, patterns in _WORDS["columns"].items()}
ROW_NAMES = {statistic: _any_of(patterns) for statistic, patterns in _WORDS["rows"].items()}


@dataclass(frozen=True)
class Tool:
    """The names of the columns that a survey tool adds for its own records."""

    distinctive: re.Pattern[str]
    ordinary: re.Pattern[str]
    status_names: re.Pattern[str]
    status_values: list[list[str]]


TOOLS = [
    Tool(
        _any_of(tool.get("distinctive", [])),
        _any_of(tool.get("ordinary", [])),
        _any_of(tool.get("statuses", {}).get("names", [])),
        tool.get("statuses", {}).get("values", []),
    )
    for tool in _WORDS["tools"].values()
]
