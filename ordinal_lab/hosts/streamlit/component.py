"""Mount the browser modules in static/. They and plotly.js are served by this app, and fetched once."""

import hashlib
import json
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from ordinal_lab.figures.style import THEMES, Figure
from ordinal_lab.figures.wire import as_json

Event = Mapping[str, Any]
_STATIC = Path(str(files("ordinal_lab.stage") / "static"))
_PLOTLY = Path(str(files("plotly") / "package_data"))


@cache
def _folders() -> dict[str, Path]:
    """Each name holds a digest, so that a browser never keeps the files of an older version."""
    own = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_STATIC.iterdir()))).hexdigest()[:10]
    return {f"static_{own}": _STATIC, f"plotly_{(_PLOTLY / 'plotly.min.js').stat().st_size}": _PLOTLY}


@st.cache_resource(show_spinner=False)
def _component(runtime: int) -> Any:
    """Registered once for each server `runtime`."""
    own, plotly = (f"component/{declare_component(name, path=path).name}/" for name, path in _folders().items())
    script = f"""
const at = (path) => new URL(path, document.baseURI).href;
const ready = import(at("{own}mount.js"));
const assets = {{plotly: at("{plotly}plotly.min.js"), style: at("{own}canvas.css"), themes: {json.dumps(THEMES)}}};
export default function (component) {{
  ready.then((module) => module.update(component, assets));
  return () => {{ ready.then((module) => module.release(component)); }};
}}"""
    return st.components.v2.component("ordinal_lab_canvas", js=script, isolate_styles=False)


def _mount(key: str, data: dict[str, Any], on_events: Callable[[], None] | None = None) -> None:
    _component(id(st.runtime.get_instance()))(key=key, data=data, on_events_change=on_events or (lambda: None))


def chart(
    figure: Figure,
    key: str,
    *,
    height: str = "360px",
    description: str,
    handle: Callable[[Event], None] | None = None,
    view: object = None,
    large: bool = False,
    **parts: Any,
) -> None:
    """Show a figure. Zoom is kept while `view` stays the same. `handle` gets each event once, in order.

    `parts` are the optional `verdict`, `offer`, `editor`, `preview` and `least_width` of static/chart.js.
    """
    data = {
        "module": "chart",
        "figure": as_json(figure),  # one string, which Streamlit need not walk and sort
        "height": height,
        "description": description,
        "view": str(view),
        "large": large,
    }
    _listen(key, data | parts, handle)


def matrix(key: str, table: dict[str, Any], handle: Callable[[Event], None]) -> None:
    """A coding matrix whose cells change when they are clicked; static/matrix.js describes `table`."""
    _listen(key, {"module": "matrix", **table}, handle)


def _listen(key: str, data: dict[str, Any], handle: Callable[[Event], None] | None) -> None:
    """The browser sends events again until they are acknowledged, since another rerun can overtake a trigger."""
    acknowledged = f"{key}.acknowledged"

    def receive() -> None:
        batch = st.session_state[key].get("events")
        if not batch or handle is None:
            return
        sender, done = st.session_state.get(acknowledged, (None, 0))
        for event in batch["events"]:
            if sender != batch["sender"] or event["number"] > done:
                st.session_state[acknowledged] = batch["sender"], event["number"]
                handle(event)

    _mount(key, data | {"listening": handle is not None, "acknowledged": st.session_state.get(acknowledged)}, receive)


def reveal(table_key: str, row: int | None, rows: int) -> None:
    """Scroll a grid to its selected row."""
    _mount(f"{table_key}-reveal", {"module": "reveal", "table": table_key, "row": row, "rows": rows})


def browser_buttons(key: str, chart_key: str, can_link: bool) -> None:
    """What only the browser can do: copy the address, and save the figure as it is zoomed."""
    _mount(key, {"module": "share", "chart": chart_key, "canLink": can_link})
