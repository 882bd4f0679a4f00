"""A fit in plain words. All text here is literal, and is escaped where it is shown."""

from dataclasses import dataclass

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
    """`tone` is "good", "warning", "alarm" or "neutral"."""

    tone: str
    headline: str
    reason: str


def verdict(trained: Trained) -> Verdict:
    diagnosis = trained.fit.diagnosis
    if diagnosis is None:
        reason = f"every threshold listens to all {len(trained.data):,} objects, so the thresholds cannot cross."
        if trained.strategy == "explicit":
            reason = (
                "each threshold listens to its two ranks, as in TFM, but a constraint keeps the thresholds in order."
            )
        found = Verdict("neutral", trained.name, reason + _ties(trained))
    elif trained.strategy == "auto":
        found = _path_of_auto(trained, diagnosis)
    else:
        found = _verdict_on_tfm(trained, diagnosis)
    if not trained.fit.rule.is_flat:
        return found
    winner = trained.rank_name(int(trained.present.searchsorted(trained.predicted[0])))
    theorem = f" Theorem 3's verdict on TFM: {diagnosis.verdict}." if diagnosis else ""
    reason = f"no direction lowers the loss, so there are no hyperplanes and every object is given {winner}."
    return Verdict("warning", "The best direction is a = 0", reason + theorem)


def _verdict_on_tfm(trained: Trained, diagnosis: Diagnosis) -> Verdict:
    headline = VERDICT_NAMES[diagnosis.verdict]
    if diagnosis.verdict == "equivalent":
        reason = "Theorem 3 holds. No object is shifted past its neighbouring rank, so this TFM rule solves FFM too."
        return Verdict("good", headline, reason + _ties(trained))
    rescue = " Other optimal thresholds do pass Theorem 3." if diagnosis.solves_ffm else ""
    if diagnosis.verdict == "disordered":
        aside = " Only the midpoints cross: ordered optimal thresholds exist too." if diagnosis.orderable else ""
        below, above = (trained.rank_name(int(diagnosis.disordered[0]) + step) for step in (0, 2))
        violators = f" All of {below} and {above} then break Theorem 3."
        causes = "".join(f" {_outvoting(trained, threshold)}" for threshold in diagnosis.disordered.tolist())
        reason = f"{_reversal(diagnosis)}, so {_hidden_ranks(trained)}.{causes * (not diagnosis.orderable)}"
        return Verdict("alarm", headline, reason + (aside + rescue or violators))
    worst, count = int(diagnosis.excess.argmax()), len(diagnosis.violators)
    shift, allowed = apart(diagnosis.shift[worst], diagnosis.allowed[worst])
    who = object_name(trained.data, worst)
    culprit = f"{who} breaks Theorem 3. It" if count == 1 else f"{count:,} objects break Theorem 3. The worst, {who},"
    reason = f"the thresholds are in order, but {culprit} is shifted by {shift} where {allowed} is allowed."
    return Verdict("warning", headline, reason + rescue + _ties(trained))


def _path_of_auto(trained: Trained, diagnosis: Diagnosis) -> Verdict:
    if diagnosis.verdict == "equivalent":
        reason = "Theorem 3 holds, so TFM's answer solves FFM and no second solve was needed."
    elif trained.fit.strategy_used == "tfm":
        reason = "TFM's midpoints fail Theorem 3, but other optimal thresholds pass, so no second solve was needed."
    elif diagnosis.verdict == "disordered":
        reason = f"TFM's thresholds were in disorder ({_reversal(diagnosis)}). FFM's, shown here, are in order."
    else:
        reason = f"in TFM's answer {counted(len(diagnosis.violators), 'object')} broke Theorem 3. This is FFM's answer."
    headline = "Auto kept TFM" if trained.fit.strategy_used == "tfm" else "Auto fell back to FFM"
    return Verdict("good", headline, reason + _ties(trained))


def _reversal(diagnosis: Diagnosis) -> str:
    first, *others = diagnosis.disordered.tolist()
    upper, lower = apart(*diagnosis.thresholds[first : first + 2])
    more = f" (and {counted(len(others), 'more reversal')})" if others else ""
    return f"{threshold_name(first)} = {upper} lies above {threshold_name(first + 1)} = {lower}{more}"


def _outvoting(trained: Trained, threshold: int) -> str:
    """Who wins the tug of war in the gap between this threshold's optimal values and the next one's, below them."""
    rank, intervals = threshold + 1, trained.fit.intervals
    first, second, gap = threshold_name(threshold), threshold_name(rank), (intervals[rank, 1], intervals[threshold, 0])
    if gap[0] >= gap[1]:
        return f"Of {first} and {second} only the midpoints cross."
    place = float(np.mean(gap))
    lower, upper = (votes(trained, each, place) for each in (threshold, rank))

    def score(*sides: Floats) -> str:
        return " to ".join(amount(side.sum()) for side in sides)

    below, own, above = (trained.rank_name(rank + step) for step in (-1, 0, 1))
    outvoted, sizes = "outvoted" if trained.data.weights is None else "outweighed", np.bincount(trained.ranks)
    few = (
        f", with only {counted(int(sizes[rank]), 'object')}," if sizes[rank] < sizes[[rank - 1, rank + 1]].min() else ""
    )
    return (
        f"At {number(place)}, {own}{few} is {outvoted}: {below} pushes {first} up, {score(lower.up, lower.down)}, "
        f"and {above} pushes {second} down, {score(upper.down, upper.up)}."
    )


def _hidden_ranks(trained: Trained) -> str:
    names = [trained.rank_name(rank) for rank in never_predicted(trained.thresholds)]
    return f"{joined(names)} {'is' if len(names) == 1 else 'are'} never predicted"


def _ties(trained: Trained) -> str:
    tied = np.flatnonzero(np.diff(trained.thresholds) == 0)
    if len(tied) == 0:
        return ""
    return f" {threshold_name(tied[0])} and {threshold_name(tied[0] + 1)} tie, so {_hidden_ranks(trained)}."


def object_summary(trained: Trained, index: int) -> str:
    fit, rank = trained.fit, int(trained.ranks[index])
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
    found, rank = trained.fit.diagnosis, int(trained.ranks[index])
    if found is None or trained.strategy != "tfm" or not found.excess[index]:
        return ""
    own, beyond = (threshold_name(i) for i in ((rank, rank + 1) if found.side[index] > 0 else (rank - 1, rank - 2)))
    if found.allowed[index] < 0:
        return f" It breaks Theorem 3, as all of its rank do, because {own} and {beyond} are reversed."
    return f" At {own}, Theorem 3 allows only {number(found.allowed[index])}, the distance to {beyond}."


def pair_roles(trained: Trained, index: int) -> list[str]:
    """What one object is to each threshold."""
    fit = trained.fit
    heard = counted_pairs(trained.ranks[[index]], len(trained.thresholds), fit.pairs)[0]
    roles = np.where(fit.slacks[index] > 0, 2, fit.multipliers[index] > 0)
    names = ("clear of the margin", *ROLE_NAMES[1:])
    return [names[role] if counts else "ignored" for role, counts in zip(roles, heard, strict=True)]
