"""The numbers of two methods, and the sweep over C."""

import numpy as np
import streamlit as st

from ordinal_core.errors import InputError, counted
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.compare.causes import causes_of
from ordinal_lab.features.compare.figures import sweep_figure
from ordinal_lab.features.compare.page import swept
from ordinal_lab.figures.objects import MOST_DRAWN
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.component import chart
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.hosts.streamlit.tables import data_table, figures, heading, object_columns, short_height, text_table
from ordinal_lab.models.comparison import Comparison
from ordinal_lab.models.trained import Model, Trained, Voting
from ordinal_lab.text import distinct, file_name, number, plotted, threshold_name

SWEEP_HEIGHT = 380


def comparison_numbers(pair: Comparison) -> None:
    sides = pair.left, pair.right
    angle = "none" if pair.angle is None else f"{number(pair.angle)}°"
    differing = f"{len(pair.differing):,} of {len(pair.left.data):,}"
    figures(
        [("Angle", angle, "between the directions"), ("Objects", differing, "are predicted differently")],
        "The two models",
    )
    fits = [side.fit if isinstance(side, Trained) else None for side in sides]
    rows = {
        "Its own objective": [number(fit.objective, 4) if fit else "none" for fit in fits],
        "Constraints (object, threshold)": [f"{fit.n_pairs:,}" if fit else "none" for fit in fits],
        "Direction a": [_direction(side) for side in sides],
        **{
            f"Threshold {threshold_name(i)}": [number(side.thresholds[i], 4) for side in sides]
            for i in range(len(pair.left.thresholds))
        },
        "Support objects": [f"{len(fit.support):,}" if fit else "none" for fit in fits],
        "Objects given a wrong rank": [f"{(side.predicted != side.data.ranks).sum():,}" for side in sides],
    }
    text_table(
        [
            dict(zip(distinct(["Measure", pair.left.name, pair.right.name]), (name, ours, theirs), strict=True))
            for name, (ours, theirs) in rows.items()
        ]
    )
    _causes(pair)
    if len(pair.differing):
        _differing_objects(pair)


def _direction(side: Model) -> str:
    if isinstance(side, Voting):
        return "one for each threshold"
    return (
        f"({', '.join(number(part, 4) for part in side.rule.direction)})" if side.is_linear else "in the kernel's space"
    )


def _causes(pair: Comparison) -> None:
    causes = causes_of(pair)
    if causes is None:
        return
    rows = causes.objects[:MOST_DRAWN]
    heading(f"The cause: {counted(len(causes.objects), 'object')} that TFM ignores", causes.explanation)
    data_table(
        [
            *object_columns(pair.left.data, rows),
            ("ignored by", [threshold_name(i) for i in causes.thresholds[:MOST_DRAWN].tolist()]),
            ("shift there", causes.shifts[:MOST_DRAWN]),
            ("pushes it in FFM", ["yes" if pushes else "no" for pushes in causes.pushes_in_ffm[:MOST_DRAWN]]),
        ],
        rounded=["shift there"],
        height=short_height(len(rows)),
    )


def _differing_objects(pair: Comparison) -> None:
    data, rows = pair.left.data, pair.differing[:MOST_DRAWN]
    names = np.array(data.rank_names, dtype=object)
    heading(
        f"The {'first ' * (len(rows) < len(pair.differing))}{counted(len(rows), 'object')} that they rank differently"
    )
    data_table(
        [
            *object_columns(data, rows),
            *((f"{side.name} predicts", names[side.predicted[rows]]) for side in (pair.left, pair.right)),
        ]
    )


def sweep_over_C(context: Context) -> None:
    heading(
        "TFM and FFM at every C",
        "Each line follows one hyperplane, and the shading is Theorem 3's verdict on TFM. "
        "At a small C the margins grow so wide that the lines leave the data behind. "
        "Click to set C.",
    )
    try:
        found, full = swept(context), swept(context, "ffm")
    except InputError as error:
        messages.refusal(error)
        return
    except PendingError as pending:
        st.container(height=SWEEP_HEIGHT).caption("Stopped." if pending.is_stopped else "Training…")
        return
    if found is None or full is None:
        st.button("Train both at every C, on all objects", on_click=sender("sweep", value=context.points.tag))
        return
    heading("", found.summary)
    chart(
        sweep_figure(found, full, context.settings.C),
        "sweep-chart",
        height=f"{SWEEP_HEIGHT}px",
        listening=context.settings.shows("C"),
        description="The hyperplanes of TFM and FFM against C, with Theorem 3's verdict shaded.",
        name=file_name(context.points.title, "TFM and FFM at every C"),
        caption=plotted(f"{context.points.title}: TFM and FFM at every C. {found.summary}", 400),
    )
