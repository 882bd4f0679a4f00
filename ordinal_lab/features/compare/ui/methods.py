"""Choosing the two methods to compare and how to view them, and the controls that only some methods have."""

from typing import Any

import streamlit as st

from ordinal_lab.engine.compared import Compared
from ordinal_lab.engine.comparison import Comparison
from ordinal_lab.engine.methods import METHODS
from ordinal_lab.engine.page import Context
from ordinal_lab.hosts.streamlit.bound import bound, control
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.text import threshold_name

ON_STAGE = ("step",)


def method_controls(context: Context) -> None:
    chosen = context[Compared]
    control(chosen, "left")
    control(chosen, "right")
    for name in dict.fromkeys([*METHODS[chosen.left].own, *METHODS[chosen.right].own]):
        if name not in ON_STAGE:
            control(context.settings, name)


def view_controls(context: Context, pair: Comparison | None) -> None:
    threshold, count = context.settings.threshold, len(pair.left.thresholds) if pair else 0
    widget: Any = st.segmented_control if count < 9 else st.selectbox
    with st.container(horizontal=True, vertical_alignment="center"):
        control(context[Compared], "view", label_visibility="collapsed", width="content")
        st.space("stretch")
        st.text("Dim the objects that a threshold ignores:")
        bound(
            widget,
            "Threshold",
            "threshold" if count < 9 else "threshold-list",
            threshold if threshold <= count else 0,
            sender("threshold"),
            options=range(count + 1),
            format_func=lambda chosen: threshold_name(chosen - 1) if chosen else "off",
            label_visibility="collapsed",
            **({"required": True} if count < 9 else {"width": 120}),
        )
