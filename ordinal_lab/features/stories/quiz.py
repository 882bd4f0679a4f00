"""Reading and grading an answer to a step's question. The real model gives the right one."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ordinal_core.errors import InputError, quoted
from ordinal_lab.features.stories import facts
from ordinal_lab.features.stories.facts import Facts
from ordinal_lab.features.stories.story import Question
from ordinal_lab.text import joined

# Numbers are shown with two decimals, and a student may add up two that were rounded.
TOLERANCE = 0.0101
Value = int | float | frozenset[int]


@dataclass(frozen=True)
class Quiz:
    """An answer is an option's number from 1, a number, or a set of objects."""

    question: Question
    given: Facts

    def _value(self, expression: str) -> Any:
        value = facts.evaluate(expression, self.given, self.given)
        return frozenset(value) if isinstance(value, list) and all(isinstance(each, int) for each in value) else value

    def right_answer(self) -> Value:
        value, count = self._value(self.question.answer), len(self.question.options)
        if count:
            number = int(value) if isinstance(value, str) and value.strip().isdecimal() else value
            if not isinstance(number, int | float) or number not in range(1, count + 1):
                raise InputError(f"its answer gives {quoted(value)}, but the options are numbered 1 to {count}")
            return int(number)
        if not isinstance(value, int | float | frozenset):
            raise InputError("its answer must give a number or a list of objects, or else the question needs options")
        return value if isinstance(value, frozenset) else float(value)

    def mistakes(self) -> list[tuple[Value, str]]:
        return [(self._value(expression), text) for expression, text in self.question.mistakes]

    def read(self, text: str) -> Value:
        """Raises InputError for a text that is no answer of the right kind, and so no attempt."""
        right, plain = self.right_answer(), text.strip().lower().replace("−", "-")
        if isinstance(right, frozenset):
            if not re.fullmatch(r"none|[0-9]+(?:(?:[\s,;]|and)+[0-9]+)*", plain):
                raise InputError("Type the objects' numbers, such as 2, 5. If there is no such object, type none.")
            return frozenset(map(int, re.findall(r"[0-9]+", plain)))
        if re.fullmatch(r"[-+]?(?:[0-9]*[.,]?[0-9]+|[0-9]+/0*[1-9][0-9]*)", plain.replace(" ", "")):
            number = float(Fraction(plain.replace(" ", "").replace(",", ".")))
            if not self.question.options:
                return number
            if number in range(1, len(self.question.options) + 1):
                return int(number)
        raise InputError(
            "Choose one of the options." if self.question.options else "Type a number, such as 1.25 or 5/4."
        )

    def _matches(self, text: str, value: Value) -> bool:
        try:
            own = self.read(text)
        except InputError:
            return False
        if isinstance(own, frozenset) or isinstance(value, frozenset):
            return own == value
        return abs(own - value) <= TOLERANCE

    def is_right(self, text: str) -> bool:
        return self._matches(text, self.right_answer())

    def explanation(self, text: str) -> str | None:
        """Of a wrong answer, as the lesson has it, if it foresaw that one."""
        foreseen = [*enumerate(self.question.wrong, 1), *self.mistakes()]
        return next((why for value, why in foreseen if why and self._matches(text, value)), None)

    def written(self, value: Value) -> str:
        if isinstance(value, frozenset):
            return joined([str(each) for each in sorted(value)], 50) or "none"
        return self.question.options[int(value) - 1] if self.question.options else str(facts.shown(float(value)))
