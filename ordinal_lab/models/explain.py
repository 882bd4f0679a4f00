"""A fit in plain words. All text here is literal, and is escaped where it is shown."""

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.errors import counted
from ordinal_core.ordinal.pairs import counted_pairs
from ordinal_core.ordinal.rule import never_predicted
from ordinal_core.ordinal.theorem3 import Diagnosis
from ordinal_lab.models.forces import votes
from ordinal_lab.models.trained import Trained, object_name
from ordinal_lab.text import amount, apart, joined, number, threshold_name

VERDICT_NAMES = {"equivalent": "Equivalent", "violated": "Violated", "disordered": "Disorder"}
ROLE_NAMES = ("outside", "on the margin", "shifted")


@dataclass(frozen=True)
class Verdict:
    """A headline and its reason. `tone` is "good", "warning", "alarm" or "neutral"."""

    tone: str
    headline: str
    reason: str


def verdict(trained: Trained) -> Verdict:
    """Say in one sentence what kind of model this is. `verdict_details` has the numbers."""
    diagnosis = trained.diagnosis
    if trained.rule.is_flat:
        winner = trained.rank_name(int(trained.present.searchsorted(trained.predicted[0])))
        reason = f"no direction lowers the loss, so there are no hyperplanes and every object is given {winner}."
        return Verdict("warning", "The best direction is a = 0", reason)
    if len(trained.thresholds) == 1:
        support = counted(len(trained.fit.support), "support object")
        width = number(2 / np.sqrt(trained.fit.squared_norm))
        return Verdict("neutral", "SVM", f"the margin is {width} wide, and rests on {support}.")
    if diagnosis is None and trained.strategy == "explicit":
        reason = "each threshold listens to its two ranks, as in TFM, but a constraint keeps them in order"
        return Verdict("neutral", trained.name, _ending_with_ties(reason, trained))
    if diagnosis is None:
        reason = f"every threshold listens to all {len(trained.data):,} objects, so the thresholds cannot cross"
        return Verdict("neutral", trained.name, _ending_with_ties(reason, trained))
    return _path_of_auto(trained, diagnosis) if trained.strategy == "auto" else _verdict_on_tfm(trained, diagnosis)


def _verdict_on_tfm(trained: Trained, diagnosis: Diagnosis) -> Verdict:
    headline = VERDICT_NAMES[diagnosis.verdict]
    if diagnosis.verdict == "disordered":
        return Verdict("alarm", headline, f"{_crossings(diagnosis)} have crossed, so {_hidden_ranks(trained)}.")
    if diagnosis.verdict == "equivalent":
        reason = "nothing that TFM ignores would push a threshold, so its model is optimal for FFM too"
        return Verdict("good", headline, _ending_with_ties(reason, trained))
    ignored = f"TFM ignores {counted(len(diagnosis.violators), 'object')} that would push"
    reason = f"the thresholds are in order, but {ignored} them, so it can differ from FFM"
    if diagnosis.solves_ffm:
        reason = f"{ignored} these thresholds, but other thresholds that are just as good suit FFM too"
    return Verdict("warning", headline, _ending_with_ties(reason, trained))


def _path_of_auto(trained: Trained, diagnosis: Diagnosis) -> Verdict:
    if diagnosis.verdict == "equivalent":
        reason = "Theorem 3 holds, so TFM's answer solves FFM and no second solve was needed"
    elif trained.fit.strategy_used == "tfm":
        reason = "TFM's midpoints fail Theorem 3, but other optimal thresholds pass, so no second solve was needed"
    elif diagnosis.verdict == "disordered":
        reason = f"in TFM's answer {_crossings(diagnosis)} had crossed, so this is FFM's answer"
    else:
        violators = counted(len(diagnosis.violators), "object")
        reason = f"in TFM's answer {violators} broke Theorem 3, so this is FFM's answer"
    headline = "Auto kept TFM" if trained.fit.strategy_used == "tfm" else "Auto fell back to FFM"
    return Verdict("good", headline, _ending_with_ties(reason, trained))


def _crossings(diagnosis: Diagnosis) -> str:
    first, *others = diagnosis.disordered.tolist()
    pair = f"{threshold_name(first)} and {threshold_name(first + 1)}"
    return f"{pair}, and {counted(len(others), 'more pair')}," if others else pair


def verdict_details(trained: Trained) -> str:
    """Give the numbers behind the verdict on a TFM model: the votes at each crossing, or the worst violator."""
    diagnosis = trained.diagnosis
    if diagnosis is None or len(trained.thresholds) == 1:
        return ""
    if trained.strategy != "tfm":  # Auto shows another model than the one that was diagnosed
        return f"Under TFM, {_first_reversal(diagnosis)}." if diagnosis.verdict == "disordered" else ""
    if trained.rule.is_flat:
        return f"Theorem 3's verdict on TFM: {diagnosis.verdict}."
    if diagnosis.verdict == "equivalent":
        return "Theorem 3 holds: no object is shifted past its neighbouring rank."
    sentences = _reversals(trained, diagnosis) if diagnosis.verdict == "disordered" else [_worst(trained, diagnosis)]
    if diagnosis.solves_ffm:
        sentences.append("Other optimal thresholds do pass Theorem 3.")
    return " ".join(sentences)


def detailed_verdict(trained: Trained) -> Verdict:
    """Return the verdict together with its numbers, for places that have no Show why."""
    short = verdict(trained)
    return replace(short, reason=f"{short.reason} {verdict_details(trained)}".strip())


def _first_reversal(diagnosis: Diagnosis) -> str:
    first = int(diagnosis.disordered[0])
    upper, lower = apart(*diagnosis.thresholds[first : first + 2])
    return f"{threshold_name(first)} = {upper} lies above {threshold_name(first + 1)} = {lower}"


def _reversals(trained: Trained, diagnosis: Diagnosis) -> list[str]:
    first = int(diagnosis.disordered[0])
    sentences = [f"{_first_reversal(diagnosis)}."]
    if diagnosis.orderable:
        return [*sentences, "Only the midpoints cross: ordered optimal thresholds exist too."]
    sentences += [_outvoting(trained, threshold) for threshold in diagnosis.disordered.tolist()]
    below, above = trained.rank_name(first), trained.rank_name(first + 2)
    return [*sentences, f"All of {below} and {above} then break Theorem 3."]


def _worst(trained: Trained, diagnosis: Diagnosis) -> str:
    worst = int(diagnosis.excess.argmax())
    count = len(diagnosis.violators)
    shift, allowed = apart(diagnosis.shift[worst], diagnosis.allowed[worst])
    name = object_name(trained.data, worst)
    subject = f"{count:,} objects break Theorem 3. The worst, {name},"
    if count == 1:
        subject = f"{name.capitalize()} breaks Theorem 3. It"
    return f"{subject} is shifted by {shift} where {allowed} is allowed."


def _outvoting(trained: Trained, threshold: int) -> str:
    """Say who wins the tug of war in the gap between this threshold's optimal values and the next one's."""
    rank = threshold + 1
    intervals = trained.fit.intervals
    first = threshold_name(threshold)
    second = threshold_name(rank)
    gap = (intervals[rank, 1], intervals[threshold, 0])
    if gap[0] >= gap[1]:
        return f"Of {first} and {second} only the midpoints cross."
    place = float(np.mean(gap))
    lower, upper = (votes(trained, each, place) for each in (threshold, rank))

    def score(*sides: Floats) -> str:
        return " to ".join(amount(side.sum()) for side in sides)

    below, own, above = (trained.rank_name(rank + step) for step in (-1, 0, 1))
    outvoted = "outvoted" if trained.data.weights is None else "outweighed"
    sizes = np.bincount(trained.ranks)
    few = ""
    if sizes[rank] < min(sizes[rank - 1], sizes[rank + 1]):
        few = f", with only {counted(int(sizes[rank]), 'object')},"
    return (
        f"At {number(place)}, {own}{few} is {outvoted}: {below} pushes {first} up, {score(lower.up, lower.down)}, "
        f"and {above} pushes {second} down, {score(upper.down, upper.up)}."
    )


def _hidden_ranks(trained: Trained) -> str:
    names = [trained.rank_name(rank) for rank in never_predicted(trained.thresholds)]
    return f"{joined(names)} {'is' if len(names) == 1 else 'are'} never predicted"


def _ending_with_ties(reason: str, trained: Trained) -> str:
    """End a sentence, after naming each group of thresholds that are equal."""
    groups = [list(group) for _, group in groupby(range(len(trained.thresholds)), trained.thresholds.__getitem__)]
    ties = [f"{joined([threshold_name(i) for i in group])} tie" for group in groups if len(group) > 1]
    if not ties:
        return f"{reason}."
    return f"{reason}; {', '.join(ties)}, so {_hidden_ranks(trained)}."


def object_summary(trained: Trained, index: int) -> str:
    """Say in a sentence or two what one object does in the model."""
    fit = trained.fit
    rank = int(trained.ranks[index])
    name = object_name(trained.data, index).capitalize()
    start = f"{name}, {trained.rank_name(rank)}, scores {number(trained.scores[index])}"
    if trained.roles[index] == 0:
        state = "lies outside its margins, so it has no say in the direction"
    elif trained.roles[index] == 1:
        held = joined([threshold_name(i) for i in np.flatnonzero(fit.multipliers[index]).tolist()])
        state = f"lies exactly on the margin of {held}, which it holds in place"
    else:
        shifted = np.flatnonzero(fit.slacks[index]).tolist()
        state = "is shifted by " + joined(
            [f"{number(fit.slacks[index, i])} at {threshold_name(i)}" for i in shifted], 3
        )
    return f"{start} and {state}.{_violation(trained, index)}"


def _violation(trained: Trained, index: int) -> str:
    found = trained.fit.diagnosis
    rank = int(trained.ranks[index])
    if found is None or trained.strategy != "tfm" or not found.excess[index]:
        return ""
    own, beyond = (threshold_name(i) for i in ((rank, rank + 1) if found.side[index] > 0 else (rank - 1, rank - 2)))
    if found.allowed[index] < 0:
        return f" It breaks Theorem 3, as all of its rank do, because {own} and {beyond} are reversed."
    return f" At {own}, Theorem 3 allows only {number(found.allowed[index])}, the distance to {beyond}."


def pair_roles(trained: Trained, index: int) -> list[str]:
    """Return what one object is to each threshold."""
    fit = trained.fit
    is_counted = counted_pairs(trained.ranks[[index]], len(trained.thresholds), fit.pairs)[0]
    roles = np.where(fit.slacks[index] > 0, 2, fit.multipliers[index] > 0)
    names = ("clear of the margin", *ROLE_NAMES[1:])
    return [names[role] if counts else "ignored" for role, counts in zip(roles, is_counted, strict=True)]
