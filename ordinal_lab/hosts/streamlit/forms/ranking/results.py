"""The ranking page's numbers."""

import streamlit as st

from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.ranking import talk, training
from ordinal_lab.features.ranking.page import tested_documents
from ordinal_lab.features.ranking.ranked import Ranked, pair_counts, relevance
from ordinal_lab.features.ranking.settings import Choices
from ordinal_lab.hosts.streamlit.tables import data_table, figures, gap_card, text_table
from ordinal_lab.text import number


def comparison(context: Context) -> None:
    tested, _ = or_none(tested_documents, context) or (None, None)
    if tested and not relevance(tested).any():
        tested = None
        st.warning(
            "The test file has no relevant document: all have the lowest grade, so every order is as good as any "
            "other, and there is nothing to measure. Choose a file in which some documents have a higher grade."
        )
    rows: list[dict[str, str]] = []
    for choices in training.variants(context):
        name = training.model_name(choices)
        try:
            model = training.model_of(context, choices)
        except (InputError, PendingError) as error:
            cause = error if isinstance(error, InputError) else "not trained yet"
            rows.append(dict.fromkeys(rows[0] if rows else (), "") | {"Model": f"{name}: {cause}"})
            continue
        if name == training.model_name(context[Choices]):
            name += " (shown)"
        if not model.direction.any():
            name += ": w = 0, so all documents tie"
        row = {"Model": name}
        measured = {"": model.lists}
        if tested:
            measured["Test "] = model.lists_of(tested)
        for prefix, lists in measured.items():
            row[f"{prefix}wrong pairs".capitalize()] = f"{lists.wrong_pairs.sum():,}"
            row[f"{prefix}NDCG@10"] = number(lists.mean_ndcg, 4)
            row[f"{prefix}MAP"] = number(lists.mean_average_precision, 4)
        row["Its objective"] = number(model.objective, 4)
        if model.certification_warning:
            row["Its objective"] += " (not certified)"
        rows.append(row)
    text_table(
        rows,
        "The models on the same documents",
        "NDCG@10 is the gain of the first ten places, 2ʳ − 1 for grade r and discounted by place, as a share of the "
        "best possible. MAP is the mean precision at each relevant document. Both are means over the queries that "
        "have a document above the lowest grade. The point-wise models use the Playground's C at twice this one, "
        "and their objective is halved.",
    )


def numbers(context: Context, model: Ranked) -> None:
    half_norm = 0.5 * float(model.direction @ model.direction)
    fit = model.fit
    cards = [
        (
            "Objective",
            number(model.objective, 4),
            f"{number(half_norm, 4)} for the norm, {number(model.objective - half_norm, 4)} for slack",
        ),
        ("Pairs", f"{pair_counts(model.data).sum():,}", f"from {len(model.data):,} documents"),
    ]
    if fit:
        cards += [
            (
                "Support pairs",
                f"{(fit.multipliers > 0).sum():,}",
                f"{(fit.slacks > 0).sum():,} fall short of the margin",
            ),
            gap_card(fit.duality_gap),
        ]
    figures(cards, "What is minimised")
    weights = r"\tau\," if context[Choices].tau else ""
    if context[Choices].mu:
        weights += r"\mu\,"
    pairs = rf"\sum_{{\text{{pairs}}}}{weights}\max\bigl(0,\;1-w\cdot(x^+-x^-)\bigr)"
    counted = r"i:\,y_i\in\{k-1,\,k\}" if context[Choices].strategy == "tfm" else "i"
    points = rf"\sum_k\;\sum_{{{counted}}}\max\bigl(0,\;1\mp(w\cdot x_i-h_k)\bigr)"
    st.latex(rf"\tfrac12\|w\|^2+C{pairs if fit else points}")
    with st.expander("The weights w, in the features' own units"):
        data_table([("feature", list(model.data.feature_names)), ("weight", model.direction / model.scaling.scale)])


def talk_examples(context: Context) -> None:
    text_table(
        talk.two_rankings(context[Choices]),
        "Why τ: two rankings",
        "From Hang Li's talk “Beyond Binary Classification”, with d for definitely, p for partly and n for not "
        "relevant. Counting wrong pairs cannot tell these two apart, but a searcher can, and so can NDCG and τ.",
    )
    text_table(
        talk.two_queries(),
        "Why μ: two queries",
        "Without μ the second query has about twice the say of the first. The talk's count for it needs one more n "
        "than its slide prints, so both versions are here.",
    )
