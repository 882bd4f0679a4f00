"""Choosing the two methods to compare, and the controls that only some of them have."""

import time
from functools import partial

import streamlit as st

from ordinal_lab.engine.comparison import Comparison
from ordinal_lab.engine.trained import METHOD_NAMES, Online
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.compare.sweep import C_STEPS
from ordinal_lab.hosts.streamlit.bound import bound, stepped
from ordinal_lab.state.scene import METHODS

PAUSE = 0.9


def method_controls(work: Workspace) -> None:
    settings = work.scene.settings
    for side in ("left", "right"):
        bound(
            st.selectbox,
            side.capitalize(),
            f"method-{side}",
            getattr(settings, side),
            partial(_choose, work, side),
            options=METHODS,
            format_func=METHOD_NAMES.get,
        )
    if "margins" in (settings.left, settings.right):
        stepped(
            "C of sum of margins",
            "margins-C",
            settings.margins_C,
            (0, *C_STEPS[8:25]),
            lambda C: work.set(margins_C=C),
            format_func=lambda C: f"{C:g}" if C else "automatic",
            help="This method needs a C of its own: too small and it is unbounded, too large and a = 0.",
        )


def _choose(work: Workspace, side: str, method: str) -> None:
    work.set(**{side: method})


def _online(pair: Comparison | None) -> Online | None:
    return next((side for side in (pair.left, pair.right) if isinstance(side, Online)), None) if pair else None


def is_playing() -> bool:
    return bool(st.session_state.get("playing"))


def prank_controls(work: Workspace, pair: Comparison | None) -> bool:
    """Whether they are shown."""
    online, slot = _online(pair), st.container()
    if online is None or online.steps == 0:
        st.session_state["playing"] = False
        return False

    def go(step: int, playing: bool = False) -> None:
        work.set(step=step)
        st.session_state["playing"] = playing

    with slot.container(horizontal=True, vertical_alignment="center"):
        st.button("Back", on_click=partial(go, online.step - 1), disabled=online.step == 0)
        if is_playing():
            st.button("Pause", type="primary", on_click=partial(go, online.step))
        else:
            st.button("Play PRank", type="primary", on_click=partial(go, online.step % online.steps, True))
        st.button("Next", on_click=partial(go, online.step + 1), disabled=online.step == online.steps)
        bound(
            st.slider,
            "Corrections",
            "step",
            online.step,
            go,
            min_value=0,
            max_value=online.steps,
            label_visibility="collapsed",
        )
    return True


def play_on(work: Workspace, pair: Comparison | None) -> None:
    """Call it last: while PRank plays, it runs the page again with the next correction."""
    online = _online(pair)
    if online and is_playing():
        time.sleep(PAUSE)
        st.session_state["playing"] = online.step + 1 < online.steps  # also lets a click on Pause interrupt the run
        work.set(step=online.step + 1)
        st.rerun()
