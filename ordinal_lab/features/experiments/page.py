"""The page Experiments: its settings, its events and the job that runs the trials."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ordinal_lab.engine.page import Context, Event, Page
from ordinal_lab.engine.tasks import PendingError, Task
from ordinal_lab.features.experiments.figures import BAR_WIDTH
from ordinal_lab.features.plane.sources import Sources
from ordinal_lab.models.progress import Report
from ordinal_lab.state import fields
from ordinal_lab.state.fields import Choice, Number, Switch
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.points import GENERATOR, source_points
from ordinal_lab.state.scene import Settings

if TYPE_CHECKING:
    from ordinal_lab.experiments.trials import Trial

Row = dict[str, Any]
Grid = tuple[tuple[str, tuple[Any, ...]], ...]

NOISES = (0.05, 0.1, 0.2, 0.3, 1.0, 2.0)
AXIS_NAMES = {"C": "C", "size": "objects", "n_ranks": "ranks"}
AXES = {"C": (0.1, 1.0, 10.0), "size": (30, 100, 300), "n_ranks": (3, 5, 8)}
COST_AXES = {
    "n_ranks": ((3, 4, 5, 7, 9), (3, 4, 5, 7, 9, 13, 20)),
    "size": ((25, 50, 100, 200), (25, 50, 100, 200, 500, 2_000, 10_000)),
}
_TITLES = {"verdicts": "How often is TFM wrong?", "errors": "Does it matter?", "costs": "What does FFM cost?"}
_SECONDS_PER_DRAW = {"verdicts": 0.003, "errors": 0.01, "costs": 1.0}


def _draws(default: int, *steps: int) -> int:
    return setting(default, Number(1, steps[-1], whole=True, steps=steps), "Draws for each setting", fit=True)


@dataclass(frozen=True)
class Experiment(Part):
    """Which experiment is shown, and the settings of all three."""

    experiment: str = setting("verdicts", Choice(_TITLES), "Experiment", always=True)
    trial_generator: str = setting("bands", GENERATOR, "Data", fit=True)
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
    def grid(self) -> Grid:
        """The values that each setting of a trial takes, apart from the seed."""
        generator = "generator", (self.trial_generator,)
        if self.experiment == "costs":
            smaller, larger = COST_AXES[self.cost_against]
            values = larger if self.cost_larger else smaller
            return generator, ("noise", (self.cost_noise,)), (self.cost_against, values)
        if self.experiment == "verdicts":
            return generator, ("noise", NOISES), (self.against, AXES[self.against])
        return generator, ("noise", NOISES)

    @property
    def total(self) -> int:
        """The number of trials."""
        total = len(self.seeds)
        for _, values in self.grid:
            total *= len(values)
        return total


def run_draws(name: str, seeds: range, grid: Grid, report: Report, earlier: list[Row] | None) -> list[Row]:
    """Run the experiment's trials, resuming after the `earlier` rows, and return a row for each."""
    from ordinal_lab import experiments

    functions = {
        "verdicts": experiments.verdict_trial,
        "errors": experiments.error_trial,
        "costs": experiments.cost_trial,
    }
    trials = experiments.grid(seeds, **dict(grid))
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
    task = Task(
        run_draws,
        (chosen.experiment, chosen.seeds, chosen.grid),
        "Running the experiment",
        0.5 + chosen.total * _SECONDS_PER_DRAW[chosen.experiment],
        8e8 if chosen.experiment == "costs" else 1_000 * chosen.total,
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
    return Trial(**{name: example[name] for name in vars(Trial())})


def _open_cell(context: Context, event: Event) -> State:
    trial = _example(context, event)
    context.destinations.append("playground")
    return Sources().show(context, source_points(trial.recipe)).put(Settings(C=trial.C))


EXPERIMENTS = Page(
    "experiments", "Experiments", (Experiment,), events={"cell": _open_cell}, needs=rows_of, has_forms=True
)
