"""Your data: how well the model does, what it looks like, and what it rests on."""

import numpy as np
import streamlit as st

from ordinal_core.data.table.columns import Table
from ordinal_core.errors import InputError, counted
from ordinal_lab.engine import evaluation, explain
from ordinal_lab.engine.evaluation import FOLDS, MEDIAN, SVM, Analysis, Plan
from ordinal_lab.engine.explain import VERDICT_NAMES, Verdict
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.projection import projected
from ordinal_lab.engine.tasks import PendingError, Task
from ordinal_lab.engine.trained import Trained, rank_in_words
from ordinal_lab.engine.views import no_model
from ordinal_lab.features.data.page import analysis_of
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import Look
from ordinal_lab.figures.picture import picture
from ordinal_lab.figures.style import Figure
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.component import chart
from ordinal_lab.hosts.streamlit.tables import data_table, heading, matrix, short_height, text_table
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import joined, markdown, number, plain


def shown_analysis(context: Context) -> Analysis | None:
    """Where there is none yet, it says why."""
    try:
        return analysis_of(context)
    except InputError as error:
        messages.refusal(error)
    except PendingError as pending:
        messages.banner(no_model(pending))
    return None


def _summary(analysis: Analysis, plan: Plan) -> Verdict:
    ours, usual = (
        analysis.errors[name].mean_absolute_per_rank if plan.balanced else analysis.errors[name].mean_absolute
        for name in (SVM, MEDIAN)
    )
    average = "averaged over the ranks" if plan.balanced else "on average"
    reason = (
        f"on rows it has not seen, it is off by {number(ours)} ranks {average}, against {number(usual)} for always "
        f"guessing the median rank. It is exactly right for {analysis.errors[SVM].accuracy:.0%} of them."
    )
    if ours < 0.95 * usual:
        return Verdict("good", "The model beats guessing", reason)
    return Verdict("warning", "The model is little or no better than guessing", reason)


def errors(analysis: Analysis, plan: Plan) -> None:
    data = analysis.trained.data
    heading("How well does it predict?")
    messages.banner(_summary(analysis, plan))
    for remark in analysis.remarks:
        st.warning(markdown(remark))
    if rare := [f"{rank_in_words(name)} ({counted(size, 'row')})" for name, size in evaluation.rare_ranks(data)]:
        st.info(
            markdown(
                f"Too rare to have a row in each of {FOLDS} folds: {joined(rare, 12)}. Such rows still count, "
                "but a rank that is absent from a training part cannot be predicted there."
            )
        )
    rows = [
        {
            "Model": name,
            "Mean absolute error": number(found.mean_absolute, 3),
            "Mean over ranks": number(found.mean_absolute_per_rank, 3),
            "Accuracy": f"{found.accuracy:.1%}",
            "Weighted kappa": "undefined" if np.isnan(found.kappa) else number(found.kappa, 3),
        }
        for name, found in analysis.errors.items()
    ]
    method = f"{len(analysis.tested):,} held-out rows" if plan.held_out else f"{FOLDS}-fold cross-validation"
    left, right = st.columns([3, 2], gap="large")
    with left:
        text_table(
            rows,
            caption=f"Measured on {method}. Errors are in ranks; “mean over ranks” counts rare ones in full. "
            "Kappa is 0 for chance and 1 for perfect.",
        )
        if analysis.by_C:
            text_table(
                [{"C": "Error", **{plain(C): number(error, 3) for C, error in analysis.by_C.items()}}],
                caption=f"Cross-validation chose C = {plain(analysis.trained.C)}. For the errors above, C was chosen "
                "again inside each training part.",
            )
    with right:
        matrix(data.rank_names, analysis.errors[SVM].confusion, "true ↓  predicted →", caption="Confusion matrix")


def _projection(trained: Trained) -> tuple[Verdict, Figure]:
    flat = projected(trained)
    frame = Frame.around(flat.scaling, flat.data.features, free=True)
    left_out = set() if trained.strategy == "tfm" else {"violators"}
    return explain.verdict(flat), picture(flat.data, flat, frame, Look(Settings().layers - left_out))


def projected_view(context: Context, trained: Trained) -> None:
    verdict, figure = context.result(Task(_projection, (trained,), kept=1))
    heading("The model, trained on all rows", "Left to right is the score, which the hyperplanes cut into ranks.")
    chart(
        figure,
        "projection",
        height="520px",
        description="Every row by its score, with the hyperplanes.",
        framing=str(id(figure)),
        verdict=verdict,
        editor={"enabled": False, "ranks": [], "why": "Point at an object to see its line in the file."},
    )


def weights(trained: Trained) -> None:
    if not trained.is_linear:
        heading(
            "What moves the score",
            f"A kernel model has no weights. Its objective is {number(trained.fit.objective, 4)}.",
        )
        return
    rule, data = trained.scaling.in_own_units(trained.fit.rule), trained.data
    effects = rule.direction * data.features.std(axis=0)
    real = np.abs(effects) > 1e-10  # anything smaller is rounding
    left, right = st.columns([3, 2], gap="large")
    with left:
        text_table(
            [
                {
                    "Feature": data.feature_names[i],
                    "Weight per unit": f"{rule.direction[i]:+.5g}".replace("-", "−") if real[i] else "0",
                    "Per standard deviation": number(effects[i] * real[i], 3),
                }
                for i in np.argsort(-np.abs(effects), kind="stable")
            ],
            "What moves the score",
            "The score is the sum of weight × value, in the file's own units. The strongest feature comes first.",
        )
    with right:
        text_table(
            [
                {"From": trained.rank_name(i), "To": trained.rank_name(i + 1), "At score": number(h, 4)}
                for i, h in enumerate(rule.thresholds)
            ],
            "Thresholds",
            f"The objective is {number(trained.fit.objective, 4)}, at C = {plain(trained.C)}.",
        )


def violating_rows(trained: Trained, table: Table) -> None:
    diagnosis, data = trained.fit.diagnosis, trained.data
    if diagnosis is None or data.lines is None:
        heading("Rows worth a second look", "Theorem 3 judges TFM's solution. Choose Auto or TFM to see its violators.")
        return
    rows = diagnosis.violators[np.argsort(-diagnosis.excess[diagnosis.violators], kind="stable")][:1_000]
    caption = f"Theorem 3's verdict on TFM: {VERDICT_NAMES[diagnosis.verdict].lower()}. "
    if len(rows) == 0:
        heading("Rows worth a second look", f"{caption}No row lies far from the others of its rank.")
        return
    caption += f"It fails for {counted(len(diagnosis.violators), 'row')}, worst first. The worst are often mislabelled."
    caption += " A row's shift is how far it is from where its rank should score; the excess is what is too much."
    if len(diagnosis.disordered):
        caption += " Beside a reversed threshold every row fails, so only a large shift is suspicious."
    heading("Rows worth a second look", caption)
    names = np.array(data.rank_names, dtype=object)
    measured = [(name, getattr(diagnosis, name)[rows]) for name in ("shift", "allowed", "excess")]
    places = table.lines.searchsorted(data.lines[rows])
    data_table(
        [
            ("line", data.lines[rows]),
            ("its rank", names[data.ranks[rows]]),
            ("predicted", names[trained.predicted[rows]]),
            *measured,
            *((column.name, column.cells.take(places).to_pylist()) for column in table.columns[:30]),
        ],
        rounded=[name for name, _ in measured],
        height=short_height(len(rows)),
    )
