"""The parts of the page that compares two strategies."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from ordinal_core.errors import InputError, counted
from ordinal_core.ordinal.strategies import STRATEGIES
from ordinal_core.ordinal.sum_of_margins import UnboundedError
from ordinal_lab.engine.comparison import Comparison
from ordinal_lab.engine.explain import Verdict
from ordinal_lab.engine.trained import Trained, Voting
from ordinal_lab.engine.training import model_settings
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.compare.sweep import sweep
from ordinal_lab.figures import compare
from ordinal_lab.figures.objects import MOST_DRAWN
from ordinal_lab.figures.picture import picture
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.component import chart
from ordinal_lab.hosts.streamlit.stage import Shown, frame_of, look_of
from ordinal_lab.hosts.streamlit.tables import data_table, figures, heading, text_table
from ordinal_lab.state.scene import VIEWS
from ordinal_lab.text import distinct, markdown, number, threshold_name

SWEPT_AT_ONCE = 5_000


def comparison(work: Workspace) -> Comparison:
    return Comparison(*(work.train(strategy) for strategy in (work.scene.settings.left, work.scene.settings.right)))


def comparison_picture(work: Workspace) -> Shown:
    settings = work.scene.settings
    try:
        pair = comparison(work)
    except UnboundedError as error:
        other = settings.right if settings.left == "margins" else settings.left
        if other not in STRATEGIES:
            raise
        trained = work.train(other)
        alone = picture(trained.data, trained, frame_of(work), look_of(work))
        return Shown(Verdict("warning", f"Only {trained.name} is shown", str(error)), alone)
    threshold = settings.threshold - 1 if 0 < settings.threshold <= len(pair.left.thresholds) else None
    draw = compare.overlaid if settings.view == "overlaid" else compare.side_by_side
    doubt = pair.left.fit.doubt or pair.right.fit.doubt
    verdict = Verdict("warning", "Not certified", doubt) if doubt else pair.verdict()
    return Shown(verdict, draw(pair, frame_of(work), look_of(work), threshold))


def view_controls(work: Workspace, pair: Comparison | None) -> None:
    settings, count = work.scene.settings, len(pair.left.thresholds) if pair else 0
    with st.container(horizontal=True, vertical_alignment="center"):
        bound(
            st.segmented_control,
            "View",
            "view",
            settings.view,
            lambda view: work.set(view=view),
            options=list(VIEWS),
            format_func=VIEWS.get,
            required=True,
            label_visibility="collapsed",
        )
        st.space("stretch")
        st.text("Dim the objects that a threshold ignores:")
        widget = partial(st.segmented_control, required=True) if count < 9 else partial(st.selectbox, width=120)
        bound(
            widget,
            "Threshold",
            f"threshold-{count < 9}",
            settings.threshold if settings.threshold <= count else 0,
            lambda chosen: work.set(threshold=chosen),
            options=range(count + 1),
            format_func=lambda chosen: threshold_name(chosen - 1) if chosen else "off",
            label_visibility="collapsed",
        )


def comparison_numbers(pair: Comparison) -> None:
    sides = pair.left, pair.right
    angle = "none" if pair.angle is None else f"{number(pair.angle)}°"
    differing = f"{len(pair.differing):,} of {len(pair.left.data):,}"
    figures(
        [("Angle", angle, "between the directions"), ("Objects", differing, "are predicted differently")],
        "The two models",
    )
    rows = {
        "Its own objective": [
            "none" if np.isnan(side.fit.objective) else number(side.fit.objective, 4) for side in sides
        ],
        "Constraints (object, threshold)": [f"{side.fit.n_pairs:,}" for side in sides],
        "Direction a": [_direction(side) for side in sides],
        **{
            f"Threshold {threshold_name(i)}": [number(side.thresholds[i], 4) for side in sides]
            for i in range(len(pair.left.thresholds))
        },
        "Support objects": [f"{len(side.fit.support):,}" for side in sides],
        "Objects given a wrong rank": [f"{(side.predicted != side.data.ranks).sum():,}" for side in sides],
    }
    text_table(
        [
            dict(zip(distinct(["Measure", pair.left.name, pair.right.name]), (name, ours, theirs), strict=True))
            for name, (ours, theirs) in rows.items()
        ]
    )
    if len(pair.differing):
        _differing_objects(pair)


def _direction(side: Trained) -> str:
    if isinstance(side, Voting):
        return "one for each threshold"
    return (
        f"({', '.join(number(part, 4) for part in side.fit.rule.direction)})"
        if side.is_linear
        else "in the kernel's space"
    )


def _differing_objects(pair: Comparison) -> None:
    data, rows = pair.left.data, pair.differing[:MOST_DRAWN]
    names = np.array(data.rank_names, dtype=object)
    heading(f"The {'first ' * (len(rows) < len(pair.differing))}{counted(len(rows), 'object')} on which they differ")
    data_table(
        [
            ("object", rows) if data.lines is None else ("line", data.lines[rows]),
            *((name, data.features[rows, i]) for i, name in enumerate(data.feature_names) if name),
            (data.label, names[data.ranks[rows]]),
            *((f"{side.name} predicts", names[side.predicted[rows]]) for side in (pair.left, pair.right)),
        ]
    )


def sweep_over_C(work: Workspace) -> None:
    points, settings = work.scene.points, work.scene.settings
    model = replace(model_settings(work.scene, "tfm"), C=1.0, solver="auto", margins_C=0.0)
    at_once = SWEPT_AT_ONCE if model.kernel == "linear" else 300
    heading(
        "TFM and FFM at every C",
        "Each line follows one hyperplane, and the shading is Theorem 3's verdict on TFM. "
        "At a small C the margins grow so wide that the lines leave the data behind. "
        "Click to set C.",
    )
    inputs = points.data, points.scaling, model
    known = st.session_state.get("sweep", (None,))[0] == inputs
    if not known and len(points.data) > at_once and not st.button("Train both at every C, on all objects"):
        return
    slot = st.empty()
    progress = slot.progress if len(points.data) > at_once / 5 else None
    try:
        swept = session.remembered("sweep", inputs, lambda: sweep(points, model, progress))
    except InputError as error:
        slot.error(markdown(str(error)))
        return
    slot.empty()
    chart(
        compare.sweep_figure(swept, settings.C),
        "sweep-chart",
        height="380px",
        handle=work.handle if settings.shows("C") else None,
        description="The hyperplanes of TFM and FFM against C, with Theorem 3's verdict shaded.",
    )
