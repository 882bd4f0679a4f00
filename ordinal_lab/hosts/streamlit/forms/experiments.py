"""The three experiments: their controls and their results."""

import numpy as np
import streamlit as st

from ordinal_core.errors import InputError
from ordinal_lab import experiments
from ordinal_lab.engine.page import Context
from ordinal_lab.experiments.trials import STRATEGIES, TEST_OBJECTS, Row
from ordinal_lab.features.experiments import figures as charts
from ordinal_lab.features.experiments import words
from ordinal_lab.features.experiments.page import AXIS_NAMES, OWN_SCENE, Experiment, rows_of, total_of
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.bound import control
from ordinal_lab.hosts.streamlit.component import chart
from ordinal_lab.hosts.streamlit.files import download
from ordinal_lab.hosts.streamlit.tables import text_table
from ordinal_lab.models.errors import RANKS_OFF, WRONG_RANK
from ordinal_lab.models.explain import Verdict
from ordinal_lab.text import csv_bytes, plotted

HEIGHT = "clamp(300px, 100vh - 390px, 520px)"


def experiment_controls(chosen: Experiment) -> None:
    control(chosen, "experiment", label_visibility="collapsed", width="content")
    with st.sidebar:
        control(chosen, "trial_generator")
        if chosen.experiment == "verdicts" and not chosen.is_on_scene:
            control(chosen, "against", widget=st.radio)
        elif chosen.experiment == "costs":
            control(chosen, "cost_against", widget=st.radio)
            control(chosen, "cost_larger", widget=st.toggle)
            control(chosen, "cost_noise")
        if chosen.is_on_scene:
            st.caption("The kernel is the Playground's too. C runs from a tenth of its C to a hundred times that.")
        elif chosen.experiment != "costs":
            control(chosen, "trial_kernel")
        elif chosen.trial_generator == OWN_SCENE:
            st.caption("The costs need data of every size, so they are measured on parallel bands.")
        for name in (f"{chosen.experiment}_draws", "first_seed"):
            control(chosen, name)


def results(context: Context) -> None:
    """Show the chosen experiment's progress, its download and its results so far."""
    chosen = context[Experiment]
    try:
        rows = rows_of(context)
    except InputError as error:
        messages.refusal(error)
        return
    total = total_of(context)
    is_done = len(rows) == total
    is_stopped = context.results.is_stopped
    partial_result = f"{'Stopped after' if is_stopped else 'So far:'} {len(rows):,} of {total:,} draws."
    with st.container(horizontal=True, vertical_alignment="center", key="draws"):
        st.text(f"{total:,} draws, done." if is_done else partial_result, width="stretch")
        download(
            "Download CSV",
            lambda: csv_bytes(list(rows[0]), (list(row.values()) for row in rows)),
            f"{chosen.experiment}.csv",
            disabled=not (rows and (is_done or is_stopped)),
        )
    if not rows:
        return
    show = {"verdicts": _show_verdicts, "errors": _show_errors, "costs": _show_costs}[chosen.experiment]
    show(chosen, rows, words.data_in_words(context, rows))


def _caption(subject: str, data: str) -> str:
    """Return the caption of a saved chart."""
    return plotted(f"{subject} {data}", 400)


def _show_verdicts(chosen: Experiment, rows: list[Row], data: str) -> None:
    against = "C" if chosen.is_on_scene else chosen.against
    title = AXIS_NAMES[against]
    cells = experiments.verdict_summary(rows, against)
    fails = np.mean([row["verdict"] != "equivalent" for row in rows])
    crossed = np.mean([row["verdict"] == "disordered" for row in rows])
    reason = f"here Theorem 3 fails in {fails:.0%} of these draws, but the thresholds cross in only {crossed:.0%}."
    if fails == 0:
        reason = "here Theorem 3 holds in every draw, so TFM's model is FFM's."
    elif crossed > fails / 2:
        reason = f"here Theorem 3 fails in {fails:.0%} of these draws, and the thresholds cross in {crossed:.0%}."
    if not chosen.is_on_scene:
        reason += " A cell counts violated and disordered draws as failing it."
        reason += " Click a colour to open a data set with that verdict."
    chart(
        charts.verdict_map(cells, against, title, has_noise=not chosen.is_on_scene),
        "verdict-map",
        height=HEIGHT,
        listening=True,
        leastWidth=620,
        description="A map of the three verdicts. The table below has the same numbers.",
        verdict=Verdict("neutral", "The paper expects TFM to differ from FFM rarely", reason),
        caption=_caption("The share of draws that fail Theorem 3, with 95% intervals.", data),
    )
    table = []
    for cell in cells:
        row = {title: f"{cell[against]:g}"}
        if not chosen.is_on_scene:
            row["noise"] = f"{cell['noise']:g}"
        for verdict in charts.VERDICT_FILLS:
            low, high = cell[f"{verdict}_interval"]
            row[verdict] = f"{cell[verdict]:,} ({low:.0%} to {high:.0%})"
        table.append(row)
    text_table(table, caption=f"Counts, with 95% Wilson intervals for their shares. {data}")


def _error_table(summary: list[Row], by: str) -> list[dict[str, str]]:
    def with_half_width(estimate: tuple[float, float], style: str) -> str:
        extra, half_width = estimate
        interval = "" if np.isnan(half_width) else f" ± {half_width:{style}}"
        return f"{extra:+z{style}}{interval}".replace("-", "−")

    table = []
    for line in summary:
        row = {by: line[by] if by == "verdict" else f"{line[by]:g}", "Draws": f"{line['trials']:,}"}
        for measure, title, style in (("_wrong", WRONG_RANK, ".1%"), ("", RANKS_OFF, ".3f")):
            row[f"{title}: TFM / FFM / explicit"] = " / ".join(f"{line[name + measure]:{style}}" for name in STRATEGIES)
            row[f"{title}: TFM − FFM"] = with_half_width(line[f"tfm{measure}_extra"], style)
        table.append(row)
    return table


def _show_errors(chosen: Experiment, rows: list[Row], data: str) -> None:
    by = "C" if chosen.is_on_scene else "noise"
    summary = experiments.error_summary(rows, by)
    tested = "the objects that it left out" if chosen.is_on_scene else f"{TEST_OBJECTS:,} fresh objects"
    about = f"Each draw is tested on {tested}; the intervals are 95% ones."
    chart(
        charts.extra_errors(summary, by),
        "extra-errors",
        height=HEIGHT,
        description="The two errors, less FFM's. The table below has the same numbers.",
        verdict=words.errors_verdict(summary, by),
        caption=_caption(f"The two errors, less FFM's. {about}", data),
    )
    text_table(_error_table(summary, by), caption=f"{about} {data}")
    text_table(
        _error_table(experiments.error_summary(rows), "verdict"),
        caption=f"The same draws by Theorem 3's verdict. These mix the values of {by}, so compare within a row.",
    )


def _show_costs(chosen: Experiment, rows: list[Row], data: str) -> None:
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
        caption=_caption("FFM's time over TFM's, as medians.", data),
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
        caption=f"Median times on this server. Small problems are mostly overhead. {data}",
    )
