"""A multi-class fit in plain words. All text here is literal."""

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import counted
from ordinal_core.multiclass.codes import row_spreads
from ordinal_lab.features.multiclass.classified import Classified
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.trained import Trained
from ordinal_lab.text import joined, number, shortened


def class_in_words(name: str) -> str:
    return f"class {name}" if name.isdigit() else f"“{shortened(name, 30)}”"


def _wrong(model: Classified) -> str:
    return f"{(model.predicted != model.data.ranks).sum():,} of {counted(len(model.data), 'object')} wrong"


def against_order(model: Classified, ordinal: Trained, fresh: Dataset | None, skips: bool) -> Verdict:
    """`skips` says whether the picture has a border between ranks that are not neighbours."""
    data, what = (fresh, "fresh points") if fresh else (model.data, "training objects")

    def errors(predicted: Ints) -> str:
        off = np.abs(predicted - data.ranks)
        return f"{(off > 0).sum():,} wrong" + f" ({(off > 1).sum():,} by two ranks or more)" * bool(off.max() > 1)

    leap = "across a red border the prediction skips a rank. Of" if skips else "of"
    reason = (
        f"{leap} {len(data):,} {what}, {model.name} gets {errors(model.predict(data.features))}. "
        f"FFM, which knows the order, gets {errors(ordinal.predict(data.features))}."
    )
    return Verdict("warning" if skips else "neutral", "Ignoring the order", reason)


def against_twin(model: Classified, twin: Classified) -> Verdict:
    joint, single = (model, twin) if model.kind == "joint" else (twin, model)
    spreads = row_spreads(joint.fit.code)
    if np.ptp(spreads):
        differing = counted(int((joint.predicted != single.predicted).sum()), "object")
        reason = (
            f"its rows are not all equally far apart, so it is not Crammer–Singer at any C. Here the two classify "
            f"{differing} differently. With one-vs-rest they are one model."
        )
        return Verdict("neutral", "Another code", reason)
    own, other = (np.column_stack([each.fit.weights, each.fit.intercepts]) for each in (joint, single))
    scores = joint.fit.code @ own
    apart = float(np.abs(scores - scores.mean(axis=0) - other).max())
    if apart > 1e-6 * np.abs(other).max() + 1e-12:
        return Verdict("warning", "Rounding", f"the two should be one model, but their weights differ by {apart:.0e}.")
    if joint.decoding != "dot":
        return Verdict("warning", "Same scores, other decoding", "the regions are sure to agree only by dot product.")
    is_one_vs_rest = np.array_equal(joint.fit.code, 2 * single.fit.code - 1)
    likeness = "half the weights" if is_one_vs_rest else "equally spaced rows, and so the class scores"
    reason = (
        f"{joint.name} at C = {joint.C:,.10g} has {likeness} of Crammer–Singer at C = {single.C:,.10g}. Solved "
        "separately, "
        f"they agree to {max(apart, 1e-15):.0e}, and their objectives too: "
        f"{spreads[0]:g} × {number(joint.fit.objective, 4)} = {number(single.fit.objective, 4)}."
    )
    return Verdict("good", "One model", reason)


def of_columns(model: Classified, column: int | None) -> Verdict:
    fit, flat = model.fit, np.flatnonzero(~model.fit.weights.any(axis=1))
    if column is None:
        how = "each trained alone" if model.kind == "ecoc" else "trained together"
        reason = f"{counted(len(fit.weights), 'classifier')}, {how}. The closest row wins: {_wrong(model)}."
        if len(flat):
            names = joined([str(i + 1) for i in flat])
            reason += f" No line helps in column{'s' * (len(flat) > 1)} {names}, so w = 0 there."
        return Verdict("neutral", model.name, reason)
    plus, minus, ignored = (
        joined(
            [
                class_in_words(name)
                for name, entry in zip(model.class_names, fit.code[:, column], strict=True)
                if entry == sign
            ]
        )
        for sign in (1, -1, 0)
    )
    reason = f"it tells {plus} (+1) from {minus} (−1)" + (f", and has no say on {ignored}." if ignored else ".")
    if column in flat:
        reason += f" No line helps at this C, so w = 0 and it answers {number(fit.intercepts[column])} everywhere."
    return Verdict("neutral", f"Column {column + 1}", reason)


def decoded(model: Classified, place: Floats, subject: str) -> str:
    values = model.closeness(place[None])[0]
    order = np.argsort(-values, kind="stable")
    first, second = (class_in_words(model.class_names[k]) for k in order[:2])
    best, next_best = (number(values[k] if model.decoding == "dot" else -values[k]) for k in order[:2])
    measure = {"hamming": "Hamming distance", "loss": "loss", "dot": "score"}[model.decoding]
    if values[order[0]] == values[order[1]]:
        return f"{subject}: {first} and {second} tie with a {measure} of {best}, and the first listed wins."
    return f"{subject} goes to {first}, with a {measure} of {best} against {next_best} for {second}."
