"""Train the pair-wise and point-wise models on the page's documents."""

from dataclasses import replace

from ordinal_core import limits
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.ranking.training import train_pairs
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.ranking.ranked import Ranked, pair_counts, queries_of
from ordinal_lab.features.ranking.settings import STRATEGIES, Choices, cost_table
from ordinal_lab.models.methods import TooFewRanksError, train_strategy
from ordinal_lab.state.scene import Settings

ALL_VARIANTS_UP_TO = 200_000


def model_name(choices: Choices) -> str:
    if choices.model == "points":
        return f"Point-wise {choices.strategy.upper()}"
    weights = " and ".join(name for name, is_on in (("τ", choices.tau), ("μ", choices.mu)) if is_on)
    return f"Ranking SVM with {weights}" if weights else "Ranking SVM"


def rank(data: Dataset, scaling: Scaling, choices: Choices) -> Ranked:
    name = model_name(choices)
    if not pair_counts(data).any():
        raise TooFewRanksError("There are no pairs: no query has two documents of different grades. Add some.")
    if choices.model == "points":
        # At twice the C, TFM's objective is twice that of the talk's point-wise SVM.
        found = train_strategy(data, scaling, Settings(strategy=choices.strategy, C=2 * choices.C)).fit
        return Ranked(
            data,
            scaling,
            name,
            found.rule.direction,
            found.objective / 2,
            found.certification_warning,
            None,
            found.rule.thresholds,
        )
    costs = cost_table(choices, len(data.rank_names)) if choices.tau else None
    fit = train_pairs(
        scaling.apply(data.features), data.ranks, queries_of(data), choices.C, costs, choices.mu * choices.mu_power
    )
    return Ranked(data, scaling, name, fit.direction, fit.objective, fit.certification_warning, fit)


def model_of(context: Context, choices: Choices | None = None) -> Ranked:
    points, own = context.points, (choices or context[Choices]).for_fit
    own = replace(own, costs=own.costs * own.tau, mu_power=own.mu_power * own.mu)
    own = replace(own, strategy="") if own.model == "pairs" else Choices("points", own.strategy, own.C)
    size, width = points.data.features.shape
    # A pair-wise model past the limit on pairs is refused at once, so no more than that are ever built.
    rows = min(int(pair_counts(points.data).sum()), limits.RANKING_PAIRS) + size * len(points.data.rank_names)
    cost = 0.003 + rows * (1e-6 + 5e-8 * width), 300.0 * rows + 40.0 * size * width
    kind = points.lineage, size.bit_length(), own
    return context.result(
        Task(rank, (points.data, points.scaling, own), f"Training {model_name(own)}", *cost, kind=kind, kept=8)
    )


def plain(choices: Choices) -> Choices:
    return replace(choices, model="pairs", tau=False, mu=False)


def variants(context: Context) -> list[Choices]:
    """Every model of the page; with very many pairs, only the plain one, the chosen one and the point-wise ones."""
    own = plain(context[Choices])
    every = [
        *(replace(own, tau=tau, mu=mu) for mu in (False, True) for tau in (False, True)),
        *(replace(own, model="points", strategy=strategy) for strategy in STRATEGIES),
    ]
    if pair_counts(context.points.data).sum() <= ALL_VARIANTS_UP_TO:
        return every
    return [each for each in every if not (each.tau or each.mu) or model_name(each) == model_name(context[Choices])]
