"""Choosing the two methods to compare, and the controls that only some methods have."""

import streamlit as st

from ordinal_lab.engine.page import Context
from ordinal_lab.features.plane.compared import Compared
from ordinal_lab.hosts.streamlit import stage
from ordinal_lab.hosts.streamlit.bound import control
from ordinal_lab.models.methods import METHODS

ON_STAGE = ("step",)


def method_controls(context: Context) -> None:
    chosen = context[Compared]
    stage.grid()
    for column, side in zip(st.columns(2, gap="xsmall"), ("left", "right"), strict=True):
        with column:
            control(chosen, side)
    for name in dict.fromkeys([*METHODS[chosen.left].own, *METHODS[chosen.right].own]):
        if name not in ON_STAGE:
            control(context.settings, name)
