"""An analysis in words, for the page Your data and for `ordinal-lab fit`."""

from collections.abc import Sequence

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.description import Description
from ordinal_core.ordinal.rule import layer_edges
from ordinal_lab.models.evaluation import MEDIAN, SVM, Analysis
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.intervals import Estimate
from ordinal_lab.models.trained import Trained, rank_in_words
from ordinal_lab.text import number


def with_interval(estimate: Estimate, style: str = ".2f") -> str:
    """It can wrap only before its bracket."""
    return f"{estimate.value:{style}} ({estimate.low:{style}}\u00a0to\u00a0{estimate.high:{style}})".replace("-", "−")


def summary(analysis: Analysis, is_balanced: bool) -> Verdict:
    ours, usual = (analysis.errors[name] for name in (SVM, MEDIAN))
    off = [(each.per_rank if is_balanced else each.mean_absolute).value for each in (ours, usual)]
    gain, average = analysis.gain, "averaged over the ranks" if is_balanced else "on average"
    reason = (
        f"on rows it has not seen, it is off by {number(off[0])} ranks {average}, against {number(off[1])} for always "
        f"guessing the median rank. The gain is {number(gain.value)}, with a 95% interval from {number(gain.low)} to "
        f"{number(gain.high)}."
    )
    if gain.low > 0:
        return Verdict("good", "The model beats guessing", reason)
    if gain.value > 0:
        return Verdict("warning", "These rows cannot show that the model is better than guessing", reason)
    return Verdict("warning", "The model is no better than guessing", reason)


def error_rows(analysis: Analysis) -> list[dict[str, str]]:
    return [
        {
            "Model": name,
            "Mean absolute error": with_interval(found.mean_absolute),
            "Mean over ranks": with_interval(found.per_rank),
            "Accuracy": with_interval(found.accuracy, ".0%"),
            "Weighted kappa": "undefined" if np.isnan(found.kappa) else number(found.kappa),
        }
        for name, found in analysis.errors.items()
    ]


def description_row(each: Description) -> dict[str, str]:
    """Quotes guard an answer that holds a comma, as the flags and the page's table expect."""

    def joined(answers: tuple[str, ...]) -> str:
        return ", ".join('"{}"'.format(text.replace('"', '""')) if {*text} & {*',"'} else text for text in answers)

    return {
        "column": each.name,
        "role": each.role,
        "kind": each.kind,
        "unit": each.unit or "",
        "missing codes": joined(each.missing),
        "order": joined(each.levels) if each.kind == "ordered" or each.role == "label" else "",
        "note": f"left out: {each.note}" if each.note else _READINGS.get(each.reading or "", ""),
    }


_READINGS = {
    "comma": "decimal comma",
    "day-first": "day first",
    "month-first": "month first",
    "coded": "answers read as their numbers",
}


def misplaced_rows(trained: Trained) -> tuple[Ints, Floats]:
    """The rows whose score lies outside their own rank's layer, farthest first, and by how far."""
    edges = layer_edges(trained.thresholds)
    distances = np.maximum(edges[trained.ranks] - trained.scores, trained.scores - edges[trained.ranks + 1])
    rows = np.flatnonzero(trained.predicted != trained.data.ranks)
    rows = rows[np.argsort(-distances[rows], kind="stable")]
    return rows, distances[rows]


def hidden_effect(analysis: Analysis, features: Sequence[Description]) -> str | None:
    """Why the SVM gives no weight to a feature that proportional odds is sure of, with the data's own shares."""
    data, odds = analysis.trained.data, analysis.odds
    is_unused = np.abs(analysis.trained.rule.direction) < 1e-10 if analysis.trained.is_linear else False
    strength = np.divide(np.abs(odds.weights), odds.reach, out=0 * odds.reach, where=is_unused & (odds.reach > 0))
    if strength.max() <= 1:
        return None
    best = int(strength.argmax())
    owner = [each for each in features for _ in each.feature_names][best]
    values, name = data.features[:, best], data.feature_names[best]
    if owner.kind == "text":
        reference = owner.feature_names[0]
        groups = {reference: data.features[:, data.feature_names.index(reference)] > 0, name: values > 0}
    else:
        groups = {f"{name} is below its mean": values < values.mean(), "it is not": values >= values.mean()}
    is_top, weights = data.ranks == data.ranks.max(), np.ones(len(data)) if data.weights is None else data.weights
    shares = [f"{np.average(is_top[rows], weights=weights[rows]):.0%} where {where}" for where, rows in groups.items()]
    return (
        f"A weight of 0 does not mean no effect. The share of {rank_in_words(data.rank_names[-1])} is {shares[0]}, and "
        f"{shares[1]}. The SVM aims only at each row's median rank, so it ignores a feature that moves the shares too "
        "little to change that. Proportional odds models the shares: read the effects from its weights."
    )
