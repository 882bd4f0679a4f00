import numpy as np
import pytest
from scipy import stats

from ordinal_core import OrdinalSVM
from ordinal_core.data.generators import Recipe
from ordinal_lab import experiments
from ordinal_lab.experiments.summaries import VERDICTS, wilson


def test_the_table_of_verdicts_on_the_benchmark_data():
    trials = experiments.grid(range(100), noise=[0.05, 0.1, 0.2, 0.3, 1, 2])
    cells = experiments.verdict_summary(experiments.run(experiments.verdict_trial, trials, n_jobs=1))
    assert [[cell[verdict] for cell in cells] for verdict in VERDICTS] == [
        [97, 88, 16, 0, 0, 0],
        [3, 12, 84, 100, 86, 46],
        [0, 0, 0, 0, 14, 54],
    ]
    assert [cell["example"]["verdict"] for cell in cells] == ["violated"] * 5 + ["disordered"]


@pytest.mark.parametrize(("count", "total"), [(0, 20), (12, 100), (7, 7)])
def test_wilson_intervals(count, total):
    assert wilson(count, total) == pytest.approx(
        stats.binomtest(count, total).proportion_ci(method="wilson"), abs=1e-12
    )


def test_errors_are_paired_and_the_same_on_any_number_of_cores():
    trials = experiments.grid(range(8), noise=[0.3])
    rows = list(experiments.run(experiments.error_trial, trials, n_jobs=1, batch=3))
    assert rows == list(experiments.run(experiments.error_trial, trials, n_jobs=2))
    data, fresh = trials[0].recipe.generate(), Recipe(size=2000, n_ranks=5, seed=1000).generate()
    assert (
        rows[0]["tfm"]
        == np.abs(OrdinalSVM("tfm").fit(data.features, data.ranks).predict(fresh.features) - fresh.ranks).mean()
    )
    (line,) = experiments.error_summary(rows)
    extra, reach = line["tfm_extra"]
    paired = stats.ttest_rel([row["tfm"] for row in rows], [row["ffm"] for row in rows])
    assert (extra - reach, extra + reach) == pytest.approx(paired.confidence_interval())


def test_costs_count_the_variables_and_skip_a_dense_dual_past_its_limit():
    rows = experiments.run(experiments.cost_trial, experiments.grid([0], size=[50, 2000]), n_jobs=1)
    small, large = experiments.cost_summary(rows, "size")
    assert (small["tfm_variables"], small["ffm_variables"], large["ffm_variables"]) == (80, 200, 8000)
    assert [np.isnan(line["dense_ffm"]) for line in (small, large)] == [False, True]
