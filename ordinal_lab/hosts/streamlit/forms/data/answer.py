"""Your data: the results, from the model's errors to its picture, its weights and the rows that it misplaces."""

import numpy as np
import streamlit as st

from ordinal_core.data.dataset import Dataset
from ordinal_core.data.table.columns import Table
from ordinal_core.errors import InputError, counted, quoted
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.data.figures import probability_figure
from ordinal_lab.features.data.outputs import projection_task
from ordinal_lab.features.data.page import analysis_of
from ordinal_lab.features.plane.views import no_model
from ordinal_lab.features.tables.forms import Form
from ordinal_lab.features.tables.uploads import Tables
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.component import chart
from ordinal_lab.hosts.streamlit.tables import data_table, heading, matrix, short_height, text_table
from ordinal_lab.models import evaluation, findings
from ordinal_lab.models.evaluation import FOLDS, ODDS, SVM, Analysis, Plan
from ordinal_lab.models.explain import VERDICT_NAMES, Verdict
from ordinal_lab.models.trained import Trained, rank_in_words
from ordinal_lab.text import joined, markdown, number, plain

MAX_ROWS = 1_000


def in_brief(context: Context, form: Form | None, plan: Plan) -> None:
    """Say on the first screen how the model did, since the results stand far below. Without a table, say nothing."""
    with st.container(key="in-brief"):
        if form is None:
            return
        analysis = or_none(analysis_of, context)
        if analysis is None:
            messages.banner(
                Verdict("neutral", "No result yet", f"a message about {quoted(form.upload.name)} is below.")
            )
            return
        headline = findings.summary(analysis, plan.balanced).headline
        subject = f"{quoted(analysis.trained.data.label)} in {quoted(form.upload.name)}"
        messages.banner(Verdict("neutral", headline, f"its label is {subject}. The results are below."))


def shown_analysis(context: Context) -> Analysis | None:
    """Return the analysis. If there is none yet, show the reason and return None."""
    try:
        return analysis_of(context)
    except InputError as error:
        messages.refusal(error)
    except PendingError as pending:
        messages.banner(no_model(pending))
    return None


def older_table_note(context: Context) -> None:
    """Say which table the results belong to, while the controls above are those of a pending one."""
    tables = context[Tables]
    if tables.table and tables.pending_table:
        st.info(markdown(f"The results below are those of {quoted(tables.table.name)}."))


def _note_on_weights(data: Dataset) -> str:
    if data.weights is None:
        return ""
    return " A row counts as so many cases as its weight." if data.weights_are_counts else " Every row is one case."


def errors(analysis: Analysis, plan: Plan) -> None:
    """Show the held-out errors and the confusion matrix."""
    data = analysis.trained.data
    heading("How well does it predict?")
    messages.banner(findings.summary(analysis, plan.balanced))
    for remark in analysis.remarks:
        st.warning(markdown(remark))
    if rare := [f"{rank_in_words(name)} ({counted(size, 'row')})" for name, size in evaluation.rare_ranks(data)]:
        st.info(
            markdown(
                f"Too rare to have a row in each of {FOLDS} folds: {joined(rare, 12)}. Such rows still count, "
                "but a rank that is absent from a training part cannot be predicted there."
            )
        )
    method = f"{len(analysis.tested):,} held-out rows" if plan.held_out else f"{FOLDS}-fold cross-validation"
    left, right = st.columns([3, 2], gap="large")
    with left:
        text_table(
            findings.error_rows(analysis),
            caption=f"Measured on {method}. With “all ranks alike”, a rare rank counts as much as a common one. "
            f"Kappa is 0 for chance and 1 for perfect. Brackets hold 95% intervals.{_note_on_weights(data)}",
        )
        if analysis.by_C:
            text_table(
                [{"C": "Error", **{plain(C): number(error, 3) for C, error in analysis.by_C.items()}}],
                caption=f"Cross-validation chose C = {plain(analysis.trained.C)}. For the errors above, C was chosen "
                "again inside each training part.",
            )
    with right:
        matrix(data.rank_names, analysis.errors[SVM].confusion, "true ↓  predicted →", caption="Confusion matrix")


def projected_view(context: Context, trained: Trained) -> None:
    """Draw every row by its score, with the hyperplanes."""
    drawn = or_none(context.result, projection_task(trained))
    if drawn is None:
        return
    verdict, figure = drawn
    heading("The model, trained on all rows", "Left to right is the score, which the hyperplanes cut into ranks.")
    chart(
        figure,
        "projection",
        height="520px",
        description="Every row by its score, with the hyperplanes.",
        zoom_key=str(id(figure)),
        verdict=verdict,
        editor={"enabled": False, "ranks": [], "why": "Point at an object to see its line in the file."},
    )


def probabilities(analysis: Analysis) -> None:
    """Draw each rank's probability along the score."""
    heading(
        "How sure is a prediction?",
        "Each rank's probability at each score, learned from rows that the model had not seen. The thresholds aim at "
        "the median rank, so near one the predicted rank need not be the likeliest.",
    )
    figure = probability_figure(analysis.trained, analysis.calibration)
    chart(figure, "probabilities", height="320px", description="Each rank's probability along the score.")


def _weight(value: float, half_width: float, digits: int) -> str:
    text = f"{value:+.{digits}g}" if value else "0"
    if half_width:
        text += f" ({value - half_width:+.3g} to {value + half_width:+.3g})"
    return text.replace("-", "−")


def _spreads(trained: Trained) -> np.ndarray:
    """Return each feature's standard deviation, computed one at a time so that a large table is not copied."""
    return np.array([feature.std() for feature in trained.data.features.T])


def weights(analysis: Analysis, form: Form, plan: Plan) -> None:
    """Show the weights and thresholds of the SVM and of proportional odds, the strongest feature first."""
    trained = analysis.trained
    odds = analysis.odds
    data = trained.data
    spread = _spreads(trained)
    offset = trained.scaling.offset(trained.rule)
    rows = [{"Feature": name} for name in data.feature_names]
    strength = np.abs(odds.weights) * spread
    if trained.is_linear:
        direction = trained.scaling.in_own_units(trained.rule).direction
        direction = np.where(np.abs(direction * spread) > 1e-10, direction, 0.0)  # anything smaller is rounding
        if direction.any():
            strength = np.abs(direction) * spread
        half_widths = np.zeros(len(spread))
        if analysis.half_widths is not None:
            half_widths = np.where(analysis.half_widths * spread > 1e-10, analysis.half_widths, 0.0)
        for i, row in enumerate(rows):
            row["SVM, per unit"] = _weight(direction[i], half_widths[i], 5)
            row["SVM, per standard deviation"] = number(direction[i] * spread[i], 3)
    for i, row in enumerate(rows):
        if i in plan.references:
            row[ODDS] = "0 (reference)"
        elif odds.separating[i]:
            row[ODDS] = "none: it separates the ranks"
        else:
            row[ODDS] = _weight(odds.weights[i], odds.half_widths[i], 4)
    about_svm = "A kernel model has no weights."
    if trained.is_linear:
        about_svm = "The score is the sum of weight × value, in the file's own units."
    heading(
        "What moves the score",
        f"{about_svm} Proportional odds has a scale of its own: its weight is the change "
        f"in the log-odds of a higher rank. Brackets hold 95% intervals.{_note_on_weights(data)}",
    )
    if form.prepared and (effect := findings.hidden_effect(analysis, form.prepared.encoders)):
        st.warning(markdown(effect))
    if separation := findings.separation(analysis):
        st.info(markdown(separation))
    text_table([rows[i] for i in np.argsort(-strength, kind="stable")])
    text_table(
        [
            {"From": trained.rank_name(i), "To": trained.rank_name(i + 1), "SVM, at score": number(h, 4)}
            | ({} if separation else {ODDS: number(odds.thresholds[i], 4)})
            for i, h in enumerate(trained.thresholds + offset)
        ],
        "Thresholds",
        f"The SVM's objective is {number(trained.fit.objective, 4)}, at C = {plain(trained.C)}. The deviance of "
        f"proportional odds is {number(odds.deviance, 3)}.",
    )


def misplaced_rows(trained: Trained, table: Table) -> None:
    """Show the rows that the model puts outside their rank, farthest first."""
    data = trained.data
    diagnosis = trained.diagnosis
    rows, distances = findings.misplaced_rows(trained)
    caption = f"The model puts {counted(len(rows), 'row')} outside their own rank, farthest first. The farthest are "
    caption += "often mislabelled. The distance is in units of the score, in which a margin is 1 wide."
    if trained.rule.is_flat or len(rows) == 0:
        caption = "With a = 0 every row has the same score." if len(rows) else "Every row lies inside its own rank."
    if diagnosis:
        caption += f" Theorem 3's verdict on TFM: {VERDICT_NAMES[diagnosis.verdict].lower()}."
        if len(diagnosis.violators):
            caption += " The excess is by how much a row breaks it."
    heading("Rows worth a second look", caption)
    if trained.rule.is_flat or len(rows) == 0 or data.lines is None:
        return
    rows = rows[:MAX_ROWS]
    names = np.array(data.rank_names, dtype=object)
    measured = [("distance", distances[:MAX_ROWS])]
    if diagnosis and len(diagnosis.violators):
        measured.append(("excess", diagnosis.excess[rows]))
    places = table.lines.searchsorted(data.lines[rows])
    data_table(
        [
            ("line", data.lines[rows]),
            ("its rank", names[data.ranks[rows]]),
            ("predicted", names[trained.predicted[rows]]),
            *measured,
            *((column.name, column.cells.take(places)) for column in table.columns[:30]),
        ],
        rounded=[name for name, _ in measured],
        height=short_height(len(rows)),
    )
