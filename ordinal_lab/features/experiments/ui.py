"""The three experiments: their controls, a run that can be stopped, and their results."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from ordinal_core.data.generators import GENERATORS
from ordinal_lab import experiments
from ordinal_lab.engine.explain import Verdict
from ordinal_lab.experiments.trials import TEST_OBJECTS, Row, Trial
from ordinal_lab.features.experiments import figures as charts
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.component import chart
from ordinal_lab.hosts.streamlit.navigation import page_path
from ordinal_lab.hosts.streamlit.share import download
from ordinal_lab.hosts.streamlit.tables import text_table
from ordinal_lab.state import fields
from ordinal_lab.state.scene import Scene, Settings, source_points
from ordinal_lab.text import csv_bytes, number

NOISES = (0.05, 0.1, 0.2, 0.3, 1.0, 2.0)
AXES = {"C": ("C", (0.1, 1.0, 10.0)), "size": ("objects", (30, 100, 300)), "n_ranks": ("ranks", (3, 5, 8))}
COST_AXES = {
    "n_ranks": ("ranks", (3, 4, 5, 7, 9), (3, 4, 5, 7, 9, 13, 20)),
    "size": ("objects", (25, 50, 100, 200), (25, 50, 100, 200, 500, 2_000, 10_000)),
}
# Worker processes take a moment to start, which a small run would not win back.
WORTH_ALL_CORES = 2_500
HEIGHT = "clamp(300px, 100vh - 390px, 520px)"


@dataclass
class Run:
    rows: list[Row] = field(default_factory=list)
    stopped: bool = False


def _choice(widget: Callable[..., Any], label: str, key: str, usual: Any, **options: Any) -> Any:
    """A sidebar control whose value survives a change of page."""
    values: dict[str, Any] = session.kept("experiment-choices", dict)
    with st.sidebar:
        bound(widget, label, key, values.setdefault(key, usual), partial(values.__setitem__, key), **options)
    return values[key]


def _draws(name: str, counts: tuple[int, ...], usual: int) -> tuple[range, list[str]]:
    generator = _choice(
        st.selectbox,
        "Data",
        "generator-of-trials",
        "bands",
        options=list(GENERATORS),
        format_func=lambda key: GENERATORS[key].title,
    )
    count = _choice(st.select_slider, "Draws for each setting", f"draws-{name}", usual, options=counts)
    first = _choice(
        st.number_input, "First seed", "first-seed", 0, min_value=0, max_value=int(fields.SEED.high) - 10_000
    )
    return range(first, first + count), [generator]


def _results(name: str, function: Callable[[Trial], Row], trials: list[Trial], alone: bool = False) -> list[Row]:
    """Run what is still missing. Any click interrupts the script, and the rows so far are kept."""
    run, slot = session.remembered(f"run-{name}", trials, Run), st.empty()
    if len(run.rows) < len(trials) and not run.stopped:
        with slot.container(horizontal=True, vertical_alignment="center"):
            bar = st.progress(len(run.rows) / len(trials), "Starting")
            st.button("Stop", on_click=partial(setattr, run, "stopped", True))
        n_jobs, batch = (1, 1) if alone else (1, 60) if len(trials) < WORTH_ALL_CORES else (-1, 300)
        for done, row in enumerate(experiments.run(function, trials[len(run.rows) :], n_jobs, batch), 1):
            run.rows.append(row)
            if done % batch == 0:
                bar.progress(len(run.rows) / len(trials), f"{len(run.rows):,} of {len(trials):,} draws")
    with slot.container(horizontal=True, vertical_alignment="center"):
        unfinished = len(run.rows) < len(trials)
        st.text(
            f"Stopped after {len(run.rows):,} of {len(trials):,} draws."
            if unfinished
            else f"{len(trials):,} draws, done.",
            width="stretch",
        )
        if unfinished:
            st.button("Go on", on_click=partial(setattr, run, "stopped", False))
        if run.rows:
            download(
                "Download CSV",
                lambda: csv_bytes(list(run.rows[0]), (list(row.values()) for row in run.rows)),
                f"{name}.csv",
            )
    return run.rows


def how_often() -> None:
    against = _choice(
        st.radio, "Noise against", "map-axis", "C", options=list(AXES), format_func=lambda key: AXES[key][0]
    )
    title, values = AXES[against]
    seeds, generator = _draws("verdicts", (20, 100, 300, 1_000, 3_000), 100)
    trials = experiments.grid(seeds, generator=generator, noise=NOISES, **{against: values})
    rows = _results("verdicts", experiments.verdict_trial, trials)
    if not rows:
        return
    cells = experiments.verdict_summary(rows, against)

    def pick(event: Mapping[str, Any]) -> None:
        at = {(NOISES.index(cell["noise"]), values.index(cell[against])): cell for cell in cells}
        if cell := at.get((event["column"], event["row"])):
            trial = Trial(**{name: cell["example"][name] for name in vars(Trial())})
            session.workspace().open(Scene(source_points(trial.recipe), Settings(C=trial.C)))
            st.session_state["leave-for-playground"] = True

    fails, crossed = (
        np.mean([row["verdict"] in found for row in rows]) for found in (("violated", "disordered"), ("disordered",))
    )
    reason = f"here Theorem 3 fails in {fails:.0%} of these draws, but the thresholds cross in only {crossed:.0%}."
    reason += " Each cell has its 95% interval; click one to open a data set."
    chart(
        charts.verdict_map(cells, against, title),
        "verdict-map",
        height=HEIGHT,
        handle=pick,
        description="A map of the three verdicts. The table below has the same numbers.",
        verdict=vars(Verdict("neutral", "The paper expects TFM to fail rarely", reason)),
    )
    if st.session_state.pop("leave-for-playground", False):
        st.switch_page(page_path("playground"))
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


def does_it_matter() -> None:
    seeds, generator = _draws("errors", (10, 40, 200, 1_000), 40)
    rows = _results("errors", experiments.error_trial, experiments.grid(seeds, generator=generator, noise=NOISES))
    if not rows:
        return
    summary = experiments.error_summary(rows)
    costs = ", ".join(f"{number(line['tfm_extra'][0], 3)} when {line['verdict']}" for line in summary)
    chart(
        charts.extra_errors(summary),
        "extra-errors",
        height=HEIGHT,
        description="Extra error over FFM, by verdict.",
        verdict=vars(Verdict("neutral", "On new objects", f"TFM's mean absolute error exceeds FFM's by {costs}.")),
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


def what_it_costs() -> None:
    against = _choice(
        st.radio,
        "Cost against",
        "cost-axis",
        "n_ranks",
        options=list(COST_AXES),
        format_func=lambda key: COST_AXES[key][0],
    )
    title, small, large = COST_AXES[against]
    values = large if _choice(st.toggle, "Larger problems (slow)", "cost-large", False) else small
    noise = _choice(st.select_slider, "Noise", "cost-noise", 0.1, options=NOISES)
    seeds, generator = _draws("costs", (1, 3, 10, 30), 3)
    rows = _results(
        "costs",
        experiments.cost_trial,
        experiments.grid(seeds, generator=generator, noise=[noise], **{against: values}),
        alone=True,
    )
    if not rows:
        return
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
        verdict=vars(Verdict("neutral", f"With {last[against]:,} {title}", reason)),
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


EXPERIMENTS = {
    "verdicts": ("How often is TFM wrong?", how_often),
    "errors": ("Does it matter?", does_it_matter),
    "costs": ("What does FFM cost?", what_it_costs),
}


def chosen_experiment() -> Callable[[], None]:
    name = st.query_params.get("experiment", "")
    name = name if name in EXPERIMENTS else "verdicts"
    session.publish(session.open_workspace(), experiment=name)
    bound(
        st.segmented_control,
        "Experiment",
        "experiment",
        name,
        partial(st.query_params.__setitem__, "experiment"),
        options=list(EXPERIMENTS),
        format_func=lambda key: EXPERIMENTS[key][0],
        required=True,
        label_visibility="collapsed",
    )
    return EXPERIMENTS[name][1]
