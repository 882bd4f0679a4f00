"""Mount pieces of the stage. Its modules, the host's own and plotly.js are served by this app, and fetched once."""

import hashlib
import json
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from ordinal_lab.figures.style import THEMES, Figure
from ordinal_lab.figures.wire import as_json
from ordinal_lab.models.explain import Verdict
from ordinal_lab.text import file_name, plotted

_HOST = Path(__file__).parent / "static"
_STAGE = Path(str(files("ordinal_lab.stage") / "static"))
_PLOTLY = Path(str(files("plotly") / "package_data"))


@cache
def _folders() -> dict[str, Path]:
    """Each name holds a digest, so that a browser never keeps the files of an older version."""
    scripts = sorted([*_HOST.iterdir(), *_STAGE.iterdir()])
    own = hashlib.sha256(b"".join(path.read_bytes() for path in scripts)).hexdigest()[:10]
    return {
        f"host_{own}": _HOST,
        f"stage_{own}": _STAGE,
        f"plotly_{(_PLOTLY / 'plotly.min.js').stat().st_size}": _PLOTLY,
    }


@st.cache_resource(show_spinner=False)
def _component(runtime: int) -> Any:
    """Registered once for each server `runtime`."""
    host, stage, plotly = (f"component/{declare_component(name, path=path).name}/" for name, path in _folders().items())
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
    """stage/static/stage.js names the pieces. The one trigger only asks for a rerun."""
    component = _component(id(st.runtime.get_instance()))
    component(key=key, data={"piece": piece, **options}, on_rerun_change=lambda: None)


def chart(
    figure: Figure, key: str, *, height: str, description: str, verdict: Verdict | None = None, **options: Any
) -> None:
    """A figure that Streamlit shows beside the stage. `options` are those of stage/static/chart.js."""
    # As one string, which Streamlit need not walk and sort.
    shown = {"json": as_json(figure), "verdict": verdict and vars(verdict), "name": file_name(key)}
    shown["caption"] = plotted(f"{verdict.headline}: {verdict.reason}" if verdict else description, 400)
    mount("chart", key, height=height, description=description, **(shown | options))
