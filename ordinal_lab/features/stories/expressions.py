"""Evaluating the Jinja expressions of a lesson file. Whatever goes wrong in one becomes an InputError."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.stories.facts import Facts
from ordinal_lab.features.stories.printing import NOT_PRINTABLE

# How Python writes an object, a method or a class that a filter or ~ has turned into text.
_PYTHON_OBJECT = re.compile(r" at 0x[0-9a-fA-F]+|<class '|<built-in ")


class _LazyModel:
    """A model that is trained only if the expression asks for one of its facts."""

    def __init__(self, facts: Facts, name: str) -> None:
        self._facts = facts
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(getattr(self._facts, self._name), attribute)


def _variables(given: Facts, now: Facts) -> dict[str, Any]:
    """Return the names that an expression can use.

    All but `now` are about the scene as it was `given`, so that a text stays true while the student edits.
    """
    models: dict[str, Any] = {name: _LazyModel(given, name) for name in ("model", "tfm", "ffm", "auto")}
    return models | {"C": given.C, "n": given.n, "at": given.at, "new": given.new, "given": given, "now": now}


@contextmanager
def _as_input_error(what: str) -> Iterator[None]:
    """Turn any error in the block into an InputError that begins with `what`, and names no Python object."""
    try:
        yield
    except PendingError:
        raise
    except Exception as error:  # an expression can reach any part of the library, with any arguments
        cause = str(error).rstrip(".")
        if not cause or _PYTHON_OBJECT.search(cause):
            cause = "it asks for something that the model does not have"
        raise InputError(f"{what}: {cause}.") from None


def render(text: str, given: Facts, now: Facts, numbers: list[float] | None = None) -> str:
    """Fill in a text's expressions. The exact value of each number that it prints is added to `numbers`."""
    from ordinal_lab.features.stories import sandbox

    with _as_input_error("its text cannot be filled in"):
        filled = sandbox.compiled_text(text).render(_variables(given, now), _numbers=[] if numbers is None else numbers)
        if _PYTHON_OBJECT.search(filled) and not _PYTHON_OBJECT.search(text):
            raise InputError(NOT_PRINTABLE)
        return filled


def evaluate(expression: str, given: Facts, now: Facts) -> Any:
    """Return the value of one expression."""
    from ordinal_lab.features.stories import sandbox

    with _as_input_error(f"{quoted(expression)} cannot be worked out"):
        return sandbox.value_of(expression, _variables(given, now))


def holds(check: str, given: Facts, now: Facts) -> bool:
    """Whether a challenge's check is true."""
    value = evaluate(check, given, now)
    if callable(value) or isinstance(value, _LazyModel | Facts):
        raise InputError(f"{quoted(check)} is neither true nor false. Compare a fact, as in now.C > 5.")
    return bool(value)
