import numpy as np
import pytest

from ordinal_core.data.generators import GENERATORS, Recipe
from tests.problems import bands

# Stored links name a generator and a seed. These sums must never change.
PINNED = {
    "bands": 2011.879046,
    "blobs": 5805.339523,
    "gaps": 5859.225096,
    "thin": 4235.731253,
    "outliers": 5018.090148,
    "bent": 7452.773487,
    "rings": 3850.470116,
    "clusters": 2381.439523,
}


@pytest.mark.parametrize("name", GENERATORS)
def test_generated_points_never_change(name):
    data = Recipe(name, 50, 4, 0.3, 7).generate()
    assert (data.features @ [1, 2] + data.ranks) @ np.arange(50) == pytest.approx(PINNED[name], abs=1e-5)


@pytest.mark.parametrize("name", GENERATORS)
@pytest.mark.parametrize(("size", "n_ranks"), [(2, 2), (10, 10), (11, 3), (301, 7)])
def test_every_rank_has_an_object(name, size, n_ranks):
    data = Recipe(name, size, n_ranks).generate()
    assert data.features.shape == (size, 2)
    assert set(data.ranks) == set(range(n_ranks))


@pytest.mark.parametrize("name", GENERATORS)
def test_fresh_points_are_new_and_alike(name):
    recipe = Recipe(name, 3000)
    training, fresh = recipe.generate(), recipe.fresh(3000)
    assert not np.isin(fresh.features, training.features).any()
    for rank in range(4):
        means = [data.features[data.ranks == rank].mean(axis=0) for data in (training, fresh)]
        assert np.abs(means[0] - means[1]).max() < 0.4


def test_parallel_bands_are_the_benchmark_data():
    data, (X, y) = Recipe("bands", 100, 5, 0.3, 4).generate(), bands(100, 4)
    assert (data.features == X).all()
    assert (data.ranks == y).all()
