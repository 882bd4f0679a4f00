"""An analysis in words, for the page Your data and for `ordinal-lab fit`."""

from collections.abc import Sequence

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.dataset import Dataset
from ordinal_core.data.description import Description
from ordinal_core.errors import listed, quoted
from ordinal_core.ordinal.rule import layer_edges
from ordinal_lab.models.errors import RANKS_OFF, WRONG_RANK
from ordinal_lab.models.evaluation import MEDIAN, SVM, Analysis
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.intervals import Estimate, as_counts
from ordinal_lab.models.trained import Trained, rank_in_words
from ordinal_lab.text import number

# A smaller difference between two shares is not offered as evidence, however many rows there are.
_LEAST_SHIFT = 0.05


def with_interval(estimate: Estimate, style: str = ".2f") -> str:
    """Format an estimate with its interval in brackets. A line can break only before the bracket."""
    return f"{estimate.value:{style}} ({estimate.low:{style}}\u00a0to\u00a0{estimate.high:{style}})".replace("-", "−")


def summary(analysis: Analysis, is_balanced: bool) -> Verdict:
    """Say whether the model does better on held-out rows than always guessing the median rank."""

    def error_of(name: str) -> str:
        errors = analysis.errors[name]
        return number(errors.per_rank.value if is_balanced else errors.mean_absolute.value)

    gain = analysis.gain
    average = "averaged over the ranks" if is_balanced else "on average"
    reason = (
        f"on rows it has not seen, it is off by {error_of(SVM)} ranks {average}, against {error_of(MEDIAN)} for always "
        f"guessing the median rank. The gain is {number(gain.value)}, with a 95% interval from {number(gain.low)} to "
        f"{number(gain.high)}."
    )
    if gain.low > 0:
        return Verdict("good", "The model beats guessing", reason)
    if gain.value > 0:
        return Verdict("warning", "These rows cannot show that the model is better than guessing", reason)
    return Verdict("warning", "The model is no better than guessing", reason)


def _complement(share: Estimate) -> Estimate:
    return Estimate(1 - share.value, 1 - share.high, 1 - share.low)


def error_rows(analysis: Analysis) -> list[dict[str, str]]:
    """Return the table of held-out errors, with a row for each model."""
    return [
        {
            "Model": name,
            WRONG_RANK: with_interval(_complement(errors.accuracy), ".0%"),
            RANKS_OFF: with_interval(errors.mean_absolute),
            f"{RANKS_OFF}, all ranks alike": with_interval(errors.per_rank),
            "Weighted kappa": "undefined" if np.isnan(errors.kappa) else number(errors.kappa),
        }
        for name, errors in analysis.errors.items()
    ]


def _quoted_list(answers: tuple[str, ...]) -> str:
    """Join answers with commas, using CSV quoting, which the command's flags and the page's table can read back."""
    items = []
    for text in answers:
        if "," in text or '"' in text:
            text = '"' + text.replace('"', '""') + '"'
        items.append(text)
    return ", ".join(items)


def description_row(column: Description) -> dict[str, str]:
    """Return a column's description as a row of the table of columns."""
    return {
        "column": column.name,
        "role": column.role,
        "kind": column.kind,
        "unit": column.unit or "",
        "missing codes": _quoted_list(column.missing),
        "order": _quoted_list(column.levels) if column.kind == "ordered" or column.role == "label" else "",
        "note": f"left out: {column.note}" if column.note else _READINGS.get(column.reading or "", ""),
    }


_READINGS = {
    "comma": "decimal comma",
    "day-first": "day first",
    "month-first": "month first",
    "coded": "answers read as their numbers",
}


def misplaced_rows(trained: Trained) -> tuple[Ints, Floats]:
    """Return the rows whose score lies outside their rank's layer, farthest first, and their distances from it."""
    edges = layer_edges(trained.thresholds)
    distances = np.maximum(edges[trained.ranks] - trained.scores, trained.scores - edges[trained.ranks + 1])
    rows = np.flatnonzero(trained.predicted != trained.data.ranks)
    rows = rows[np.argsort(-distances[rows], kind="stable")]
    return rows, distances[rows]


def hidden_effect(analysis: Analysis, features: Sequence[Description]) -> str | None:
    """Explain why the SVM gives no weight to a feature that is significant in proportional odds, if there is one."""
    data = analysis.trained.data
    odds = analysis.odds
    is_unused = np.abs(analysis.trained.rule.direction) < 1e-10 if analysis.trained.is_linear else False
    is_candidate = is_unused & (odds.half_widths > 0) & ~odds.separating
    strength = np.divide(np.abs(odds.weights), odds.half_widths, out=0 * odds.half_widths, where=is_candidate)
    if strength.max() <= 1:
        return None
    best = int(strength.argmax())
    owner = [each for each in features for _ in each.feature_names][best]
    values = data.features[:, best]
    name = data.feature_names[best]
    if owner.kind == "text":
        reference = owner.feature_names[0]
        groups = {reference: data.features[:, data.feature_names.index(reference)] > 0, name: values > 0}
    else:
        groups = {f"{name} is below its mean": values < values.mean(), "it is not": values >= values.mean()}
    evidence = _shifted_share(data, groups) or f"Proportional odds finds one for {quoted(name)}."
    return (
        f"A weight of 0 does not mean no effect. {evidence} The SVM aims only at each row's median rank, so it ignores "
        "a feature that moves the shares too little to change that. Proportional odds models the shares: read the "
        "effects from its weights."
    )


def _shifted_share(data: Dataset, groups: dict[str, Bools]) -> str | None:
    """Name the rank whose share differs most between two groups of rows, unless that is too little to be evidence."""
    counts = as_counts(data)
    counts = np.ones(len(data)) if counts is None else counts
    (first, first_rows), (second, second_rows) = groups.items()
    sizes = np.array([np.bincount(data.ranks, counts * rows) for rows in (first_rows, second_rows)])
    totals = sizes.sum(axis=1, keepdims=True)
    shares = sizes / totals
    differences = np.abs(shares[0] - shares[1])
    rank = int(differences.argmax())
    standard_error = np.sqrt((shares * (1 - shares) / totals).sum(axis=0))[rank]
    if differences[rank] < max(_LEAST_SHIFT, 2 * standard_error):
        return None
    return (
        f"The share of {rank_in_words(data.rank_names[rank])} is {shares[0, rank]:.0%} where {first}, and "
        f"{shares[1, rank]:.0%} where {second}."
    )


def separation(analysis: Analysis) -> str | None:
    """Say which features separate some ranks completely, if any do."""
    names = [
        name
        for name, separates in zip(analysis.trained.data.feature_names, analysis.odds.separating, strict=True)
        if separates
    ]
    if not names:
        return None
    subject = f"{listed(names)} separates" if len(names) == 1 else f"Together, {listed(names)} separate"
    return (
        f"{subject} some ranks completely. The larger such a weight, the likelier the data, so proportional odds has "
        "no estimate of it. The SVM's weights are not affected."
    )
