"""Other methods, trained on a scene's points so that they can be drawn beside FFM and TFM."""

from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.kernels import Kernel
from ordinal_core.ordinal import prank
from ordinal_core.ordinal.ensemble import train_ensemble
from ordinal_core.ordinal.proportional_odds import train_proportional_odds
from ordinal_core.ordinal.rule import Rule
from ordinal_core.ordinal.strategies import train
from ordinal_core.ordinal.sum_of_margins import least_C, train_sum_of_margins
from ordinal_lab.models.trained import Classifying, Online, Problem, Trained, Uncertified, Voting
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import joined, threshold_name

EPOCHS = 10
MAX_CORRECTIONS = 2_000


def sum_of_margins(problem: Problem, features: Floats, settings: Settings, kernel: Kernel | None) -> Trained:
    """Train the sum-of-margins SVM, which has a separate C."""
    ranks = problem.ranks
    C = settings.margins_C or None
    fit, used = train_sum_of_margins(features, ranks, C, problem.data.weights)
    least = least_C(ranks, problem.data.weights)
    remark = f"It widens all margins together, each to its own width, at its own C = {used:.3g}."
    if fit.rule.is_flat:
        remark = (
            f"It gives a = 0 at its C = {used:.3g}: in every direction, overlap costs more than the margins gain. "
            f"Only a C nearer {least:.3g}, below which it is unbounded, can help."
        )
    return Trained(**replace(problem, C=used).as_keywords(), fit=fit, remark=remark)


def ensemble(problem: Problem, features: Floats, settings: Settings, kernel: Kernel | None) -> Trained:
    """Train a separate binary SVM for each threshold, and combine them by voting."""
    fits = train_ensemble(features, problem.ranks, problem.C, problem.data.weights, kernel)
    least_accurate = max(fits, key=lambda fit: (not fit.exact, fit.duality_gap))
    steepest = max(fits, key=lambda fit: fit.squared_norm)
    merged = replace(
        least_accurate,
        rule=replace(steepest.rule, thresholds=np.concatenate([fit.rule.thresholds for fit in fits])),
        multipliers=np.hstack([fit.multipliers for fit in fits]),
        slacks=np.hstack([fit.slacks for fit in fits]),
        objective=sum(fit.objective for fit in fits),
        n_pairs=sum(fit.n_pairs for fit in fits),
    )
    members = tuple(Trained(**problem.as_keywords(), fit=fit) for fit in fits)
    remark = "Each threshold has an SVM and a direction of its own, so the boundaries may cross."
    return Voting(**problem.as_keywords(), fit=merged, remark=remark, members=members)


def proportional_odds(problem: Problem, features: Floats, settings: Settings, kernel: Kernel | None) -> Uncertified:
    """Train proportional odds with α = 1/C. That is the SVM's objective with a log-likelihood for the slacks."""
    fit = train_proportional_odds(features, problem.ranks, 1 / problem.C, problem.data.weights)
    remark = "It fits each rank's probability, so every object pulls on it."
    if kernel is not None:
        remark += " It uses no kernel."
    return Uncertified(**problem.as_keywords(), current=fit.rule, remark=remark)


def regression(problem: Problem, features: Floats, settings: Settings, kernel: Kernel | None) -> Uncertified:
    """Fit the ranks' numbers by least squares. Rounding that fit puts a threshold halfway between each two numbers."""
    weights = np.ones(len(features)) if problem.data.weights is None else problem.data.weights
    centre = np.average(features, axis=0, weights=weights)
    mean_rank = np.average(problem.ranks, weights=weights)
    roots = np.sqrt(weights)
    targets = roots * (problem.ranks - mean_rank)
    direction = np.linalg.lstsq(roots[:, None] * (features - centre), targets, rcond=None)[0]
    halves = np.arange(len(problem.present) - 1) + 0.5
    remark = "It fits the ranks' numbers and rounds, so its lines are evenly spaced whatever the ranks' widths."
    if kernel is not None:
        remark += " It uses no kernel."
    rule = Rule(np.asarray(direction, float), centre, halves - mean_rank + direction @ centre)
    return Uncertified(**problem.as_keywords(), current=rule, remark=remark)


def _outputs(rules: tuple[Rule, ...], features: Floats) -> Floats:
    """Return each SVM's output. A tie, as between two ranks that no line cuts off, goes to the lower rank."""
    outputs = np.column_stack([rule.project(features) - rule.thresholds[0] for rule in rules])
    return outputs - 1e-9 * np.arange(len(rules))


def one_vs_rest(problem: Problem, features: Floats, settings: Settings, kernel: Kernel | None) -> Classifying:
    """Train an SVM for each rank against all others. The one with the largest output wins."""
    rules = []
    for rank in range(len(problem.present)):
        is_own = (problem.ranks == rank).astype(np.intp)
        rules.append(train(features, is_own, "ffm", problem.C, "auto", problem.data.weights, kernel).rule)
    remark = "It knows no order, and sets each rank against all others"
    remark += "." if kernel or len(rules) == 2 else ", though no one line can cut off a middle rank."
    votes = partial(_outputs, tuple(rules))
    return Classifying(**problem.as_keywords(), votes=votes, has_linear_votes=kernel is None, remark=remark)


def online(problem: Problem, features: Floats, settings: Settings, kernel: Kernel | None) -> Online:
    """Run PRank for `settings.step` corrections, or for all of them if that is negative.

    Scenes list their objects rank by rank, the worst order for an online method, so they are shuffled once.
    """
    ranks = problem.ranks
    order = np.random.RandomState(0).permutation(len(ranks))
    centre = np.median(features, axis=0).round(1)  # PRank depends on the origin, and a distant one makes it erratic
    start = prank.starting_rule(features.shape[1], int(ranks.max()))
    all_corrections = prank.corrections(features[order] - centre, ranks[order], EPOCHS, start)
    corrections = list(islice(all_corrections, MAX_CORRECTIONS))
    steps = len(corrections)
    step = steps if settings.step < 0 else min(settings.step, steps)
    rule = corrections[step - 1].rule if step else start
    rule = replace(rule, centre=centre, thresholds=rule.thresholds + rule.direction @ centre)
    trained = Online(**problem.as_keywords(), current=rule, step=step, steps=steps)
    if step == 0:
        return replace(
            trained, remark="It starts with a and every threshold at 0, and corrects them after each mistake."
        )
    last = corrections[step - 1]
    index = int(order[last.row])
    moved = joined([threshold_name(i) for i in np.flatnonzero(last.moved).tolist()])
    total = int(last.moved.sum())
    remark = (
        f"Correction {step:,} of {steps:,}. It learns from one mistake at a time, and took the marked object for "
        f"{trained.rank_name(last.predicted)}, not {trained.rank_name(ranks[index])}. So the direction turns "
        f"{'toward' if total > 0 else 'away from'} that object, and {moved} {'goes' if abs(total) == 1 else 'go'} "
        f"{'down' if total > 0 else 'up'}."
    )
    return replace(trained, remark=remark, corrected=index)
