"""Widgets that show a value kept elsewhere, since Streamlit forgets a widget's own on a change of page."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, change: Callable[[Any], object], **options: Any
) -> None:
    """`change` gets the user's new value before the page runs again."""
    st.session_state[key] = value  # even if it is unchanged: only an assignment reaches a widget that is mounted anew
    widget(label, key=key, on_change=lambda: change(st.session_state[key]), **options)


def stepped(
    label: str, key: str, value: float, steps: Sequence[float], change: Callable[[Any], object], **options: Any
) -> None:
    """A slider over uneven steps. A value from a link that lies between them becomes a step of its own."""
    options.setdefault("format_func", lambda step: f"{step:,.10g}")
    bound(st.select_slider, label, key, value, change, options=sorted({*steps, value}), **options)
