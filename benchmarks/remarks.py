"""How often the remarks on a model are false, over all generators.

python -m benchmarks.remarks [SEEDS]   assesses so many draws of each setting, 3 by default

Each draw is assessed twice: as generated data, on fresh objects, and as a user's own data, by cross-validation.
A remark is then judged on 20,000 further objects.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
from joblib import Parallel, delayed

from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_lab.models.assessment import GUESSES, OUT_OF_ORDER, OVERFITS, Remark, assess
from ordinal_lab.models.methods import model_settings, train_method
from ordinal_lab.state.points import Points, source_points
from ordinal_lab.state.scene import Settings

JUDGED_ON = 20_000
SIZES = (30, 60, 200)
RANKS = (3, 5)
NOISES = (0.1, 0.3, 1.0, 3.0)
MODELS = (
    Settings(strategy="tfm"),
    Settings(strategy="ffm"),
    Settings(strategy="ffm", C=0.001),
    Settings(strategy="ffm", kernel="rbf"),
    Settings(strategy="tfm", kernel="rbf", gamma=10, C=100),
)
# "Overfits" is true if wrong ranks are this much commoner on new data, and "guesses" if at most this share is gained.
TRUE_GAP = 0.1
TRUE_GAIN = 0.1
# The generators whose ranks lie in order along no straight line.
CURVED = ("bent", "rings")

Outcome = tuple[str, str, bool]


def is_true(remark: Remark, recipe: Recipe, points: Points, settings: Settings) -> bool:
    """Judge a remark by how the data was made, or by the model's errors on many more objects."""
    if remark.headline == OUT_OF_ORDER:
        return recipe.generator == "clusters" or (recipe.generator in CURVED and "straight line" in remark.reason)
    model = train_method(points.data, points.scaling, model_settings(points, settings))
    test = replace(recipe, size=JUDGED_ON, seed=recipe.seed + 10**6).generate()
    misses = np.abs(model.predict(test.features) - test.ranks)
    if remark.headline == OVERFITS:
        return bool((misses > 0).mean() - (model.predicted != points.data.ranks).mean() >= TRUE_GAP)
    return bool(misses.mean() >= (1 - TRUE_GAIN) * np.abs(test.ranks - np.median(test.ranks)).mean())


def outcomes(recipe: Recipe, settings: Settings) -> list[Outcome]:
    """Return, for each way of testing, its name, the remark's headline or "", and whether that is true."""
    generated = source_points(recipe)
    found = []
    for way, points in (("fresh draws", generated), ("cross-validation", generated.as_own_data())):
        remark = assess(points, settings).remark
        found.append((way, remark.headline, is_true(remark, recipe, points, settings)) if remark else (way, "", True))
    return found


def cases(seeds: int) -> Iterator[tuple[Recipe, Settings]]:
    combinations = product(range(seeds), GENERATORS, SIZES, RANKS, NOISES, MODELS)
    for seed, (_, generator, size, ranks, noise, settings) in enumerate(combinations):
        yield Recipe(generator, size, ranks, noise, seed), settings


def main(seeds: int = 3) -> None:
    counts = Counter(
        each for found in Parallel(-1)(delayed(outcomes)(*case) for case in cases(seeds)) for each in found
    )
    print(f"{counts.total() // 2:,} models\n\n| remark | tested by | made | false | share |\n|---|---|---|---|---|")
    for headline, way in product((GUESSES, OVERFITS, OUT_OF_ORDER), ("fresh draws", "cross-validation")):
        false = counts[way, headline, False]
        made = false + counts[way, headline, True]
        print(f"| {headline} | {way} | {made:,} | {false:,} | {false / max(1, made):.1%} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
