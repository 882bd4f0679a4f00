"""A fit's numbers: the objective, inequality (18), the thresholds, and the selected object."""

import numpy as np
import streamlit as st

from ordinal_core.arrays import Ints
from ordinal_core.ordinal import theorem3
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_core.ordinal.rule import KernelRule
from ordinal_core.ordinal.thresholds import intervals_from_multipliers
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.hosts.streamlit import object_tables
from ordinal_lab.hosts.streamlit.bound import section
from ordinal_lab.hosts.streamlit.tables import figures, heading, text_table
from ordinal_lab.models import explain
from ordinal_lab.models.trained import Trained, object_name
from ordinal_lab.text import apart, number, shortened, threshold_name


def numbers(context: Context) -> None:
    place = section(context, "numbers", "The numbers: objective, Theorem 3, thresholds and objects")
    trained = or_none(trained_of, context) if place else None
    if place and trained:
        truncated = or_none(trained_of, context, "tfm")
        with place:
            selected_object(trained, truncated, context.selected)
            objective(trained)
            inequality(truncated)
            thresholds(trained)
            object_tables.objects_table(context, trained)


def objective(trained: Trained) -> None:
    fit = trained.fit
    squared = fit.squared_norm
    width = number(2 / np.sqrt(squared), 4) if squared else "none"
    unit = "" if trained.scaling.is_identity else ", in standard deviations"
    unit = unit if trained.is_linear else ", in the kernel's space"
    proof = "Not certified" if fit.certification_warning else "Certified optimal"
    figures(
        [
            ("Objective J", number(fit.objective, 4), "a·a + C Σ δ, made as small as it can be"),
            ("a·a", number(squared, 4), "small when the margins are wide"),
            ("C Σ δ", number(fit.objective - squared, 4), "C times the sum of the slacks δ"),
            ("Margin width", width, f"2 / ‖a‖, from dashed line to dashed line{unit}"),
            ("Support objects", f"{len(fit.support):,} of {len(trained.data):,}", "they alone decide the direction"),
        ],
        "The objective",
        [
            score_formula(trained),
            f"{proof}: the relative duality gap is {fit.duality_gap:.0e}, over {fit.n_pairs:,} constraints.",
        ],
    )


def score_formula(trained: Trained) -> str:
    if isinstance(rule := trained.fit.rule, KernelRule):
        gamma, degree = f"{rule.kernel.gamma:.4g}", rule.kernel.degree
        kernel = f"exp(−{gamma} ‖x − z‖²)" if rule.kernel.name == "rbf" else f"({gamma} x·z + 1)^{degree}"
        return f"The score is f(x) = Σ gλ K(x, z) over the support objects z, with K(x, z) = {kernel}."
    terms, scaling = [], trained.scaling
    for i, weight in enumerate(trained.fit.rule.direction):
        term, centre = shortened(trained.data.feature_names[i] or "height", 40), scaling.centre[i]
        if not scaling.is_identity:
            term = f"({term} {'−' if centre >= 0 else '+'} {number(abs(centre), 4)}) / {number(scaling.scale[i], 4)}"
        if weight or trained.data.feature_names[i]:
            terms.append(f"{'−' if weight < 0 else '+'} {number(abs(weight), 4)} × {term}")
    return f"The score is f(x) = {' '.join(terms).removeprefix('+ ')}"


def _checked_lines(truncated: Trained, members: Ints) -> list[dict[str, str]]:
    """The lines of (18) for some objects of one rank, each with the largest of their shifts."""
    diagnosis, rank, rows = truncated.fit.diagnosis, int(truncated.ranks[members[0]]), []
    assert diagnosis is not None
    shifts, allowances = theorem3.lines(truncated.ranks[members], truncated.fit.slacks[members], diagnosis.thresholds)
    for slack, upper, shift, allowed in zip(("δ′", "δ″"), (rank + 1, rank - 1), shifts, allowances[:, 0], strict=True):
        if np.isfinite(allowed):
            breaking = int(((shift > allowed + 1e-9) & (diagnosis.excess[members] > 0)).sum())
            left, right = apart(shift.max(), allowed) if breaking else (number(shift.max()), number(allowed))
            fails = "✗ fails" if len(members) == 1 else f"✗ fails for {breaking:,} of {len(members):,}"
            rows.append(
                {
                    "Inequality": f"{slack} ≤ {threshold_name(upper)} − {threshold_name(upper - 1)}",
                    "Shift": left,
                    "Allowed": right,
                    "Excess": number(shift.max() - allowed) if breaking else "0",
                    "Result": fails if breaking else "✓ holds",
                }
            )
    return rows


def inequality(truncated: Trained | None) -> None:
    if truncated is None or truncated.fit.diagnosis is None:
        return
    rows = [
        {"Objects of": truncated.rank_name(rank), **row}
        for rank in range(len(truncated.present))
        for row in _checked_lines(truncated, np.flatnonzero(truncated.ranks == rank))
    ]
    meaning = (
        "No object may be shifted further than the width of the neighbouring rank's layer. δ′ is an object's slack at "
        "the threshold above its rank, and δ″ at the one below. Each line shows the rank's largest shift."
    )
    if len(truncated.fit.diagnosis.disordered):
        meaning += " A reversed layer has a negative width, so every object beside it fails, even with no shift at all."
    if not rows:
        meaning = "With two ranks (18) has no lines: TFM and FFM are the same problem."
    text_table(rows, "Theorem 3: inequality (18) for TFM's solution", meaning)


def thresholds(trained: Trained) -> None:
    fit, m = trained.fit, len(trained.thresholds)
    bounds = trained.C / 2 * (np.ones(len(trained.data)) if trained.data.weights is None else trained.data.weights)
    heard, by_theorem = counted_pairs(trained.ranks, m, fit.pairs), [""] * m
    if fit.exact and fit.pairs != "explicit":
        found = intervals_from_multipliers(trained.scores, sides(trained.ranks, m), fit.multipliers, bounds, heard)
        by_theorem = [number(value, 4) for value in found.mean(axis=1)]
    rows = [
        {
            "Threshold": threshold_name(i),
            "Between": f"{trained.rank_name(i)} and {trained.rank_name(i + 1)}",
            "Value": number(h, 4),
            "Equally good values": "only this one" if low == high else f"{number(low, 4)} to {number(high, 4)}",
            **({f"By Theorem {2 if fit.pairs == 'tfm' else 1}": by_theorem[i]} if by_theorem[i] else {}),
            "Listens to": f"{heard[:, i].sum():,}",
            "On the margin": f"{((fit.multipliers[:, i] > 0) & (fit.slacks[:, i] == 0)).sum():,}",
            "Shifted": f"{(fit.slacks[:, i] > 0).sum():,}",
        }
        for i, (h, (low, high)) in enumerate(zip(trained.thresholds, fit.intervals, strict=True))
    ]
    text_table(rows, "Thresholds", "Where a whole interval is equally good, the model takes its middle.")


def selected_object(trained: Trained, truncated: Trained | None, index: int | None) -> None:
    slot = st.container()  # always there, so that the tables below keep their place, order and scrolling
    if index is None:
        return
    pairs = [
        {
            "Threshold": threshold_name(i),
            "Should be": "above" if trained.ranks[index] > i else "below",
            "It is": role,
            "Multiplier λ": role if role == "ignored" else number(trained.fit.multipliers[index, i], 4),
            "Slack δ": role if role == "ignored" else number(trained.fit.slacks[index, i], 4),
        }
        for i, role in enumerate(explain.pair_roles(trained, index))
    ]
    lines = _checked_lines(truncated, np.array([index])) if truncated else []
    with slot.container(border=True, key="selected-object", gap=None):
        heading(object_name(trained.data, index).capitalize(), explain.object_summary(trained, index))
        left, right = st.columns(2, gap="medium")
        with left:
            text_table(pairs, caption="At each threshold:")
        with right:
            text_table(
                lines, caption="Its own line of (18), in TFM's solution:" if lines else "(18) has no line for it."
            )
