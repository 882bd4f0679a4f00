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
    """Train the chosen ranking model on these documents."""
    name = model_name(choices)
    if not pair_counts(data).any():
        raise TooFewRanksError("There are no pairs: no query has two documents of different grades. Add some.")
    if choices.model == "points":
        # At twice the C, TFM's objective is twice that of the talk's point-wise SVM.
        point_wise = train_strategy(data, scaling, Settings(strategy=choices.strategy, C=2 * choices.C)).fit
        return Ranked(
            data,
            scaling,
            name,
            point_wise.rule.direction,
            point_wise.objective / 2,
            point_wise.certification_warning,
            None,
            point_wise.rule.thresholds,
        )
    costs = cost_table(choices, len(data.rank_names)) if choices.tau else None
    mu_power = choices.mu_power if choices.mu else 0.0
    fit = train_pairs(scaling.apply(data.features), data.ranks, queries_of(data), choices.C, costs, mu_power)
    return Ranked(data, scaling, name, fit.direction, fit.objective, fit.certification_warning, fit)


def model_of(context: Context, choices: Choices | None = None) -> Ranked:
    """Return the model for these choices, by default the page's."""
    points = context.points
    # Reset the settings that this model ignores, so that they stay out of the cache's key.
    relevant = (choices or context[Choices]).for_fit
    if not relevant.tau:
        relevant = replace(relevant, costs=())
    if not relevant.mu:
        relevant = replace(relevant, mu_power=0.0)
    if relevant.model == "pairs":
        relevant = replace(relevant, strategy="")
    else:
        relevant = Choices("points", relevant.strategy, relevant.C)
    size, width = points.data.features.shape
    # A pair-wise model past the limit on pairs is refused at once, so no more than that are ever built.
    rows = min(int(pair_counts(points.data).sum()), limits.RANKING_PAIRS) + size * len(points.data.rank_names)
    cost = 0.003 + rows * (1e-6 + 5e-8 * width), 300.0 * rows + 40.0 * size * width
    kind = points.lineage, size.bit_length(), relevant
    title = f"Training {model_name(relevant)}"
    return context.result(Task(rank, (points.data, points.scaling, relevant), title, *cost, kind=kind, cache_size=8))


def plain(choices: Choices) -> Choices:
    """Return the choices of the Ranking SVM without τ and μ, at the same C."""
    return replace(choices, model="pairs", tau=False, mu=False)


def variants(context: Context) -> list[Choices]:
    """List the models to compare. With very many pairs, the only one with τ or μ is the chosen one."""
    base = plain(context[Choices])
    every = [
        *(replace(base, tau=tau, mu=mu) for mu in (False, True) for tau in (False, True)),
        *(replace(base, model="points", strategy=strategy) for strategy in STRATEGIES),
    ]
    if pair_counts(context.points.data).sum() <= ALL_VARIANTS_UP_TO:
        return every
    return [each for each in every if not (each.tau or each.mu) or model_name(each) == model_name(context[Choices])]
