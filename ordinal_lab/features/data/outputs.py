"""Your data: the tasks that turn a model and a table into predictions, CSV files and a picture.

The reader's libraries are slow to import, so they load only when a task runs.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.tables.table_costs import csv_cost, encoding_cost
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import DrawOptions
from ordinal_lab.figures.picture import picture
from ordinal_lab.figures.style import Figure
from ordinal_lab.models import explain
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.projection import projected
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.scene import Settings

if TYPE_CHECKING:
    from ordinal_core.data.saved_model import SavedModel
    from ordinal_core.data.table.columns import Table
    from ordinal_core.data.table.options import Notice

# A file that takes less than this to make is made when its button is clicked.
DIRECT_DOWNLOAD_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class NewPredictions:
    """The `columns` to add to a table of new rows. If no row gets a prediction, `refusal` says why."""

    columns: dict[str, list[object]]
    notices: "list[Notice]"
    refusal: str | None


def _prediction_cost(model: "SavedModel", table: "Table") -> tuple[float, float]:
    seconds, memory = encoding_cost(table, len(model.feature_names))
    return seconds + len(table) * (2e-6 + 1e-8 * model.rule.centre.size), 1.5 * memory


def _predict(model: "SavedModel", table: "Table") -> NewPredictions:
    from ordinal_lab.models.saving import prediction_columns

    predictions = model.predictions(table)
    refusal = None if predictions.rows.usable.any() else f"No row gets a prediction: {predictions.rows.summary(1)}."
    return NewPredictions(prediction_columns(model, predictions), predictions.notices, refusal)


def prediction_task(model: "SavedModel", table: "Table") -> Task[NewPredictions]:
    """Return the task that predicts every row of the table."""
    return Task(_predict, (model, table), "Predicting", *_prediction_cost(model, table), cache_size=3)


def _predictions_csv(model: "SavedModel", table: "Table", trained: Trained | None) -> bytes:
    from ordinal_lab.models.saving import prediction_columns, training_predictions, with_cells

    if trained is None:
        return with_cells(prediction_columns(model, model.predictions(table)), table)
    return with_cells(training_predictions(trained, model, table), table)


def csv_task(model: "SavedModel", table: "Table", trained: Trained | None = None) -> Task[bytes]:
    """Return the task that writes the table with its predictions as CSV.

    For the training table, pass `trained` to add each row's rank and excess.
    """
    seconds, memory = _prediction_cost(model, table)
    more_seconds, more_memory = csv_cost(len(table), len(table.columns) + len(model.ranks) + 6)
    cost = seconds + more_seconds, memory + more_memory
    return Task(_predictions_csv, (model, table, trained), "Writing the predictions", *cost)


def _projection(trained: Trained) -> tuple[Verdict, Figure]:
    on_plane = projected(trained)
    frame = Frame.around(on_plane.scaling, on_plane.data.features, free=True)
    left_out = set() if trained.strategy == "tfm" else {"violators"}
    return explain.detailed_verdict(on_plane), picture(
        on_plane.data, on_plane, frame, DrawOptions(Settings().layers - left_out)
    )


def projection_task(trained: Trained) -> Task[tuple[Verdict, Figure]]:
    """Return the task that draws every row by its score."""
    size, width = trained.data.features.shape
    seconds = 1e-6 * size + 2e-8 * size * width + 1e-9 * (size + width) * width**2
    return Task(_projection, (trained,), "Drawing the model", seconds, 40 * size * width, cache_size=1)
