"""The paper's relatives, trained on a scene's points so that they can be drawn beside FFM and TFM."""

from dataclasses import replace
from itertools import islice

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.kernels import Kernel
from ordinal_core.ordinal import prank
from ordinal_core.ordinal.ensemble import train_ensemble
from ordinal_core.ordinal.proportional_odds import train_proportional_odds
from ordinal_core.ordinal.sum_of_margins import least_C, train_sum_of_margins
from ordinal_lab.models.trained import Online, Problem, Trained, Uncertified, Voting
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import joined, threshold_name

EPOCHS, MOST_CORRECTIONS = 10, 2_000


def sum_of_margins(problem: Problem, features: Floats, settings: Settings, kernel: Kernel | None) -> Trained:
    ranks, C = problem.ranks, settings.margins_C or None
    fit, used = train_sum_of_margins(features, ranks, C, problem.data.weights)
    least = least_C(ranks, problem.data.weights)
    remark = f"It widens all margins together, each to its own width, at its own C = {used:.3g}."
    if fit.rule.is_flat:
        remark = (
            f"It gives a = 0 at its C = {used:.3g}: in every direction, overlap costs more than the margins gain. "
            f"Only a C nearer {least:.3g}, below which it is unbounded, can help."
        )
    return Trained(**replace(problem, C=used).given, fit=fit, remark=remark)


def ensemble(problem: Problem, features: Floats, settings: Settings, kernel: Kernel | None) -> Trained:
    fits = train_ensemble(features, problem.ranks, problem.C, problem.data.weights, kernel)
    merged = replace(
        max(fits, key=lambda fit: (not fit.exact, fit.duality_gap)),
        rule=replace(
            max(fits, key=lambda fit: fit.squared_norm).rule,
            thresholds=np.concatenate([fit.rule.thresholds for fit in fits]),
        ),
        multipliers=np.hstack([fit.multipliers for fit in fits]),
        slacks=np.hstack([fit.slacks for fit in fits]),
        objective=sum(fit.objective for fit in fits),
        n_pairs=sum(fit.n_pairs for fit in fits),
    )
    members = tuple(Trained(**problem.given, fit=fit) for fit in fits)
    remark = "Each threshold has an SVM and a direction of its own, so the boundaries may cross."
    return Voting(**problem.given, fit=merged, remark=remark, members=members)


def proportional_odds(problem: Problem, features: Floats, settings: Settings, kernel: Kernel | None) -> Uncertified:
    """With α = 1/C it minimises the SVM's objective, with the log-likelihood in place of the slacks."""
    fit = train_proportional_odds(features, problem.ranks, 1 / problem.C, problem.data.weights)
    remark = (
        "It fits each rank's probability, so every object pulls on it and it has no margins. At each of its lines, "
        "the ranks below and those above are equally likely."
    ) + " It uses no kernel." * (kernel is not None)
    return Uncertified(**problem.given, current=fit.rule, remark=remark)


def online(problem: Problem, features: Floats, settings: Settings, kernel: Kernel | None) -> Online:
    """PRank after `step` corrections, or after all for a negative step.

    Scenes list their objects rank by rank, the worst order for an online method, so they are shuffled once.
    """
    ranks, step = problem.ranks, settings.step
    order, m = np.random.RandomState(0).permutation(len(ranks)), int(ranks.max())
    centre = np.median(features, axis=0).round(1)  # PRank depends on the origin, and a far one makes it lurch
    start = prank.starting_rule(features.shape[1], m)
    made = list(islice(prank.corrections(features[order] - centre, ranks[order], EPOCHS, start), MOST_CORRECTIONS))
    step = len(made) if step < 0 else min(step, len(made))
    rule = made[step - 1].rule if step else start
    rule = replace(rule, centre=centre, thresholds=rule.thresholds + rule.direction @ centre)
    trained = Online(**problem.given, current=rule, step=step, steps=len(made))
    if step == 0:
        return replace(
            trained, remark="It starts with a and every threshold at 0, and corrects them after each mistake."
        )
    last = made[step - 1]
    index, moved = int(order[last.row]), joined([threshold_name(i) for i in np.flatnonzero(last.moved).tolist()])
    total = int(last.moved.sum())
    remark = (
        f"Correction {step:,} of {len(made):,}. It learns from one mistake at a time, and took the marked object for "
        f"{trained.rank_name(last.predicted)}, not {trained.rank_name(ranks[index])}. So the direction turns "
        f"{'toward' if total > 0 else 'away from'} that object, and {moved} {'goes' if abs(total) == 1 else 'go'} "
        f"{'down' if total > 0 else 'up'}."
    )
    return replace(trained, remark=remark, corrected=index)
