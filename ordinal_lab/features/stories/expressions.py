"""Evaluating the Jinja expressions of a lesson file. Whatever goes wrong in one becomes an InputError."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
from jinja2 import StrictUndefined, Undefined, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.stories.facts import Facts
from ordinal_lab.text import number

# How Python writes an object, a method or a class that a filter or ~ has turned into text.
_PYTHON_OBJECT = re.compile(r" at 0x[0-9a-fA-F]+|<class '|<built-in ")
_NOT_PRINTABLE = "it gives something that is neither a number, a word nor a list of those. Name a fact, as in tfm.h[1]"


def printed(value: Any) -> str:
    """Return a number, a word or a list of those as a lesson shows it."""
    if isinstance(value, Undefined | str | int | np.integer | np.bool_):
        return str(value)  # an undefined name raises its own error
    if isinstance(value, dict):
        return printed(list(value.values()))
    if isinstance(value, list | tuple | range):
        return ", ".join(printed(item) for item in value) or "none"
    if not isinstance(value, float):
        raise InputError(_NOT_PRINTABLE)
    if math.isnan(value):
        raise InputError("it gives no number")
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = number(value)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


@pass_context
def _print_and_collect(context: Context, value: Any) -> str:
    """Print a value, and add it to the list of printed numbers if it is one."""
    if isinstance(value, float):
        context["_numbers"].append(value)
    return printed(value)


class _Environment(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"**"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        math.pow(left, right)  # it overflows at once, where whole numbers would take for ever
        return left**right


# Jinja's optimiser would write an infinite constant into its code as the undefined name "inf".
_TEMPLATES = _Environment(undefined=StrictUndefined, finalize=_print_and_collect, optimized=False)
_template = lru_cache(500)(_TEMPLATES.from_string)
_expression = lru_cache(500)(_TEMPLATES.compile_expression)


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
    with _as_input_error("its text cannot be filled in"):
        filled = _template(text).render(_variables(given, now), _numbers=[] if numbers is None else numbers)
        if _PYTHON_OBJECT.search(filled) and not _PYTHON_OBJECT.search(text):
            raise InputError(_NOT_PRINTABLE)
        return filled


def evaluate(expression: str, given: Facts, now: Facts) -> Any:
    """Return the value of one expression."""
    with _as_input_error(f"{quoted(expression)} cannot be worked out"):
        value = _expression(expression, undefined_to_none=False)(_variables(given, now))
        if isinstance(value, Undefined):
            str(value)  # which raises an error that names what is undefined
        return value


def holds(check: str, given: Facts, now: Facts) -> bool:
    """Whether a challenge's check is true."""
    value = evaluate(check, given, now)
    if callable(value) or isinstance(value, _LazyModel | Facts):
        raise InputError(f"{quoted(check)} is neither true nor false. Compare a fact, as in now.C > 5.")
    return bool(value)
