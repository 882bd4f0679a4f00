"""Explanations of a multi-class model. They are plain text, not Markdown."""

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
    """Return a class's name for use in a sentence."""
    return f"class {name}" if name.isdigit() else f"“{shortened(name, 30)}”"


def _wrong(model: Classified) -> str:
    return f"{(model.predicted != model.data.ranks).sum():,} of {counted(len(model.data), 'object')} wrong"


def against_order(model: Classified, ordinal: Trained, fresh: Dataset | None, skips: bool) -> Verdict:
    """Compare the model's errors with FFM's, on the `fresh` points if there are any.

    `skips` says whether the picture has a border between ranks that are not neighbours.
    """
    data = fresh or model.data
    what = "fresh points" if fresh else "training objects"

    def errors(predicted: Ints) -> str:
        distances = np.abs(predicted - data.ranks)
        text = f"{(distances > 0).sum():,} wrong"
        if distances.max() > 1:
            text += f" ({(distances > 1).sum():,} by two ranks or more)"
        return text

    opening = "across a red border the prediction skips a rank. Of" if skips else "of"
    reason = (
        f"{opening} {len(data):,} {what}, {model.name} gets {errors(model.predict(data.features))}. "
        f"FFM, which knows the order, gets {errors(ordinal.predict(data.features))}."
    )
    return Verdict("warning" if skips else "neutral", "Ignoring the order", reason)


def against_twin(model: Classified, twin: Classified) -> Verdict:
    """Say whether joint ECOC and Crammer–Singer are the same model here. One is `model`, and the other `twin`."""
    joint, crammer_singer = (model, twin) if model.kind == "joint" else (twin, model)
    spreads = row_spreads(joint.fit.code)
    if np.ptp(spreads):
        differing = counted(int((joint.predicted != crammer_singer.predicted).sum()), "object")
        reason = (
            f"its rows are not all equally far apart, so it is not Crammer–Singer at any C. Here the two classify "
            f"{differing} differently. With one-vs-rest they are one model."
        )
        return Verdict("neutral", "Another code", reason)
    joint_weights = np.column_stack([joint.fit.weights, joint.fit.intercepts])
    class_weights = np.column_stack([crammer_singer.fit.weights, crammer_singer.fit.intercepts])
    scores = joint.fit.code @ joint_weights
    difference = float(np.abs(scores - scores.mean(axis=0) - class_weights).max())
    if difference > 1e-6 * np.abs(class_weights).max() + 1e-12:
        reason = f"the two should be one model, but their weights differ by {difference:.0e}."
        return Verdict("warning", "Rounding", reason)
    if joint.decoding != "dot":
        return Verdict("warning", "Same scores, other decoding", "the regions are sure to agree only by dot product.")
    is_one_vs_rest = np.array_equal(joint.fit.code, 2 * crammer_singer.fit.code - 1)
    likeness = "half the weights" if is_one_vs_rest else "equally spaced rows, and so the class scores"
    reason = (
        f"{joint.name} at C = {joint.C:,.10g} has {likeness} of Crammer–Singer at C = {crammer_singer.C:,.10g}. "
        f"Solved separately, they agree to {max(difference, 1e-15):.0e}, and their objectives too: "
        f"{spreads[0]:g} × {number(joint.fit.objective, 4)} = {number(crammer_singer.fit.objective, 4)}."
    )
    return Verdict("good", "One model", reason)


def _classes_with(model: Classified, column: int, sign: int) -> str:
    """List the classes whose entry in this column of the matrix is `sign`."""
    entries = zip(model.class_names, model.fit.code[:, column], strict=True)
    return joined([class_in_words(name) for name, entry in entries if entry == sign])


def of_columns(model: Classified, column: int | None) -> Verdict:
    """Describe one column's classifier, or all of them if `column` is None."""
    fit = model.fit
    flat = np.flatnonzero(~fit.weights.any(axis=1))
    if column is None:
        how = "each trained alone" if model.kind == "ecoc" else "trained together"
        reason = f"{counted(len(fit.weights), 'classifier')}, {how}. The closest row wins: {_wrong(model)}."
        if len(flat):
            names = joined([str(i + 1) for i in flat])
            noun = "columns" if len(flat) > 1 else "column"
            reason += f" No line helps in {noun} {names}, so w = 0 there."
        return Verdict("neutral", model.name, reason)
    plus = _classes_with(model, column, 1)
    minus = _classes_with(model, column, -1)
    ignored = _classes_with(model, column, 0)
    reason = f"it tells {plus} (+1) from {minus} (−1)"
    reason += f", and has no say on {ignored}." if ignored else "."
    if column in flat:
        reason += f" No line helps at this C, so w = 0 and it answers {number(fit.intercepts[column])} everywhere."
    return Verdict("neutral", f"Column {column + 1}", reason)


def decoded(model: Classified, place: Floats, subject: str) -> str:
    """Say which class wins at this place, and which comes second. The sentence calls the place `subject`."""
    values = model.closeness(place[None])[0]
    order = np.argsort(-values, kind="stable")
    first, second = (class_in_words(model.class_names[k]) for k in order[:2])
    best, next_best = (number(values[k] if model.decoding == "dot" else -values[k]) for k in order[:2])
    measure = {"hamming": "Hamming distance", "loss": "loss", "dot": "score"}[model.decoding]
    if values[order[0]] == values[order[1]]:
        return f"{subject}: {first} and {second} tie with a {measure} of {best}, and the first listed wins."
    return f"{subject} goes to {first}, with a {measure} of {best} against {next_best} for {second}."
