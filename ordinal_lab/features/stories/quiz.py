"""Reading and grading an answer to a step's question. The real model gives the right one."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import permutations
from typing import Any

from ordinal_core.errors import InputError, quoted
from ordinal_lab.features.stories import expressions
from ordinal_lab.features.stories.answers import LONGEST_OPTION
from ordinal_lab.features.stories.facts import Facts
from ordinal_lab.features.stories.printing import printed_number
from ordinal_lab.features.stories.story import Question
from ordinal_lab.text import joined, number

Value = int | float | frozenset[int]
_ROUNDING_NOISE = 1e-7
_LIST_OF_OBJECTS = re.compile(r"none|[0-9]+(?:(?:[\s,;]|and)+[0-9]+)*")
_DECIMAL_OR_FRACTION = re.compile(r"[-+]?(?:[0-9]*[.,]?[0-9]+|[0-9]+/0*[1-9][0-9]*)")


def _parse_number(text: str) -> float | None:
    """Read a fraction, or a decimal with a point or a comma. Return None for anything else."""
    text = text.replace(" ", "")
    if not _DECIMAL_OR_FRACTION.fullmatch(text):
        return None
    return float(Fraction(text.replace(",", ".")))


def _as_printed(value: float) -> float:
    return float(number(value).replace("−", "-"))


def _last_digit(value: float) -> float:
    """Return the place value of the last digit that is printed: 0.01, but for a small number its second digit's."""
    if 1e-12 < abs(value) < 0.05:
        return float(10.0 ** (math.floor(math.log10(abs(value)) + 1e-9) - 1))
    return 0.01


@dataclass(frozen=True)
class Quiz:
    """A step's question on its `given` scene. `text` is the step's text, which stands above the question.

    An answer is an option's number from 1, a number, or a set of objects.
    """

    question: Question
    given: Facts
    text: str = ""

    def _evaluate(self, expression: str, what: str) -> Value:
        value: Any = expressions.evaluate(expression, self.given, self.given)
        if isinstance(value, list) and all(isinstance(each, int) for each in value):
            return frozenset(value)
        if isinstance(value, str) and self.question.options and value.strip().isdecimal():
            return int(value)
        if not isinstance(value, int | float) or not abs(value) < 1e300:
            raise InputError(f"{what} {quoted(expression)} must give a finite number, or a list of objects")
        return value

    def right_answer(self) -> Value:
        """Evaluate the question's `answer`. Raises InputError if that gives no answer of the right kind."""
        value = self._evaluate(self.question.answer, "its answer")
        count = len(self.question.options)
        if not count:
            return value if isinstance(value, frozenset) else float(value)
        if isinstance(value, frozenset) or value not in range(1, count + 1):
            given = "a list" if isinstance(value, frozenset) else quoted(value)
            raise InputError(f"its answer gives {given}, but the options are numbered 1 to {count}")
        return int(value)

    def mistakes(self) -> list[tuple[Value, str]]:
        """Return the likely wrong answers, each with its explanation."""
        return [(self._evaluate(expression, "its mistake"), text) for expression, text in self.question.mistakes]

    def read(self, text: str) -> Value:
        """Parse what the student typed. Raises InputError if it is no answer of the right kind, and so no attempt."""
        text = text.strip().lower().replace("−", "-")
        if isinstance(self.right_answer(), frozenset):
            if not _LIST_OF_OBJECTS.fullmatch(text):
                raise InputError("Type the objects' numbers, such as 2, 5. If there is no such object, type none.")
            return frozenset(int(digits) for digits in re.findall(r"[0-9]+", text))
        typed = _parse_number(text)
        if self.question.options:
            if typed is None or typed not in range(1, len(self.question.options) + 1):
                raise InputError("Choose one of the options.")
            return int(typed)
        if typed is None:
            raise InputError("Type a number, such as 1.25 or 5/4.")
        return typed

    def _matches(self, text: str, value: Value) -> bool:
        try:
            typed = self.read(text)
        except InputError:
            return False
        if isinstance(typed, frozenset) or isinstance(value, frozenset):
            return typed == value
        return self._is_close(typed, value)

    @cached_property
    def _printed_numbers(self) -> list[float]:
        """The exact values of the numbers that the step prints for the student to work with."""
        numbers: list[float] = []
        with suppress(InputError):  # a text about the student's own line cannot be filled in from the given scene
            expressions.render(self.question.ask, self.given, self.given, numbers)
            expressions.render(self.text, self.given, self.given, numbers)
        return [value for value in numbers if math.isfinite(value)]

    def _is_close(self, typed: float, value: float) -> bool:
        """Whether a typed number is this value, as nearly as the digits that were shown allow.

        It must round to the value as that is printed. If the step's own numbers were rounded, the last digit may be off
        by one, and the sum or difference of two of them counts as it comes out from their printed digits.
        """
        numbers = self._printed_numbers
        is_exact = all(abs(_as_printed(each) - each) <= _ROUNDING_NOISE for each in numbers)
        tolerance = _last_digit(value) * (0.505 if is_exact else 1.01)
        if abs(typed - value) <= tolerance:
            return True
        for first, second in permutations(numbers, 2):
            for sign in (1, -1):
                gives_value = abs(first + sign * second - value) <= _ROUNDING_NOISE
                if gives_value and abs(_as_printed(first) + sign * _as_printed(second) - typed) <= _ROUNDING_NOISE:
                    return True
        return False

    def is_right(self, text: str) -> bool:
        return self._matches(text, self.right_answer())

    def explanation(self, text: str) -> str | None:
        """Return the lesson's explanation of this wrong answer, or None if it has none."""
        for value, explanation in [*enumerate(self.question.wrong, 1), *self.mistakes()]:
            if explanation and self._matches(text, value):
                return explanation
        return None

    def plain_text(self, text: str) -> str:
        """Fill in a text's expressions, and remove its Markdown emphasis."""
        return expressions.render(text, self.given, self.given).replace("*", "")

    @cached_property
    def _option_texts(self) -> list[str]:
        texts = []
        for option in self.question.options:
            try:
                texts.append(self.plain_text(option))
            except InputError:  # a text about the student's own line cannot be filled in from the given scene
                texts.append(option)
        return [text[:LONGEST_OPTION] for text in texts]

    def chosen_option(self, text: str) -> str:
        """Return the words of the option that this answer chooses, or "" if the question has no options.

        Raises InputError as `read` does.
        """
        value = self.read(text)
        return self._option_texts[value - 1] if isinstance(value, int) else ""

    def option_number(self, option: str) -> str | None:
        """Return the answer that chooses the option with these words, or None if there is no such option."""
        if option not in self._option_texts:
            return None
        return str(self._option_texts.index(option) + 1)

    def as_text(self, value: Value) -> str:
        """Return an answer as the student reads it."""
        if isinstance(value, frozenset):
            return joined([str(each) for each in sorted(value)], 50) or "none"
        return self.question.options[int(value) - 1] if self.question.options else printed_number(float(value))
