"""The Viterbi lattice of one sentence, and the duality gap of a training run."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_lab.features.sequences.tagger import Reading
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.compare import CONTRAST
from ordinal_lab.figures.style import GRID, INK, MUTED, PAPER, Figure
from ordinal_lab.text import number, plotted

MAX_EDGES = 1_000
WORD_PIXELS = 58
BLUE = "#2f7ccd"
MEANINGS = {"B": "begins a term", "I": "inside a term", "O": "outside"}


def lattice(reading: Reading) -> Figure:
    """Draw the lattice of tags. A node's number is how far the best path through it trails the best of all."""
    words = reading.words
    tags = reading.tagger.tags
    through = reading.lattice.through
    behind = through.max() - through
    size = 36

    def path(chosen: Ints) -> Floats:
        return np.column_stack([np.arange(len(words)), chosen]).astype(float)

    def nodes(name: str, role: str, places: Floats, fill: str, edge: str, ink: str) -> style.Trace:
        at = [(int(k), int(i)) for i, k in places]
        hover = [
            f"<b>{plotted(words[i])}</b> as {plotted(tags[k])}<br>its own features score "
            f"{number(reading.lattice.emissions[k, i])}<br>the best path through here trails by {number(behind[k, i])}"
            for k, i in at
        ]
        texts = ["" if role == "best-nodes" else f"{behind[node]:.1f}" for node in at]
        return traces.markers(name, role, places, "circle", size, fill, edge, 1.6) | {
            "mode": "markers+text",
            "text": texts,
            "textfont": {"color": ink, "size": 12.5},
            "hovertext": hover,
            "hoverinfo": "text",
            "showlegend": bool(name),
        }

    everywhere = np.array(list(product(range(len(words)), range(len(tags)))), dtype=float)
    links = (
        list(product(range(len(words) - 1), range(len(tags)), range(len(tags))))
        if len(words) * len(tags) ** 2 <= MAX_EDGES
        else []
    )
    drawn = [
        traces.lines(
            "possible step", "steps", [np.array([[i, j], [i + 1, k]], dtype=float) for i, j, k in links], GRID, 1
        ),
        traces.lines(
            "closest rival" if reading.asked is None else "your rival",
            "rival",
            [path(reading.rival)],
            CONTRAST,
            3,
            "7px,4px",
        ),
        traces.lines("best path", "best", [path(reading.best)], BLUE, 4),
        nodes(
            "number: how far that tag trails",
            "nodes",
            everywhere,
            PAPER,
            GRID,
            MUTED,
        ),
        nodes("", "rival-nodes", path(reading.rival)[reading.rival != reading.best], PAPER, CONTRAST, INK),
        nodes("", "best-nodes", path(reading.best), BLUE, BLUE, INK),
    ]
    fixed: dict[str, Any] = {
        "fixedrange": True,
        "showline": False,
        "ticks": "",
        "tickfont": {"color": INK},
        "automargin": True,
    }
    labels = [f"<b>{plotted(tag, 20)}</b>" + (f" {MEANINGS[tag]}" if tag in MEANINGS else "") for tag in tags]
    layout = style.layout(
        xaxis=style.axis(
            side="top",
            range=[-0.5, len(words) - 0.5],
            tickvals=list(range(len(words))),
            ticktext=[plotted(word, 16) for word in words],
            **fixed,
        ),
        yaxis=style.axis(range=[len(tags) - 0.5, -0.5], tickvals=list(range(len(tags))), ticktext=labels, **fixed),
        margin={"l": 20, "r": 6, "t": 26, "b": 30},
        legend=style.legend(x=0, y=0, yanchor="top", itemsizing="constant", font={"size": 12.5}),
        meta={"pick": {"type": "node"}},
    )
    return {"data": traces.finished(drawn), "layout": layout}


def least_width(reading: Reading) -> int:
    """Narrower than this, the lattice scrolls sideways."""
    return max(860, 130 + WORD_PIXELS * len(reading.words))


def gap_chart(gaps: Sequence[float], target: float) -> Figure:
    rounds = np.arange(1, len(gaps) + 1)
    last = max(10, len(gaps))
    closing = traces.lines("duality gap", "gap", [np.column_stack([rounds, np.maximum(gaps, target / 3)])], BLUE, 2.4)
    goal = traces.lines(
        "where training stops", "target", [np.array([[1, target], [last, target]])], MUTED, 1.2, "6px,4px"
    )
    ticks = [1, 0.1, 0.01, 0.001]
    layout = style.layout(
        xaxis=style.axis("round of cutting planes", range=[1, last], fixedrange=True),
        yaxis=style.axis(
            type="log",
            range=[float(np.log10(target / 3.5)), 0.1],
            tickvals=ticks,
            ticktext=[f"{100 * tick:g}%" for tick in ticks],
            fixedrange=True,
        ),
        margin={"l": 50, "r": 10, "t": 26, "b": 44},
    )
    return {"data": traces.finished([closing, goal]), "layout": layout}
