"""Jinja's sandbox, as lessons use it. Jinja is slow to import, so this module is imported at its first use."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from jinja2 import StrictUndefined, Undefined, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ordinal_core.errors import InputError
from ordinal_lab.features.stories.printing import NOT_PRINTABLE, printed_number


def _printed(value: Any) -> str:
    """Return a number, a word or a list of those as a lesson shows it."""
    if isinstance(value, Undefined | str | int | np.integer | np.bool_):
        return str(value)  # an undefined name raises its own error
    if isinstance(value, dict):
        return _printed(list(value.values()))
    if isinstance(value, list | tuple | range):
        return ", ".join(_printed(item) for item in value) or "none"
    if not isinstance(value, float):
        raise InputError(NOT_PRINTABLE)
    return printed_number(value)


@pass_context
def _print_and_collect(context: Context, value: Any) -> str:
    """Print a value, and add it to the list of printed numbers if it is one."""
    if isinstance(value, float):
        context["_numbers"].append(value)
    return _printed(value)


class _Environment(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"**"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        math.pow(left, right)  # it overflows at once, where whole numbers would take for ever
        return left**right


# Jinja's optimiser would write an infinite constant into its code as the undefined name "inf".
_TEMPLATES = _Environment(undefined=StrictUndefined, finalize=_print_and_collect, optimized=False)
compiled_text = lru_cache(500)(_TEMPLATES.from_string)
_compiled_expression = lru_cache(500)(_TEMPLATES.compile_expression)


def value_of(expression: str, variables: dict[str, Any]) -> Any:
    """Return the value of one expression, or raise Jinja's error."""
    value = _compiled_expression(expression, undefined_to_none=False)(variables)
    if isinstance(value, Undefined):
        str(value)  # which raises an error that names what is undefined
    return value
