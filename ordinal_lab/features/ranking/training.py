"""Train the pair-wise and point-wise models on the page's documents."""

from dataclasses import replace

from ordinal_core.ranking.training import train_pairs
from ordinal_lab.engine.training import TooFewRanksError, train_data
from ordinal_lab.features.ranking.ranked import Ranked, pair_counts, queries_of
from ordinal_lab.features.ranking.search import STRATEGIES, Choices, Search, cost_table
from ordinal_lab.state.scene import Points, Settings

ALL_VARIANTS_UP_TO = 200_000


def model_name(choices: Choices) -> str:
    if choices.model == "points":
        return f"Point-wise {choices.strategy.upper()}"
    weights = " and ".join(name for name, is_on in (("τ", choices.tau), ("μ", choices.mu)) if is_on)
    return f"Ranking SVM with {weights}" if weights else "Ranking SVM"


def rank(points: Points, choices: Choices) -> Ranked:
    data, scaling, name = points.data, points.scaling, model_name(choices)
    if not pair_counts(data).any():
        raise TooFewRanksError("There are no pairs: no query has two documents of different grades. Add some.")
    if choices.model == "points":
        # At twice the C, TFM's objective is twice that of the talk's point-wise SVM.
        found = train_data(data, scaling, Settings(strategy=choices.strategy, C=2 * choices.C)).fit
        return Ranked(
            data, scaling, name, found.rule.direction, found.objective / 2, found.doubt, None, found.rule.thresholds
        )
    costs = cost_table(choices, len(data.rank_names)) if choices.tau else None
    fit = train_pairs(
        scaling.apply(data.features), data.ranks, queries_of(data), choices.C, costs, choices.mu * choices.mu_power
    )
    return Ranked(data, scaling, name, fit.direction, fit.objective, fit.doubt, fit)


def model_of(search: Search, choices: Choices | None = None) -> Ranked:
    choices = choices or search.choices
    own = replace(choices, query=0, costs=choices.costs * choices.tau, mu_power=choices.mu_power * choices.mu)
    own = replace(own, strategy="") if own.model == "pairs" else Choices("points", own.strategy, own.C)
    return search.result(model_name(own), own, lambda: rank(search.scene.points, own))


def plain(choices: Choices) -> Choices:
    return replace(choices, model="pairs", tau=False, mu=False)


def variants(search: Search) -> list[Choices]:
    """Every model of the page; with very many pairs, only the plain one, the chosen one and the point-wise ones."""
    own = plain(search.choices)
    every = [
        *(replace(own, tau=tau, mu=mu) for mu in (False, True) for tau in (False, True)),
        *(replace(own, model="points", strategy=strategy) for strategy in STRATEGIES),
    ]
    if pair_counts(search.scene.points.data).sum() <= ALL_VARIANTS_UP_TO:
        return every
    return [each for each in every if not (each.tau or each.mu) or model_name(each) == model_name(search.choices)]
