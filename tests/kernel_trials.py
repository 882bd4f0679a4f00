"""Random kernel fits on unscaled data, judged by a Gram matrix in 200 digits that shares no code with the product.

python -m tests.kernel_trials 10000   counts the outcomes of that many
"""

import sys
import warnings
from collections import Counter
from decimal import Decimal, localcontext

import numpy as np

from ordinal_core import OrdinalSVM
from ordinal_core.solvers.refusal import UnsolvedError
from tests import oracles

ACCURACY = 1e-6


def problem(seed):
    """Columns in any units, with an offset in half of the problems and a missing-value code in a fifth."""
    rng = np.random.RandomState(seed)
    size, d, n_ranks = rng.choice([8, 20, 40, 60]), rng.randint(1, 6), rng.randint(2, 6)
    X = rng.normal(size=(size, d)) if rng.rand() < 0.8 else rng.randint(1, 6, (size, d)).astype(float)
    y = np.argsort(np.argsort(X.sum(axis=1) + rng.choice([0.1, 1, 3]) * rng.normal(size=size))) * n_ranks // size
    X = X * 10 ** rng.uniform(-2, 3, rng.choice([1, d])) + rng.choice([0, 1]) * 10 ** rng.uniform(
        0, 4, rng.choice([1, d])
    )
    gamma = rng.choice([1 / (d * X.var()), 1 / X.var(axis=0).sum(), 10 ** rng.uniform(-3, 1.7)])
    if rng.rand() < 0.2:
        X[rng.randint(size), rng.randint(d)] = rng.choice([-99, 999, 9999, 1e6, 99_999_999])
    kernel = {"kernel": "poly", "degree": rng.randint(2, 5), "coef0": rng.randint(2)} if seed % 2 else {"kernel": "rbf"}
    strategy = str(rng.choice(["ffm", "tfm", "auto", "explicit"]))
    return X, y, OrdinalSVM(strategy, 10 ** rng.uniform(-2, 3), gamma=float(gamma), **kernel)


def centred_gram(X, model):
    """The origin of the kernel's space is moved to a middle object, since the thresholds absorb any shift."""
    if model.kernel == "rbf":
        wide = X.astype(np.longdouble)
        return np.exp(-model.gamma * ((wide[:, None] - wide) ** 2).sum(axis=2))
    exact = np.array([[Decimal(value) for value in row] for row in X.tolist()])
    gram = (Decimal(model.gamma) * (exact @ exact.T) + int(model.coef0)) ** int(model.degree)
    middle = np.abs(X - np.median(X, axis=0)).max(axis=1).argmin()
    return gram - gram[middle] - gram[:, middle, None] + gram[middle, middle]


def solved(matrix, right):
    """Gaussian elimination, in whatever numbers the arrays hold."""
    table = np.column_stack([matrix, right])
    for i in range(len(table)):
        pivot = i + np.abs(table[i:, i]).argmax()
        table[[i, pivot]] = table[[pivot, i]]
        table[i] /= table[i, i]
        table[i + 1 :, i:] -= np.outer(table[i + 1 :, i], table[i, i:])
    for i in reversed(range(len(table))):
        table[:i, -1] -= table[:i, i] * table[i, -1]
    return table[:, -1]


def least_loss(scores, y, strategy):
    """Σ δ at the best thresholds, which lie on bends. With explicit order they are found by dynamic programming."""
    objects, cuts, sides = np.array(oracles.pairs(y, strategy)).T
    places, best = np.unique(scores[objects] - sides), 0
    for cut in range(y.max()):
        f, g = scores[objects[cuts == cut], None], sides[cuts == cut, None]
        losses = best + np.maximum(0, 1 - g * (f - places)).sum(axis=0)
        best = np.minimum.accumulate(losses) if strategy == "explicit" else losses.min()
    return np.ravel(best).min()


def bounds(gram, scores, y, model, strategy):
    """A primal and a dual value: from the model's multipliers, then with pairs put exactly on their margins."""
    objects, cuts, sides = np.array(oracles.pairs(y, strategy)).T
    given, dust = model.multipliers_[objects, cuts], 1e-9 * model.multipliers_.max()
    is_free, gaps = (given > 0) & (given < model.C / 2), abs(sides * (scores[objects] - model.thresholds_[cuts]) - 1)
    is_end = (np.bincount(cuts, -given * sides).cumsum() < dust) | (strategy != "explicit")
    pools = is_end.cumsum() - is_end  # thresholds that an order constraint holds together move as one
    links = (pools[cuts, None] == np.arange(pools.max() + 1)) * sides[:, None]
    signed = gram[np.ix_(objects, objects)] * np.outer(sides, sides)
    for free in map(np.flatnonzero, (gaps < 0, is_free, is_free | (gaps < 1e-7))):
        values = np.array([Decimal(value) for value in given])
        system = np.block([[signed[np.ix_(free, free)], links[free]], [links[free].T, 0 * links.T @ links]])
        wanted = np.concatenate([1 - signed[free] @ values, -(values @ links) * links[free].any(axis=0)])
        values[free] += solved(system + Decimal("1e-70") * np.eye(len(system), dtype=int), wanted)[: len(free)]
        carried, exact = (
            np.bincount(cuts, (-values * sides).astype(float)).cumsum(),
            gram[:, objects] @ (values * sides),
        )
        is_feasible = (
            min(values.min(), model.C / 2 - float(values.max()), carried.min(), -carried[is_end].max()) > -dust
        )
        norm = exact[objects] @ (values * sides)
        primal, dual = norm + Decimal(model.C) * least_loss(exact, y, strategy), 2 * values.sum() - norm
        yield float(primal), float(dual) if is_feasible else -np.inf


def outcome(seed):
    X, y, model = problem(seed)
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            model.fit(X, y)
        except UnsolvedError:
            return "refused"
    if caught:
        return "uncertified"
    strategy, J = model.strategy.replace("auto", "ffm"), model.objective_
    betas = (np.where(y[:, None] > np.arange(y.max()), 1, -1) * model.multipliers_.astype(np.longdouble)).sum(axis=1)
    scores, slacks = model.project(X), np.zeros_like(model.slacks_)
    for j, i, g in oracles.pairs(y, strategy):
        slacks[j, i] = max(0, 1 - g * (scores[j] - model.thresholds_[i]))
    if not np.allclose(slacks, model.slacks_, rtol=ACCURACY, atol=ACCURACY):
        return "wrong"
    with localcontext(prec=200):
        gram = centred_gram(X, model)
        if model.kernel == "rbf":
            norm = betas @ gram @ betas
            values = norm + model.C * model.slacks_.sum(), 2 * model.multipliers_.sum() - norm
            is_right = np.allclose(gram @ betas, scores, atol=ACCURACY) and np.allclose(values, J, ACCURACY, 0)
            return "right" if is_right else "wrong"
        upper, lower = float(Decimal(model.C) * least_loss(0 * gram[0], y, strategy)), -np.inf
        for primal, dual in bounds(gram, scores, y, model, strategy):
            upper, lower = min(upper, primal), max(lower, dual)
            if np.allclose([upper, lower], J, ACCURACY, 0):
                return "right"
    return "unproved" if lower * (1 - ACCURACY) <= J <= upper * (1 + ACCURACY) else "wrong"


if __name__ == "__main__":
    outcomes = [outcome(seed) for seed in range(int(sys.argv[1]))]
    print("RBF", dict(Counter(outcomes[::2])), "polynomial", dict(Counter(outcomes[1::2])))
