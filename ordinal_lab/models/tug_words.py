"""A tug of war in plain words. All text here is literal."""

import numpy as np

from ordinal_lab.models.comparison import Comparison
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.forces import Tug, ignored_shifts, votes
from ordinal_lab.models.trained import Trained
from ordinal_lab.text import amount, apart, joined, number, threshold_name


def tug_verdict(tug: Tug, phase: str, verdict: Verdict, truncated: Trained | None) -> Verdict:
    """Describe a tug of war. `verdict` is that on the page's own model, and `truncated` is TFM's, if it is there."""
    name = threshold_name(tug.threshold)
    optimum = tug.optimum
    if tug.pull or len(optimum.thresholds) == 1:
        return balance_only(tug)
    if phase == "all" and truncated:
        return Verdict("neutral", "With the ignored objects", _slide_sentence(tug, truncated))
    if optimum.fit.pairs == "ffm":
        balance = f"{name} listens to every rank, and {_balance_clause(tug)}."
        reason = f"{_turn_sentence(truncated, optimum)}{balance} {_order_sentence(tug)}"
        if optimum.certification_warning:
            return Verdict("warning", verdict.headline, reason.strip())
        return Verdict("neutral", optimum.name, reason.strip())
    own = f"{optimum.rank_name(tug.threshold)} and {optimum.rank_name(tug.threshold + 1)}"
    return Verdict(
        verdict.tone,
        verdict.headline,
        f"{name} listens only to {own}, and {_balance_clause(tug)}.{_crossing_sentence(tug)}{_ignored_sentence(tug)}",
    )


def balance_only(tug: Tug) -> Verdict:
    """Describe only how the pushes on the threshold add up, and not what it ignores."""
    name = threshold_name(tug.threshold)
    if tug.pull:
        return Verdict("neutral", f"{name} held at {number(tug.position)}", _pull_sentence(tug))
    return Verdict("neutral", f"{name} = {number(tug.position)}", f"it {_balance_clause(tug)}.")


def _totals(tug: Tug) -> tuple[str, str]:
    return amount(tug.votes.up.sum()), amount(tug.votes.down.sum())


def _balance_clause(tug: Tug) -> str:
    up, down = _totals(tug)
    if not np.isclose(tug.votes.up.sum(), tug.votes.down.sum(), rtol=1e-6, atol=1e-6):
        return f"is pushed up by {up} and down by {down}. The constraint on the order holds the difference"
    if up == "0":
        return "rests in the middle of a gap, where nothing pushes it"
    return f"rests where the pushes balance, {up} to {down}"


def _pull_sentence(tug: Tug) -> str:
    (up, down) = _totals(tug)
    rise = tug.loss_and_rise[1]
    if up == down and not rise:
        return f"the pushes still balance, {up} to {down}. All of the hatched band is equally good."
    if rise < 0:
        return f"it is pushed up by {up} and down by {down}. The loss is lower here, but the order forbids this place."
    way, winners, losers = ("up", up, down) if tug.votes.up.sum() > tug.votes.down.sum() else ("down", down, up)
    return (
        f"it is pushed {way}, {winners} to {losers}, and the loss has risen by {number(rise)}. Let go, and it returns."
    )


def _crossing_sentence(tug: Tug) -> str:
    """Say why the threshold has crossed a neighbour, with the votes in the gap between the two."""
    optimum = tug.optimum
    i = tug.threshold
    for other, rank in ((i + 1, i + 1), (i - 1, i)):
        if rank in optimum.outvoted:
            gap = np.mean([optimum.fit.intervals[rank, 1], optimum.fit.intervals[rank - 1, 0]])
            found = votes(optimum, i, float(gap))
            losers, winners = sorted([found.up.sum(), found.down.sum()])
            winner = optimum.rank_name(rank - 1 if other > i else rank + 1)
            return (
                f" That is past {threshold_name(other)}: back at {number(float(gap))}, {winner} still outvotes "
                f"{optimum.rank_name(rank)}, "
                f"{amount(winners)} to {amount(losers)}."
            )
    return ""


def _ignored_sentence(tug: Tug) -> str:
    """Say how many of the objects that the threshold ignores would push it, and which way."""
    parts = []
    for way, totals in (("up", tug.ignored_votes.up), ("down", tug.ignored_votes.down)):
        counts = [
            f"{amount(totals[rank])} of {tug.optimum.rank_name(rank)}" for rank in np.flatnonzero(totals).tolist()
        ]
        if counts:
            parts.append(f"{joined(counts, 3)} that would push it {way}")
    return f" It ignores {', and '.join(parts)} from here." if parts else _nothing_ignored_sentence(tug)


def _nothing_ignored_sentence(tug: Tug) -> str:
    faulty = [threshold_name(i) for i in np.flatnonzero(ignored_shifts(tug.optimum).any(axis=0)).tolist()]
    text = " None of the objects that it ignores would push it."
    return f"{text} Some would push {joined(faulty)}." if faulty else text


def _slide_sentence(tug: Tug, truncated: Trained) -> str:
    before = float(truncated.thresholds[tug.threshold])
    name = threshold_name(tug.threshold)
    move = "stays"
    if not np.isclose(before, tug.position, rtol=1e-9, atol=1e-9):
        start, end = apart(before, tug.position)
        move = f"slides from {start} to {end}"
    order = ""
    if (np.diff(truncated.thresholds) < 0).any():
        order = " The thresholds no longer cross."
    return (
        f"{name} now listens to every rank. It {move}, and {_balance_clause(tug)}.{order} The direction is still TFM's."
    )


def _turn_sentence(truncated: Trained | None, full: Trained) -> str:
    angle = truncated and Comparison(truncated, full).angle
    if not angle or angle < 0.05:
        return ""
    return f"the direction is fitted anew, and turns by {number(angle, 1)}° from TFM's. "


def _order_sentence(tug: Tug) -> str:
    lower = min(tug.threshold, len(tug.optimum.thresholds) - 2)
    first, second = threshold_name(lower), threshold_name(lower + 1)
    return f"Whatever pushes {first} up pushes {second} up too, so they cannot cross." if lower >= 0 else ""
