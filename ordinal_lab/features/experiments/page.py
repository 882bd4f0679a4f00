"""The page Experiments: its settings, its events and the job that runs the trials."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, Event, Page
from ordinal_lab.engine.tasks import PendingError, Task
from ordinal_lab.features.experiments.figures import BAR_WIDTH
from ordinal_lab.features.plane.sources import Sources
from ordinal_lab.models.methods import fit_cost, model_settings
from ordinal_lab.models.progress import Report
from ordinal_lab.state import fields
from ordinal_lab.state.fields import Choice, Number, Switch
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.points import GENERATOR, Points, source_points
from ordinal_lab.state.scene import KERNEL, Settings

if TYPE_CHECKING:
    from ordinal_lab.experiments.trials import Scene, Trial

Row = dict[str, Any]
Grid = tuple[tuple[str, tuple[Any, ...]], ...]

NOISES = (0.05, 0.1, 0.2, 0.3, 1.0, 2.0)
AXIS_NAMES = {"C": "C", "size": "objects", "n_ranks": "ranks"}
AXES = {"C": (0.1, 1.0, 10.0), "size": (30, 100, 300), "n_ranks": (3, 5, 8)}
COST_AXES = {
    "n_ranks": ((3, 4, 5, 7, 9), (3, 4, 5, 7, 9, 13, 20)),
    "size": ((25, 50, 100, 200), (25, 50, 100, 200, 500, 2_000, 10_000)),
}
_TITLES = {"verdicts": "How often do they differ?", "errors": "Does it matter?", "costs": "What does FFM cost?"}
OWN_SCENE = "scene"
_DATA = Choice(GENERATOR.options() | {OWN_SCENE: "The Playground's scene, resampled"})
# On the user's scene, C takes these multiples of the scene's own.
_MULTIPLES_OF_C = (0.1, 1, 10, 100)
_KERNEL_SLOWDOWN = 15
_SECONDS_PER_DRAW = {"verdicts": 0.003, "errors": 0.01, "costs": 1.0}


def _draws(default: int, *steps: int) -> int:
    return setting(default, Number(1, steps[-1], whole=True, steps=steps), "Draws for each setting", fit=True)


@dataclass(frozen=True)
class Experiment(Part):
    """Which experiment is shown, and the settings of all three."""

    experiment: str = setting("verdicts", Choice(_TITLES), "Experiment", always=True)
    trial_generator: str = setting("bands", _DATA, "Data", fit=True)
    trial_kernel: str = setting("linear", KERNEL, "Kernel", fit=True)
    first_seed: int = setting(0, Number(0, fields.SEED.high - 10_000, whole=True), "First seed", fit=True)
    against: str = setting("C", Choice(AXIS_NAMES), "Noise against", fit=True)
    verdicts_draws: int = _draws(100, 20, 100, 300, 1_000, 3_000)
    errors_draws: int = _draws(40, 10, 40, 200, 1_000)
    costs_draws: int = _draws(3, 1, 3, 10, 30)
    cost_against: str = setting(
        "n_ranks", Choice({key: AXIS_NAMES[key] for key in COST_AXES}), "Cost against", fit=True
    )
    cost_larger: bool = setting(False, Switch(), "Larger problems (slow)", fit=True)
    cost_noise: float = setting(0.1, Number(0, 5, steps=NOISES), "Noise", fit=True)

    @property
    def seeds(self) -> range:
        return range(self.first_seed, self.first_seed + self.value(f"{self.experiment}_draws"))

    @property
    def is_on_scene(self) -> bool:
        """Whether the trials resample the user's scene. The costs need data of every size, and so a generator."""
        return self.trial_generator == OWN_SCENE and self.experiment != "costs"

    @property
    def generator(self) -> str:
        return "bands" if self.trial_generator == OWN_SCENE else self.trial_generator


def grid_of(context: Context) -> Grid:
    """Return the values that each setting of a trial takes, apart from the seed."""
    chosen = context[Experiment]
    if chosen.is_on_scene:
        own = model_settings(context.points, context.settings)
        values = sorted(
            {min(max(float(f"{own.C * each:.10g}"), fields.C.low), fields.C.high) for each in _MULTIPLES_OF_C}
        )
        return ("kernel", (own.kernel,)), ("gamma", (own.gamma,)), ("degree", (own.degree,)), ("C", tuple(values))
    generator = "generator", (chosen.generator,)
    if chosen.experiment == "costs":
        smaller, larger = COST_AXES[chosen.cost_against]
        sizes = larger if chosen.cost_larger else smaller
        return generator, ("noise", (chosen.cost_noise,)), (chosen.cost_against, sizes)
    shared = generator, ("kernel", (chosen.trial_kernel,)), ("noise", NOISES)
    return (*shared, (chosen.against, AXES[chosen.against])) if chosen.experiment == "verdicts" else shared


def total_of(context: Context) -> int:
    """Count the trials."""
    return len(context[Experiment].seeds) * math.prod(len(values) for _, values in grid_of(context))


def _scene(points: Points) -> "Scene":
    from ordinal_lab.experiments.trials import Scene

    if points.n_ranks_in_use < 3:
        raise InputError(
            "With fewer than three ranks, TFM and FFM are the same. Give the Playground's scene a third, or choose "
            "other data here."
        )
    ranks = np.unique(points.data.ranks, return_inverse=True)[1]
    return Scene(
        replace(points.data, features=points.scaling.apply(points.data.features), ranks=ranks), points.is_balanced
    )


def run_draws(
    name: str, seeds: range, grid: Grid, points: Points | None, report: Report, earlier: list[Row] | None
) -> list[Row]:
    """Run the experiment's trials, resuming after the `earlier` rows, and return a row for each.

    With `points`, the trials resample those.
    """
    from ordinal_lab import experiments

    functions = {
        "verdicts": experiments.verdict_trial,
        "errors": experiments.error_trial,
        "costs": experiments.cost_trial,
    }
    trials = experiments.grid(seeds, **dict(grid), scene=[_scene(points) if points else None])
    rows = list(earlier or ())
    for trial in trials[len(rows) :]:
        rows.append(functions[name](trial))
        # Report after whole seeds, so that every combination of settings has the same number of draws.
        if name == "costs" or len(rows) % (len(trials) // len(seeds)) == 0:
            report(len(rows) / len(trials), f"{len(rows):,} of {len(trials):,} draws", rows)
    return rows


def rows_of(context: Context) -> list[Row]:
    """Return the rows of the trials that have finished. The text, the chart and the CSV all use this list."""
    chosen = context[Experiment]
    total = total_of(context)
    seconds = _SECONDS_PER_DRAW[chosen.experiment]
    memory = 8e8 if chosen.experiment == "costs" else 1_000 * total
    if chosen.is_on_scene:
        fit_seconds, fit_memory = fit_cost(context.points.data, context.settings)
        seconds += 3 * fit_seconds
        memory += fit_memory
    elif chosen.trial_kernel != "linear":
        seconds *= _KERNEL_SLOWDOWN
    points = context.points.without_upload if chosen.is_on_scene else None
    task = Task(
        run_draws,
        (chosen.experiment, chosen.seeds, grid_of(context), points),
        "Running the experiment",
        0.5 + total * seconds,
        memory,
        cache_size=3,
        reports=True,
        resumes=True,
    )
    try:
        return context.result(task)
    except PendingError:
        return context.results.partial(task) or []


def _example(context: Context, event: Event) -> "Trial":
    """Return the first trial in the clicked cell whose verdict is that of the clicked part of the bar."""
    from ordinal_lab.experiments.summaries import VERDICTS
    from ordinal_lab.experiments.trials import Trial

    against = context[Experiment].against
    column = event["column"]
    # Unlike a tuple, a dict refuses a negative index.
    place = dict(enumerate(NOISES))[column], dict(enumerate(AXES[against]))[event["row"]]
    draws = [row for row in rows_of(context) if (row["noise"], row[against]) == place]
    draws.sort(key=lambda row: VERDICTS.index(row["verdict"]))
    share = (event["x"] - column) / BAR_WIDTH + 0.5
    verdict = draws[min(max(0, int(share * len(draws))), len(draws) - 1)]["verdict"]
    example = next(row for row in draws if row["verdict"] == verdict)
    return Trial(**{name: example[name] for name in Trial().row})


def _open_cell(context: Context, event: Event) -> State:
    trial = _example(context, event)
    context.destinations.append("playground")
    return Sources().show(context, source_points(trial.recipe)).put(Settings(C=trial.C, kernel=trial.kernel))


EXPERIMENTS = Page(
    "experiments", "Experiments", (Experiment,), events={"cell": _open_cell}, needs=rows_of, has_forms=True
)
