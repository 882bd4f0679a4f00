"""The three experiments: their controls and their results."""

import numpy as np
import streamlit as st

from ordinal_core.errors import InputError
from ordinal_lab import experiments
from ordinal_lab.engine.page import Context
from ordinal_lab.experiments.trials import TEST_OBJECTS, Row, Trial
from ordinal_lab.features.experiments import figures as charts
from ordinal_lab.features.experiments.page import AXIS_NAMES, Experiment, rows_of
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.bound import control
from ordinal_lab.hosts.streamlit.component import chart
from ordinal_lab.hosts.streamlit.files import download
from ordinal_lab.hosts.streamlit.tables import text_table
from ordinal_lab.models.explain import Verdict
from ordinal_lab.text import csv_bytes, number

HEIGHT = "clamp(300px, 100vh - 390px, 520px)"


def experiment_controls(chosen: Experiment) -> None:
    control(chosen, "experiment", label_visibility="collapsed", width="content")
    with st.sidebar:
        if chosen.experiment == "verdicts":
            control(chosen, "against", widget=st.radio)
        elif chosen.experiment == "costs":
            control(chosen, "cost_against", widget=st.radio)
            control(chosen, "cost_larger", widget=st.toggle)
            control(chosen, "cost_noise")
        for name in ("trial_generator", f"{chosen.experiment}_draws", "first_seed"):
            control(chosen, name)


def results(context: Context) -> None:
    """Show the chosen experiment's progress, its download and its results so far."""
    chosen = context[Experiment]
    try:
        rows = rows_of(context)
    except InputError as error:
        messages.refusal(error)
        return
    is_done = len(rows) == chosen.total
    is_stopped = context.results.is_stopped
    partial_result = f"{'Stopped after' if is_stopped else 'So far:'} {len(rows):,} of {chosen.total:,} draws."
    with st.container(horizontal=True, vertical_alignment="center", key="draws"):
        st.text(f"{chosen.total:,} draws, done." if is_done else partial_result, width="stretch")
        download(
            "Download CSV",
            lambda: csv_bytes(list(rows[0]), (list(row.values()) for row in rows)),
            f"{chosen.experiment}.csv",
            disabled=not (rows and (is_done or is_stopped)),
        )
    if not rows:
        return
    if chosen.experiment == "verdicts":
        _show_verdicts(chosen, rows)
    elif chosen.experiment == "errors":
        _show_errors(rows)
    else:
        _show_costs(chosen, rows)


def _show_verdicts(chosen: Experiment, rows: list[Row]) -> None:
    against = chosen.against
    title = AXIS_NAMES[against]
    cells = experiments.verdict_summary(rows, against)
    fails = np.mean([row["verdict"] != "equivalent" for row in rows])
    crossed = np.mean([row["verdict"] == "disordered" for row in rows])
    reason = f"here Theorem 3 fails in {fails:.0%} of these draws, but the thresholds cross in only {crossed:.0%}."
    reason += " Each cell has its 95% interval; click a colour to open a data set with that verdict."
    chart(
        charts.verdict_map(cells, against, title),
        "verdict-map",
        height=HEIGHT,
        listening=True,
        leastWidth=620,
        description="A map of the three verdicts. The table below has the same numbers.",
        verdict=Verdict("neutral", "The paper expects TFM to fail rarely", reason),
    )
    table = []
    for cell in cells:
        row = {title: f"{cell[against]:g}", "noise": f"{cell['noise']:g}"}
        for verdict in charts.VERDICT_FILLS:
            low, high = cell[f"{verdict}_interval"]
            row[verdict] = f"{cell[verdict]:,} ({low:.0%} to {high:.0%})"
        table.append(row)
    text_table(table, caption=f"Counts, with 95% Wilson intervals for their shares. {_note_on_defaults()}")


def _note_on_defaults() -> str:
    return f"Unless varied: {Trial().size} objects, {Trial().n_ranks} ranks and C = {Trial().C:g}."


def _show_errors(rows: list[Row]) -> None:
    summary = experiments.error_summary(rows)
    costs = ", ".join(f"{number(line['tfm_extra'][0], 3)} when {line['verdict']}" for line in summary)
    chart(
        charts.extra_errors(summary),
        "extra-errors",
        height=HEIGHT,
        description="Extra error over FFM, by verdict.",
        verdict=Verdict("neutral", "On new objects", f"TFM's mean absolute error exceeds FFM's by {costs}."),
    )
    names = {"tfm": "TFM", "ffm": "FFM", "explicit": "Explicit order"}
    table = []
    for line in summary:
        row = {"Verdict": line["verdict"], "Draws": f"{line['trials']:,}"}
        for name, label in names.items():
            row[label] = number(line[name], 3)
        for name in ("tfm", "explicit"):
            extra, half_width = line[f"{name}_extra"]
            interval = "" if np.isnan(half_width) else f" ± {number(half_width, 3)}"
            row[f"{names[name]} − FFM"] = number(extra, 3) + interval
        table.append(row)
    text_table(
        table,
        caption=f"Mean absolute error on {TEST_OBJECTS:,} fresh objects per draw, with 95% intervals. "
        f"The verdicts come from different noise levels, so compare within a row. {_note_on_defaults()}",
    )


def _show_costs(chosen: Experiment, rows: list[Row]) -> None:
    against = chosen.cost_against
    title = AXIS_NAMES[against]
    summary = experiments.cost_summary(rows, against)
    auto_share_of_ffm = {
        solver: np.nansum([row[f"{solver}_auto"] or np.nan for row in rows])
        / np.nansum([row[f"{solver}_ffm"] or np.nan for row in rows])
        for solver in ("dense", "structured")
    }
    tfm_share = np.mean([row["auto_used"] == "tfm" for row in rows])
    last = [line for line in summary if not np.isnan(line["dense_ffm"])][-1]
    dense, structured = (last[f"{solver}_ffm"] / last[f"{solver}_tfm"] for solver in ("dense", "structured"))
    reason = (
        f"FFM takes {dense:.1f} times as long as TFM when solved the paper's way (the dense dual), and "
        f"{structured:.1f} times with this app's structured solver."
    )
    chart(
        charts.cost_ratios(summary, against, title),
        "cost-ratios",
        height=HEIGHT,
        description="FFM's time over TFM's.",
        verdict=Verdict("neutral", f"With {last[against]:,} {title}", reason),
    )
    worthwhile = {
        solver: f"{'pays off' if share < 1 else 'does not pay off'} ({share:.0%} of FFM's time)"
        for solver, share in auto_share_of_ffm.items()
    }
    st.markdown(
        f"The dashed lines are predictions, for m thresholds. **Auto** needed no second solve in {tfm_share:.0%} of "
        f"these draws. With the dense dual it {worthwhile['dense']}, and with the structured solver it "
        f"{worthwhile['structured']}."
    )

    def times(line: Row, solver: str) -> str:
        milliseconds = [1000 * line[f"{solver}_{strategy}"] for strategy in ("tfm", "ffm", "auto")]
        return "past its limit" if np.isnan(milliseconds).any() else " / ".join(f"{time:,.1f}" for time in milliseconds)

    text_table(
        [
            {
                title: f"{line[against]:,}",
                "Variables: TFM / FFM": f"{line['tfm_variables']:,.0f} / {line['ffm_variables']:,.0f}",
                "Dense dual, ms: TFM / FFM / auto": times(line, "dense"),
                "Structured, ms: TFM / FFM / auto": times(line, "structured"),
                "Auto kept TFM": f"{line['kept_tfm']:.0%}",
            }
            for line in summary
        ],
        caption=f"Median times on this server. Small problems are mostly overhead. {_note_on_defaults()}",
    )
