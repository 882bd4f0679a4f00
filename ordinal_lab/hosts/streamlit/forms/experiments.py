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
    chosen = context[Experiment]
    try:
        rows = rows_of(context)
    except InputError as error:
        messages.refusal(error)
        return
    is_done, is_stopped = len(rows) == chosen.total, context.results.is_stopped
    partial_result = f"{'Stopped after' if is_stopped else 'So far:'} {len(rows):,} of {chosen.total:,} draws."
    with st.container(horizontal=True, vertical_alignment="center", key="draws"):
        st.text(f"{chosen.total:,} draws, done." if is_done else partial_result, width="stretch")
        download(
            "Download CSV",
            lambda: csv_bytes(list(rows[0]), (list(row.values()) for row in rows)),
            f"{chosen.experiment}.csv",
            disabled=not (rows and (is_done or is_stopped)),
        )
    if rows:
        {"verdicts": _how_often, "errors": _does_it_matter, "costs": _what_it_costs}[chosen.experiment](chosen, rows)


def _how_often(chosen: Experiment, rows: list[Row]) -> None:
    against, title = chosen.against, AXIS_NAMES[chosen.against]
    cells = experiments.verdict_summary(rows, against)

    fails, crossed = (
        np.mean([row["verdict"] in found for row in rows]) for found in (("violated", "disordered"), ("disordered",))
    )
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
    text_table(
        [
            {title: f"{cell[against]:g}", "noise": f"{cell['noise']:g}"}
            | {v: "{:,} ({:.0%} to {:.0%})".format(cell[v], *cell[f"{v}_interval"]) for v in charts.VERDICT_FILLS}
            for cell in cells
        ],
        caption=f"Counts, with 95% Wilson intervals for their shares. {_usual()}",
    )


def _usual() -> str:
    return f"Unless varied: {Trial().size} objects, {Trial().n_ranks} ranks and C = {Trial().C:g}."


def _does_it_matter(_: Experiment, rows: list[Row]) -> None:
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
    text_table(
        [
            {"Verdict": line["verdict"], "Draws": f"{line['trials']:,}"}
            | {label: number(line[name], 3) for name, label in names.items()}
            | {
                f"{names[name]} − FFM": " ± ".join(number(part, 3) for part in line[f"{name}_extra"] if part == part)
                for name in ("tfm", "explicit")
            }
            for line in summary
        ],
        caption=f"Mean absolute error on {TEST_OBJECTS:,} fresh objects per draw, with 95% intervals. "
        f"The verdicts come from different noise levels, so compare within a row. {_usual()}",
    )


def _what_it_costs(chosen: Experiment, rows: list[Row]) -> None:
    against, title = chosen.cost_against, AXIS_NAMES[chosen.cost_against]
    summary = experiments.cost_summary(rows, against)
    auto = {
        solver: np.nansum([row[f"{solver}_auto"] or np.nan for row in rows])
        / np.nansum([row[f"{solver}_ffm"] or np.nan for row in rows])
        for solver in ("dense", "structured")
    }
    kept = np.mean([row["auto_used"] == "tfm" for row in rows])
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
    pays = {
        solver: f"{'pays off' if share < 1 else 'does not pay off'} ({share:.0%} of FFM's time)"
        for solver, share in auto.items()
    }
    st.markdown(
        f"The dashed lines are predictions, for m thresholds. **Auto** needed no second solve in {kept:.0%} of these "
        f"draws. With the dense dual it {pays['dense']}, and with the structured solver it {pays['structured']}."
    )

    def times(line: Row, solver: str) -> str:
        found = [1000 * line[f"{solver}_{strategy}"] for strategy in ("tfm", "ffm", "auto")]
        return "past its limit" if np.isnan(found).any() else " / ".join(f"{time:,.1f}" for time in found)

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
        caption=f"Median times on this server. Small problems are mostly overhead. {_usual()}",
    )
