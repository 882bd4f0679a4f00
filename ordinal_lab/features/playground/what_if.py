"""The what-if map: TFM's verdict for every place at which one object could stand, with everything refitted."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.ordinal.fit import Starts
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import Task
from ordinal_lab.figures import traces
from ordinal_lab.figures.curves import filled_outlines, tracer
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.style import VERDICT_COLOURS, Trace
from ordinal_lab.models.explain import VERDICT_NAMES
from ordinal_lab.models.methods import fit_cost, model_settings, train_strategy
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.models.trained import object_name
from ordinal_lab.state import edits
from ordinal_lab.state.scene import Settings

Codes = NDArray[np.int8]
VERDICTS = tuple(VERDICT_NAMES)
UNKNOWN = -1
# The grid has SIDE places each way. Every WHOLE_STEP-th is tried, and between those only places near a border.
SIDE, STEPS, WHOLE_STEP = 129, (16, 8, 4, 2, 1), 4
USUAL_FITS = 2_500
# A map that would take longer starts only from its button.
MOST_UNASKED_SECONDS = 15.0
# A panel is wider than the frame of most scenes.
_GROWN = np.array([1.45, 1.1])


@dataclass(frozen=True, eq=False)
class VerdictMap:
    """`tried` holds an index of `VERDICTS` for each place that was refitted. `outlines` bound each verdict's area."""

    tried: Codes
    outlines: list[list[Floats]]
    is_done: bool

    def shading(self) -> list[Trace]:
        return [
            traces.area(f"TFM: {verdict}", "map", outlines, VERDICT_COLOURS[verdict])
            for verdict, outlines in zip(VERDICTS, self.outlines, strict=True)
        ]

    def summary(self, name: str, current: str) -> str:
        """`current` is the verdict with the object where it is."""
        count, best = int((self.tried != UNKNOWN).sum()), int(self.tried[self.tried != UNKNOWN].min())
        start = f"The shading is TFM's verdict if {name} stood there, sampled at {count:,} places"
        if not self.is_done:
            return f"{start} so far."
        if current == "equivalent" or best == 0:
            return f"{start}. Drag it there to check."
        if best >= VERDICTS.index(current):
            return f"{start}. No single move of it helps: none of them gives a better verdict."
        return f"{start}. A move can put the thresholds in order, but none makes TFM equivalent."


def is_quick(context: Context) -> bool:
    return USUAL_FITS * fit_cost(context.points.data, context.settings)[0] <= MOST_UNASKED_SECONDS


def map_task(context: Context, index: int) -> Task[VerdictMap]:
    """Its key leaves out where the object is, so that the map stays while the object is dragged across it."""
    points = context.points
    data, settings = points.weighted, replace(model_settings(points, context.settings, "tfm"), solver="auto")
    others = np.delete(data.features, index, axis=0)
    frame = Frame.around(points.scaling, points.original.features, others, np.array(points.landmarks))
    frame = frame.as_line() if points.is_on_line else frame
    low, _, high, _ = frame.corners(_GROWN)
    weights = np.ones(0) if data.weights is None else data.weights
    key = hashlib.sha256(
        b"".join(each.tobytes() for each in (others, data.ranks, weights, *vars(points.scaling).values()))
    )
    seconds, memory = fit_cost(data, settings)
    return Task(
        verdict_map,
        (key.digest(), index, settings, (*low.tolist(), *high.tolist()), frame.is_line),
        f"Sampling the what-if map of {object_name(data, index)}",
        USUAL_FITS * seconds,
        memory,
        kept=4,
        reports=True,
        resumes=True,
        keywords={"data": data, "scaling": points.scaling},
    )


def verdict_map(
    _key: bytes,
    index: int,
    settings: Settings,
    bounds: tuple[float, float, float, float],
    is_line: bool,
    *,
    data: Dataset,
    scaling: Scaling,
    report: Report = unreported,
    earlier: VerdictMap | None = None,
) -> VerdictMap:
    """From coarse to fine, over the box (left, bottom, right, top)."""
    across, up = np.linspace(bounds[0], bounds[2], SIDE), np.zeros(1) if is_line else np.linspace(*bounds[1::2], SIDE)
    tried = earlier.tried.copy() if earlier else np.full((len(up), SIDE), UNKNOWN, dtype=np.int8)
    codes, found = np.zeros((1, 1), dtype=np.int8), earlier
    starts: Starts = {}
    for level, step in enumerate(STEPS):
        own = tried[::step, ::step]  # a view, through which `tried` is filled
        codes = _doubled(codes, own.shape)
        wanted = np.argwhere((own == UNKNOWN) & (step >= WHOLE_STEP or is_line or _near_border(codes)))
        for count, (row, column) in enumerate(wanted.tolist()):
            moved = edits.move(data, index, across[column * step], up[row * step])
            diagnosis = train_strategy(moved, scaling, settings, starts).diagnosis
            assert diagnosis is not None
            own[row, column] = VERDICTS.index(diagnosis.verdict)
            report((level + count / len(wanted)) ** 2 / len(STEPS) ** 2, partial=found)
        codes = np.where(own == UNKNOWN, codes, own)
        if len(wanted) or step == STEPS[-1]:
            found = VerdictMap(tried, _outlines(codes, bounds), step == STEPS[-1])
    assert found is not None
    return found


def _doubled(codes: Codes, shape: tuple[int, ...]) -> Codes:
    """On the next finer grid, each new place takes the verdict of a neighbour."""
    rows, columns = (np.minimum(np.arange(new) // 2, old - 1) for new, old in zip(shape, codes.shape, strict=True))
    return codes[np.ix_(rows, columns)]


def _near_border(codes: Codes) -> NDArray[np.bool_]:
    around = np.lib.stride_tricks.sliding_window_view(np.pad(codes, 2, mode="edge"), (5, 5))
    return np.asarray(around.min(axis=(2, 3)) != around.max(axis=(2, 3)))


def _outlines(codes: Codes, bounds: tuple[float, float, float, float]) -> list[list[Floats]]:
    rows = np.vstack([codes, codes]) if len(codes) == 1 else codes
    across, up = np.linspace(*bounds[::2], rows.shape[1]), np.linspace(*bounds[1::2], len(rows))
    return [filled_outlines(tracer(across, up, 1.0 * (rows == code)), 0.5, 2) for code in range(len(VERDICTS))]
