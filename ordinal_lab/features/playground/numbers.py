"""The tables of a fit's numbers: the selected object, the objective, Theorem 3, the thresholds and all objects."""

import math
from collections.abc import Iterator

import numpy as np

from ordinal_core.arrays import Ints
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_core.ordinal.rule import KernelRule
from ordinal_core.ordinal.thresholds import intervals_from_multipliers
from ordinal_lab.engine import details
from ordinal_lab.engine.details import Block, Column
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.plane.object_columns import object_columns
from ordinal_lab.models import explain
from ordinal_lab.models.forces import weights_of
from ordinal_lab.models.trained import Trained, object_name
from ordinal_lab.text import apart, csv_bytes, distinct, number, shortened, threshold_name


def numbers(context: Context) -> Iterator[Block]:
    trained = or_none(trained_of, context)
    if trained is None:
        return
    truncated = or_none(trained_of, context, "tfm") if len(trained.thresholds) > 1 else None
    yield from _objective(trained)
    if truncated:
        yield from _inequality(truncated)
    yield from _thresholds(trained)
    yield details.heading("Objects")
    yield details.paragraph("λ is a multiplier and δ a slack. Click a row to select its object, or a heading to sort.")
    yield details.object_table(context, "objects", np.arange(len(trained.data)), _object_columns(trained))
    if context.selected is not None:
        yield from _selected_object(trained, truncated, context.selected)


def _objective(trained: Trained) -> Iterator[Block]:
    fit = trained.fit
    squared = fit.squared_norm
    width = number(2 / np.sqrt(squared), 4) if squared else "none"
    unit = ""
    if not trained.is_linear:
        unit = ", in the kernel's space"
    elif not trained.scaling.is_identity:
        unit = ", in standard deviations"
    yield details.cards(
        [
            ("Objective J", number(fit.objective, 4), "a·a + C Σ δ, made as small as it can be"),
            ("a·a", number(squared, 4), "small when the margins are wide"),
            ("C Σ δ", number(fit.objective - squared, 4), "C times the sum of the slacks δ"),
            ("Margin width", width, f"2 / ‖a‖, from edge to edge{unit}"),
            ("Support objects", f"{len(fit.support):,} of {len(trained.data):,}", "they alone decide the direction"),
        ]
    )
    yield details.paragraph(score_formula(trained))
    proof = "Not certified" if fit.certification_warning else "Certified optimal"
    yield details.paragraph(
        f"{proof}: the relative duality gap is {fit.duality_gap:.0e}, over {fit.n_pairs:,} constraints."
    )


def score_formula(trained: Trained) -> str:
    if isinstance(rule := trained.fit.rule, KernelRule):
        gamma = f"{rule.kernel.gamma:.4g}"
        degree = rule.kernel.degree
        kernel = f"exp(−{gamma} ‖x − z‖²)" if rule.kernel.name == "rbf" else f"({gamma} x·z + 1)^{degree}"
        return f"The score is f(x) = Σ gλ K(x, z) over the support objects z, with K(x, z) = {kernel}."
    terms = []
    scaling = trained.scaling
    for i, weight in enumerate(trained.fit.rule.direction):
        term = shortened(trained.data.feature_names[i] or "height", 40)
        centre = scaling.centre[i]
        if not scaling.is_identity:
            term = f"({term} {'−' if centre >= 0 else '+'} {number(abs(centre), 4)}) / {number(scaling.scale[i], 4)}"
        if weight or trained.data.feature_names[i]:
            terms.append(f"{'−' if weight < 0 else '+'} {number(abs(weight), 4)} × {term}")
    return f"The score is f(x) = {' '.join(terms).removeprefix('+ ')}"


def _checked_lines(truncated: Trained, members: Ints) -> list[dict[str, str]]:
    """Return the lines of (18) for some objects of one rank, each with the largest of their shifts."""
    diagnosis = truncated.fit.diagnosis
    assert diagnosis is not None
    rank = int(truncated.ranks[members[0]])
    shifts, allowances = truncated.inequality_sides
    rows = []
    for side, (slack, upper) in enumerate((("δ′", rank + 1), ("δ″", rank - 1))):
        allowed = float(allowances[side, members[0]])
        if allowed == math.inf:
            continue
        shift = shifts[side].take(members)
        largest = float(shift.max())
        breaking = 0
        if largest > allowed + 1e-9:
            breaking = int(np.count_nonzero((shift > allowed + 1e-9) & (diagnosis.excess.take(members) > 0)))
        left, right = apart(largest, allowed) if breaking else (number(largest), number(allowed))
        fails = "✗ fails" if len(members) == 1 else f"✗ fails for {breaking:,} of {len(members):,}"
        rows.append(
            {
                "Inequality": f"{slack} ≤ {threshold_name(upper)} − {threshold_name(upper - 1)}",
                "Shift": left,
                "Allowed": right,
                "Excess": number(largest - allowed) if breaking else "0",
                "Result": fails if breaking else "✓ holds",
            }
        )
    return rows


def _inequality(truncated: Trained) -> Iterator[Block]:
    rows = [
        {"Objects of": truncated.rank_name(rank), **row}
        for rank in range(len(truncated.present))
        for row in _checked_lines(truncated, (truncated.ranks == rank).nonzero()[0])
    ]
    meaning = (
        "No object may be shifted further than the width of the neighbouring rank's layer. δ′ is an object's slack at "
        "the threshold above its rank, and δ″ at the one below. Each line shows the rank's largest shift."
    )
    if truncated.diagnosis and len(truncated.diagnosis.disordered):
        meaning += " A reversed layer has a negative width, so every object beside it fails, even with no shift at all."
    yield details.heading("Theorem 3: inequality (18) for TFM's solution")
    yield details.paragraph(meaning)
    yield details.table(rows)


def _thresholds(trained: Trained) -> Iterator[Block]:
    fit = trained.fit
    count = len(trained.thresholds)
    counted = counted_pairs(trained.ranks, count, fit.pairs)
    by_theorem = None
    if fit.exact and fit.pairs != "explicit":
        bounds = trained.C / 2 * weights_of(trained)
        signs = sides(trained.ranks, count)
        by_theorem = intervals_from_multipliers(trained.scores, signs, fit.multipliers, bounds, counted).mean(axis=1)
    is_shifted = fit.slacks > 0
    counts = np.array([counted, (fit.multipliers > 0) & ~is_shifted, is_shifted]).sum(axis=1).T.tolist()
    rows = []
    for i, (low, high) in enumerate(fit.intervals.tolist()):
        row = {
            "Threshold": threshold_name(i),
            "Between": f"{trained.rank_name(i)} and {trained.rank_name(i + 1)}",
            "Value": number(trained.thresholds[i], 4),
            "Equally good values": "only this one" if low == high else f"{number(low, 4)} to {number(high, 4)}",
        }
        if by_theorem is not None:
            row[f"By Theorem {2 if fit.pairs == 'tfm' else 1}"] = number(by_theorem[i], 4)
        for name, count in zip(("Listens to", "On the margin", "Shifted"), counts[i], strict=True):
            row[name] = f"{count:,}"
        rows.append(row)
    yield details.heading("Thresholds")
    yield details.paragraph("Where a whole interval is equally good, the model takes its middle.")
    yield details.table(rows)


def _object_columns(trained: Trained) -> list[Column]:
    """Return the columns of the table of objects. A pair that its threshold ignores has NaN."""
    data = trained.data
    fit = trained.fit
    columns = object_columns(data, np.arange(len(data)))
    columns.append(("predicted", np.array(data.rank_names, dtype=object)[trained.predicted]))
    columns.append(("role", np.array(explain.ROLE_NAMES, dtype=object)[trained.roles]))
    columns.append(("score", trained.scores))
    if fit.diagnosis and len(trained.thresholds) > 1:
        columns.append(("excess in TFM", fit.diagnosis.excess))
    counted = counted_pairs(trained.ranks, len(trained.thresholds), fit.pairs)
    multipliers = np.where(counted, fit.multipliers, np.nan)
    slacks = np.where(counted, fit.slacks, np.nan)
    for i in range(len(trained.thresholds)):
        columns.append((f"λ at {threshold_name(i)}", multipliers[:, i]))
        columns.append((f"δ at {threshold_name(i)}", slacks[:, i]))
    return list(zip(distinct(name for name, _ in columns), (values for _, values in columns), strict=True))


def objects_csv(trained: Trained) -> bytes:
    """Return the whole table of objects. The cell of an ignored pair is empty."""
    columns = _object_columns(trained)
    cells = [[value if value == value else None for value in values.tolist()] for _, values in columns]
    return csv_bytes([name for name, _ in columns], zip(*cells, strict=True))


def _selected_object(trained: Trained, truncated: Trained | None, index: int) -> Iterator[Block]:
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
    yield details.heading(f"{object_name(trained.data, index).capitalize()} at each threshold")
    yield details.table(pairs)
    if truncated and (lines := _checked_lines(truncated, np.array([index]))):
        yield details.paragraph("Its own line of (18), in TFM's solution:")
        yield details.table(lines)
