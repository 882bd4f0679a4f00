"""The Streamlit component that mounts a piece of the stage."""

import json
from typing import Any

import streamlit as st

from ordinal_lab.figures.style import THEMES, Figure
from ordinal_lab.figures.wire import as_json
from ordinal_lab.hosts.streamlit import assets, internals
from ordinal_lab.models.explain import Verdict
from ordinal_lab.text import file_name, plotted


@st.cache_resource(show_spinner=False)
def _component(runtime_id: int) -> Any:
    """Register the component, once for each runtime."""
    host, stage, plotly = (f"{assets.url_paths()[folder]}/" for folder in (assets.HOST, assets.STAGE, assets.PLOTLY))
    script = f"""
const at = (path) => new URL(path, document.baseURI).href;
const ready = Promise.all([import(at("{host}mount.js")), import(at("{stage}stage.js"))]);
const assets = {{plotly: at("{plotly}plotly.min.js"), style: at("{stage}canvas.css"), themes: {json.dumps(THEMES)}}};
export default function (component) {{
  ready.then(([host, {{ Stage }}]) => host.update(component, Stage, assets));
  return () => {{ ready.then(([host]) => host.release(component)); }};
}}"""
    return st.components.v2.component("ordinal_lab_stage", js=script, isolate_styles=False)


def mount(piece: str, key: str, **options: Any) -> None:
    """Put a piece of the stage on the page. stage/static/stage.js lists the pieces.

    The component's one trigger carries nothing, and only asks for a rerun.
    """
    component = _component(internals.runtime_id())
    component(key=key, data={"piece": piece, **options}, on_rerun_change=lambda: None)


def chart(
    figure: Figure, key: str, *, height: str, description: str, verdict: Verdict | None = None, **options: Any
) -> None:
    """Show a figure that is sent with the page instead of over the socket. `options` are those of chart.js."""
    # The figure goes as one string, so that Streamlit need not walk through it.
    shown = {"json": as_json(figure), "verdict": verdict and vars(verdict), "name": file_name(key)}
    shown["caption"] = plotted(f"{verdict.headline}: {verdict.reason}" if verdict else description, 400)
    mount("chart", key, height=height, description=description, **(shown | options))
