"""The verdict map: TFM's verdict for every place at which one object could stand, with everything refitted."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.ordinal.fit import Starts
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.plane.fits import frame_around
from ordinal_lab.figures import traces
from ordinal_lab.figures.curves import filled_outlines, tracer
from ordinal_lab.figures.style import VERDICT_COLOURS, Trace
from ordinal_lab.models.explain import VERDICT_NAMES
from ordinal_lab.models.methods import fit_cost, model_settings, train_strategy
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.models.trained import object_name
from ordinal_lab.state import edits
from ordinal_lab.state.fields import C_STEPS
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import plain

Codes = NDArray[np.int8]
VERDICTS = tuple(VERDICT_NAMES)
UNKNOWN = -1
# The grid has SIDE places each way, and is refined through STEPS. Every WHOLE_STEP-th place is tried, and between
# those only the places near a border.
SIDE = 129
STEPS = (16, 8, 4, 2, 1)
WHOLE_STEP = 4
USUAL_FITS = 2_500
# At another C, only every SEARCH_STEP-th place is tried.
SEARCH_STEP = 32
# A panel is wider than the frame of most scenes.
_FRAME_GROWTH = np.array([1.45, 1.1])


@dataclass(frozen=True, eq=False)
class VerdictMap:
    """`tried` holds an index of `VERDICTS` for each place that was refitted. `outlines` bound each verdict's area.

    If the whole map has one verdict, `other_C` is the nearest step of C at which it has more, if there is one.
    """

    tried: Codes
    outlines: list[list[Floats]]
    is_done: bool
    other_C: float | None = None

    @property
    def verdicts(self) -> list[int]:
        return list(np.unique(self.tried[self.tried != UNKNOWN]).tolist())

    def shading(self) -> list[Trace]:
        """Return an area for each verdict, or nothing if one verdict would fill the plane."""
        if len(self.verdicts) == 1:
            return []
        return [
            traces.area(f"TFM: {verdict}", "map", outlines, VERDICT_COLOURS[verdict])
            for verdict, outlines in zip(VERDICTS, self.outlines, strict=True)
        ]

    def summary(self, name: str, current: str) -> str:
        """Say what the map shows. `current` is the verdict with the object where it is."""
        count = int((self.tried != UNKNOWN).sum())
        best = self.verdicts[0]
        if len(self.verdicts) == 1:
            start = f"At all {count:,} places that were tried for {name}, TFM is {VERDICTS[best]}"
            if not self.is_done:
                return f"{start} so far."
            if self.other_C is None:
                return f"{start}, so there is no map to draw. No other step of C was found to give one."
            return f"{start}, so there is no map to draw. At C = {plain(self.other_C)} its place does matter."
        start = f"The shading is TFM's verdict if {name} stood there, sampled at {count:,} places"
        if not self.is_done:
            return f"{start} so far."
        if current == "equivalent" or best == 0:
            return f"{start}. Drag it there to check."
        if best >= VERDICTS.index(current):
            return f"{start}. No single move of it helps: none of them gives a better verdict."
        return f"{start}. A move can put the thresholds in order, but none makes TFM equivalent."


def map_task(context: Context, index: int) -> Task[VerdictMap]:
    """Return the task of an object's map. Its key leaves out where the object is, so a drag keeps the map."""
    points = context.points
    data = points.weighted
    settings = replace(model_settings(points, context.settings, "tfm"), solver="auto")
    others = np.delete(data.features, index, axis=0)
    frame = frame_around(points, others)
    frame = frame.as_line() if points.is_on_line else frame
    low, _, high, _ = frame.corners(_FRAME_GROWTH)
    weights = np.ones(0) if data.weights is None else data.weights
    key = hashlib.sha256(
        b"".join(each.tobytes() for each in (others, data.ranks, weights, *vars(points.scaling).values()))
    )
    seconds, memory = fit_cost(data, settings)
    return Task(
        verdict_map,
        (key.digest(), index, settings, (*low.tolist(), *high.tolist()), frame.is_line),
        f"Sampling the verdict map of {object_name(data, index)}",
        USUAL_FITS * seconds,
        memory,
        cache_size=4,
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
    """Refit from a coarse grid to a fine one, over the box (left, bottom, right, top)."""
    across = np.linspace(bounds[0], bounds[2], SIDE)
    up = np.zeros(1) if is_line else np.linspace(*bounds[1::2], SIDE)
    tried = earlier.tried.copy() if earlier else np.full((len(up), SIDE), UNKNOWN, dtype=np.int8)
    codes = np.zeros((1, 1), dtype=np.int8)
    found = earlier
    starts: Starts = {}
    for level, step in enumerate(STEPS):
        own = tried[::step, ::step]  # a view, through which `tried` is filled
        codes = _doubled(codes, own.shape)
        wanted = np.argwhere((own == UNKNOWN) & (step >= WHOLE_STEP or is_line or _near_border(codes)))
        for count, (row, column) in enumerate(wanted.tolist()):
            place = across[column * step], up[row * step]
            own[row, column] = _verdict_at(data, scaling, settings, index, place, starts)
            report((level + count / len(wanted)) ** 2 / len(STEPS) ** 2, partial=found)
        codes = np.where(own == UNKNOWN, codes, own)
        if len(wanted) or step == STEPS[-1]:
            found = VerdictMap(tried, _outlines(codes, bounds), step == STEPS[-1])
    assert found is not None
    if len(found.verdicts) > 1:
        return found
    places = [(x, y) for x in across[::SEARCH_STEP] for y in up[::SEARCH_STEP]]
    return replace(found, other_C=_nearest_C_with_a_map(data, scaling, settings, index, places))


def _verdict_at(
    data: Dataset, scaling: Scaling, settings: Settings, index: int, place: tuple[float, float], starts: Starts
) -> int:
    diagnosis = train_strategy(edits.move(data, index, *place), scaling, settings, starts).diagnosis
    assert diagnosis is not None
    return VERDICTS.index(diagnosis.verdict)


def _nearest_C_with_a_map(
    data: Dataset, scaling: Scaling, settings: Settings, index: int, places: list[tuple[float, float]]
) -> float | None:
    """Return the nearest step of C at which two of these places give different verdicts."""
    for C in sorted(set(C_STEPS) - {settings.C}, key=lambda C: abs(np.log(C / settings.C))):
        starts: Starts = {}
        verdicts = (_verdict_at(data, scaling, replace(settings, C=C), index, place, starts) for place in places)
        first = next(verdicts)
        if any(verdict != first for verdict in verdicts):
            return C
    return None


def _doubled(codes: Codes, shape: tuple[int, ...]) -> Codes:
    """Return the codes on the next finer grid, where each new place takes the verdict of a neighbour."""
    rows, columns = (np.minimum(np.arange(new) // 2, old - 1) for new, old in zip(shape, codes.shape, strict=True))
    return codes[np.ix_(rows, columns)]


def _near_border(codes: Codes) -> NDArray[np.bool_]:
    around = np.lib.stride_tricks.sliding_window_view(np.pad(codes, 2, mode="edge"), (5, 5))
    return np.asarray(around.min(axis=(2, 3)) != around.max(axis=(2, 3)))


def _outlines(codes: Codes, bounds: tuple[float, float, float, float]) -> list[list[Floats]]:
    rows = np.vstack([codes, codes]) if len(codes) == 1 else codes
    across = np.linspace(*bounds[::2], rows.shape[1])
    up = np.linspace(*bounds[1::2], len(rows))
    return [filled_outlines(tracer(across, up, 1.0 * (rows == code)), 0.5, 2) for code in range(len(VERDICTS))]
