"""The sections under the comparison: the cause of any difference, the sweep over C, and the two models' numbers."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ordinal_core.errors import InputError, counted
from ordinal_lab.engine import details
from ordinal_lab.engine.details import Block
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.compare.causes import Causes, causes_of
from ordinal_lab.features.compare.figures import sweep_figure
from ordinal_lab.features.compare.sweeping import swept
from ordinal_lab.features.plane import error_charts
from ordinal_lab.features.plane.object_columns import object_columns
from ordinal_lab.features.plane.views import has_two_ranks
from ordinal_lab.models.comparison import Comparison
from ordinal_lab.models.trained import Classifying, Model, Trained, Voting
from ordinal_lab.text import distinct, file_name, number, plotted, threshold_name

SWEEP_HEIGHT = 340


def sections(context: Context, pair: Comparison) -> list[Block]:
    """Return the folded sections that apply to this pair of models."""
    shown = []
    if causes := causes_of(pair):
        title = f"The cause: {counted(len(causes.objects), 'object')} that TFM ignores"
        shown.append(details.section(context, "causes", title, partial(_causes, context, causes)))
    title = "The errors at every C" if has_two_ranks(context) else "TFM and FFM at every C, and the errors"
    shown.append(details.section(context, "sweep", title, partial(_at_every_C, context, pair)))
    return [*shown, details.section(context, "two models", "The numbers", partial(_numbers, context, pair))]


def _causes(context: Context, causes: Causes) -> Iterator[Block]:
    columns = object_columns(context.points.data, causes.objects)
    columns.append(("ignored by", np.array([threshold_name(i) for i in causes.thresholds.tolist()], dtype=object)))
    columns.append(("shift there", causes.shifts))
    columns.append(("pushes it in FFM", np.where(causes.pushes_in_ffm, "yes", "no")))
    yield details.object_table(context, "causes", causes.objects, columns)
    yield details.paragraph(causes.explanation)


def _at_every_C(context: Context, pair: Comparison) -> Iterator[Block]:
    if not has_two_ranks(context):
        yield from _sweep(context)
        yield details.heading("The errors")
    yield from error_charts.charts(context, [pair.left.strategy, pair.right.strategy])


def _sweep(context: Context) -> Iterator[Block]:
    try:
        truncated = swept(context, "tfm")
        full = swept(context, "ffm")
    except (InputError, PendingError) as cause:
        yield details.in_place_of_chart(cause, SWEEP_HEIGHT)
        return
    if truncated is None or full is None:
        yield details.offer("Train both at every C, on all objects", {"type": "sweep", "value": context.points.tag})
        return
    yield details.paragraph(truncated.summary)
    yield details.chart(
        sweep_figure(truncated, full, context.settings.C),
        SWEEP_HEIGHT,
        "The hyperplanes of TFM and FFM against C, with Theorem 3's verdict shaded.",
        listening=context.settings.shows("C"),
        name=file_name(context.points.title, "TFM and FFM at every C"),
        caption=plotted(f"{context.points.title}: TFM and FFM at every C. {truncated.summary}", 400),
    )
    yield details.paragraph(
        "Each line follows one hyperplane, and the shading is Theorem 3's verdict on TFM. At a small C the margins "
        "grow so wide that the lines leave the data behind. Click to set C."
    )


def _direction(model: Model) -> str:
    if isinstance(model, Voting):
        return "one for each threshold"
    if isinstance(model, Classifying):
        return "one for each rank"
    if not model.is_linear:
        return "in the kernel's space"
    return f"({', '.join(number(part, 4) for part in model.rule.direction)})"


def _measures(model: Model) -> dict[str, str]:
    fit = model.fit if isinstance(model, Trained) else None
    thresholds = ["none" if isinstance(model, Classifying) else number(value, 4) for value in model.thresholds]
    return {
        "Its own objective": number(fit.objective, 4) if fit else "none",
        "Constraints (object, threshold)": f"{fit.n_pairs:,}" if fit else "none",
        "Direction a": _direction(model),
        **{f"Threshold {threshold_name(i)}": text for i, text in enumerate(thresholds)},
        "Support objects": f"{len(fit.support):,}" if fit else "none",
        "Objects with a wrong rank": f"{(model.predicted != model.data.ranks).sum():,}",
    }


def _numbers(context: Context, pair: Comparison) -> Iterator[Block]:
    data = pair.left.data
    objects = pair.differing
    angle = "none" if pair.angle is None else f"{number(pair.angle)}°"
    differing = f"{len(objects):,} of {len(data):,}"
    yield details.cards(
        [("Angle", angle, "between the directions"), ("Objects", differing, "are predicted differently")]
    )
    head = distinct(["Measure", pair.left.name, pair.right.name])
    left, right = _measures(pair.left), _measures(pair.right)
    yield details.table([dict(zip(head, (name, left[name], right[name]), strict=True)) for name in left])
    if len(objects):
        names = np.array(data.rank_names, dtype=object)
        predictions = [(f"{side.name} predicts", names[side.predicted[objects]]) for side in (pair.left, pair.right)]
        yield details.heading(f"The {counted(len(objects), 'object')} that they rank differently")
        yield details.object_table(context, "differing", objects, [*object_columns(data, objects), *predictions])
