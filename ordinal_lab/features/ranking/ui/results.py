"""The ranking page's picture and numbers."""

import streamlit as st

from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError
from ordinal_lab.features.ranking import explain, talk, training
from ordinal_lab.features.ranking import figures as ranking
from ordinal_lab.features.ranking.presets import PRESETS
from ordinal_lab.features.ranking.ranked import Ranked, pair_counts
from ordinal_lab.features.ranking.search import Search
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.hosts.streamlit.stage import Shown, look_of, refused, stage
from ordinal_lab.hosts.streamlit.tables import data_table, figures, gap_card, text_table
from ordinal_lab.text import number


def hint(search: Search, model: Ranked | None) -> str:
    if model and search.selected is not None:
        return explain.document_summary(model, search.selected)
    if search.preset:
        return PRESETS[search.preset].shows
    count = search.scene.points.data.features.shape[1]
    view = f" Their {count:,} features are drawn as the score and the widest direction across it." * (count > 2)
    scaled = "" if search.scene.points.scaling.is_identity else " The model sees their features standardised."
    return f"Your documents.{scaled}{view}"


def picture(search: Search) -> Shown:
    points, model, plain = search.scene.points, None, None
    try:
        plain = training.model_of(search, training.plain(search.choices))
        model = training.model_of(search)
        verdict = explain.verdict(model, plain)
    except InputError as error:
        verdict = refused(error)
    clouds = [
        cloud
        for cloud in (points.original.features, points.data.features)
        if cloud.shape[1] == points.data.features.shape[1]
    ]
    frame = Frame.around(points.scaling, *clouds)
    return Shown(verdict, ranking.picture(points.data, frame, look_of(search), search.focus, model, plain))


def search_stage(search: Search) -> None:
    is_projected = search.scene.points.data.features.shape[1] > 2  # its axes then change with the model
    stage(search, picture, above=350, view=is_projected and search.choices, noun="grade")


def comparison(search: Search, tested: Dataset | None) -> None:
    rows: list[dict[str, str]] = []
    for choices in training.variants(search):
        name = training.model_name(choices)
        try:
            model = training.model_of(search, choices)
        except InputError as error:
            rows.append(dict.fromkeys(rows[0] if rows else (), "") | {"Model": f"{name}: {error}"})
            continue
        flat = ": w = 0, so all documents tie" * (not model.direction.any())
        row = {"Model": name + " (shown)" * (name == training.model_name(search.choices)) + flat}
        for prefix, lists in [("", model.lists), *([("Test ", model.lists_of(tested))] if tested else [])]:
            row |= {
                f"{prefix}wrong pairs".capitalize(): f"{lists.wrong_pairs.sum():,}",
                f"{prefix}NDCG@10": number(lists.mean_ndcg, 4),
                f"{prefix}MAP": number(lists.mean_average_precision, 4),
            }
        rows.append(row | {"Its objective": number(model.objective, 4) + " (not certified)" * bool(model.doubt)})
    text_table(
        rows,
        "The models on the same documents",
        "NDCG@10 is the gain of the first ten places, 2ʳ − 1 for grade r and discounted by place, as a share of the "
        "best "
        "possible. MAP is the mean precision at each relevant document. Both are means over the queries that have a "
        "document above the lowest grade. The point-wise models use the Playground's C at twice this one, and their "
        "objective is halved.",
    )


def numbers(search: Search, model: Ranked) -> None:
    half_norm, fit = 0.5 * float(model.direction @ model.direction), model.fit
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
    weights = r"\tau\," * search.choices.tau + r"\mu\," * search.choices.mu
    pairs = rf"\sum_{{\text{{pairs}}}}{weights}\max\bigl(0,\;1-w\cdot(x^+-x^-)\bigr)"
    heard = r"i:\,y_i\in\{k-1,\,k\}" if search.choices.strategy == "tfm" else "i"
    points = rf"\sum_k\;\sum_{{{heard}}}\max\bigl(0,\;1\mp(w\cdot x_i-h_k)\bigr)"
    st.latex(rf"\tfrac12\|w\|^2+C{pairs if fit else points}")
    with st.expander("The weights w, in the features' own units"):
        data_table([("feature", list(model.data.feature_names)), ("weight", model.direction / model.scaling.scale)])


def talk_examples(search: Search) -> None:
    text_table(
        talk.two_rankings(search.choices),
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
