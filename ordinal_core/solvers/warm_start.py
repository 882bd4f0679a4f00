"""From the optimum of a similar problem to this one's, by a primal active-set method.

Each step goes toward the best point that keeps the active rows on their margins, as far as the objective falls. It may
pass many margins, and stops on at most one. The method gives up unless it ends where the multipliers are unique, so an
answer of its own is always the one that a cold start finds.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers.gram import Scorer
from ordinal_core.solvers.kernel_newton import KernelProblem
from ordinal_core.solvers.lapack import dgesv
from ordinal_core.solvers.problem import HingeProblem, Solution

CLEAR, TOLERANCE, SINGULAR = 1e-7, 1e-11, 1e11
NEAR_ROWS, LINEAR_STEPS = 400, 40


@dataclass(frozen=True)
class Start:
    """Which rows were on their margins and which short of them, and the point or just its thresholds."""

    active: Ints
    is_short: Bools
    point: Floats

    @classmethod
    def of(cls, multipliers: Floats, bounds: Floats, point: Floats) -> "Start":
        is_short = multipliers == bounds
        return cls(((multipliers > 0) != is_short).nonzero()[0], is_short, point)


class _Point(NamedTuple):
    """a·a is `coefficients` · `scores`. With a kernel they are β and K β, and without one both are a."""

    coefficients: Floats
    scores: Floats
    thresholds: Floats
    shortfalls: Floats


class _Faces(Protocol):
    bounds: Floats

    def best(self, active: Ints, is_short: Bools, thresholds: Floats, stride: float) -> tuple[_Point, Floats]:
        """The best point on a face, and its active rows' multipliers.

        A threshold that no active row holds has no best place unless it is balanced. It moves `stride` downhill.
        """


def _downhill(imbalance: Floats, dust: float, stride: float) -> Floats:
    return np.copysign(stride, imbalance) * (np.abs(imbalance) > dust)


def _solved(system: Floats, right: Floats) -> Floats:
    """A second right side of no pattern shows whether the rows depend on each other, which rounding can hide."""
    *_, solution, failed = dgesv(system, np.array([right, np.sin(np.arange(len(right)) ** 2 + 1.0)]).T)
    if failed or not np.abs(solution[:, 1]).max() < SINGULAR:
        raise np.linalg.LinAlgError
    return np.asarray(solution[:, 0])


class _LinearFaces:
    """Only the `near` rows. The others stay on their sides, where they add a constant `pull`."""

    def __init__(self, problem: HingeProblem, near: Ints, is_short: Bools) -> None:
        far = problem.bounds * is_short
        far[near] = 0.0
        self.pull, self.block, self.d = problem.rows.combine(far), problem.rows.block(near), problem.rows.n_features
        self.bounds, self.targets = problem.bounds[near], problem.targets[near]
        self.weighted, self.dust = self.block.T * self.bounds, 1e-9 * self.bounds.min()

    def best(self, active: Ints, is_short: Bools, thresholds: Floats, stride: float) -> tuple[_Point, Floats]:
        rows, d, width = self.block[active], self.d, len(self.pull)
        system, right = np.zeros((width + len(rows),) * 2), self.pull + self.weighted @ is_short
        system[width:, :width], system[:width, width:] = rows, -rows.T
        diagonal, is_open = system.reshape(-1)[:: len(system) + 1], ~rows[:, d:].any(axis=0)
        diagonal[:d], diagonal[d:width] = 1.0, is_open
        if is_open.any():
            right[d:][is_open] = (thresholds + _downhill(right[d:], self.dust, stride))[is_open]
        found = _solved(system, np.concatenate([right, self.targets[active]]))
        return _Point(found[:d], found[:d], found[d:width], self.targets - self.block @ found[:width]), found[width:]


class _KernelFaces:
    def __init__(self, problem: KernelProblem, scorer: Scorer) -> None:
        self.problem, self.scorer, self.bounds = problem, scorer, problem.bounds

    def best(self, active: Ints, is_short: Bools, thresholds: Floats, stride: float) -> tuple[_Point, Floats]:
        problem, multipliers, size = self.problem, self.bounds * is_short, len(active)
        objects, signs, links = problem.objects[active], problem.signs[active], problem.links(active)
        coefficients, band = problem.coefficients(multipliers), problem.gram.rows(objects)
        scores, right = self.scorer(coefficients), -problem.imbalance(multipliers)
        system, is_open = np.zeros((size + len(right),) * 2), ~links.any(axis=0)
        system[:size, :size] = band.take(objects, axis=1) * signs * signs[:, None]
        system[:size, size:], system[size:, :size] = links, links.T
        system.reshape(-1)[:: len(system) + 1][size:] = is_open
        if is_open.any():
            right[is_open] = (thresholds + _downhill(-right, 1e-9 * self.bounds.min(), stride))[is_open]
        found = _solved(system, np.concatenate([problem.targets[active] - signs * scores[objects], right]))
        own, thresholds = found[:size] * signs, found[size:]
        coefficients, scores = coefficients + np.bincount(objects, own, len(scores)), scores + own @ band
        shortfalls = problem.targets - problem.margins(scores, thresholds)
        return _Point(coefficients, scores, thresholds, shortfalls), found[:size]


def _descend(
    faces: _Faces, here: _Point, active: Ints, is_short: Bools, most_steps: int
) -> tuple[_Point, Ints, Floats] | None:
    """The optimum, its active rows and their multipliers. `is_short` is kept up to date in place."""
    bounds = faces.bounds
    for _ in range(most_steps):
        there, multipliers = faces.best(active, is_short, here.thresholds, 1e3)
        crosses = (there.shortfalls > 0) != is_short
        crosses[active] = False
        if len(crossing := crosses.nonzero()[0]):
            length, passed, stop = _line_search(here, there, crossing, bounds, is_short)
            here = _Point(*(old + length * (new - old) for old, new in zip(here, there, strict=True)))
            is_short[passed] = ~is_short[passed]
            is_short[stop], active = False, np.concatenate([active, stop])
            continue
        here, outside = there, np.abs(multipliers / bounds[active] - 0.5)
        if outside.max(initial=0.0) <= 0.5 + TOLERANCE:
            return here, active, multipliers
        worst = outside.argmax()
        is_short[active[worst]], active = multipliers[worst] > 0, active[active != active[worst]]
    return None


def _line_search(
    here: _Point, there: _Point, crossing: Ints, bounds: Floats, is_short: Bools
) -> tuple[float, Ints, Ints]:
    """How far to go, the rows whose margins are passed on the way, and the one on whose margin it stops, if any."""
    change, rates = there.coefficients - here.coefficients, here.shortfalls - there.shortfalls
    slope, curvature = here.scores @ change - (bounds * rates) @ is_short, (there.scores - here.scores) @ change
    rates = rates[crossing]
    lengths = here.shortfalls[crossing] / rates
    order = lengths.argsort()
    crossing, lengths, jumps = crossing[order], lengths[order], np.abs(bounds[crossing] * rates)[order]
    slopes = slope + jumps.cumsum()
    count = int((slopes + lengths * curvature).searchsorted(0.0))
    slope = slopes[count - 1] if count else slope
    if count < len(lengths) and (count == 0 or slope + lengths[count] * curvature < 0):
        return float(lengths[count]), crossing[:count], crossing[count : count + 1]
    return min(1.0, float(-slope / curvature)), crossing[:count], crossing[:0]


def _if_unique(
    point: Floats, shortfalls: Floats, active: Ints, values: Floats, bounds: Floats, tolerance: float
) -> Solution | None:
    distances, own = np.abs(shortfalls), bounds[active]
    if np.count_nonzero(distances < CLEAR) != len(active) or not distances[active].max(initial=0.0) <= tolerance:
        return None
    multipliers, depths = bounds * (shortfalls > 0), np.minimum(values, own - values) / own
    if ((depths > TOLERANCE) & (depths < CLEAR)).any():  # rounding could decide whether that row is in the support
        return None
    multipliers[active] = np.where(depths > TOLERANCE, values, own * (2 * values > own))
    return Solution(point, multipliers, True, tolerance)


def resume_linear(problem: HingeProblem, start: Start) -> Solution | None:
    """`start.point` is in this problem's coordinates."""
    point, d = start.point, problem.rows.n_features
    shortfalls = problem.shortfalls(point)
    active = start.active[np.abs(shortfalls[start.active]) < TOLERANCE]  # a row that was moved has left its margin
    for size in (NEAR_ROWS, 4 * NEAR_ROWS):
        is_short, distances = shortfalls > 0, np.abs(shortfalls)
        is_short[active], probe = False, np.sort(distances[:: 1 + len(distances) // 1_000])
        near = (distances <= CLEAR + probe[min(len(probe) - 1, size * len(probe) // len(distances))]).nonzero()[0]
        here, own = _Point(point[:d], point[:d], point[d:], shortfalls[near]), is_short[near]
        try:
            found = _descend(_LinearFaces(problem, near, is_short), here, near.searchsorted(active), own, LINEAR_STEPS)
        except np.linalg.LinAlgError:
            return None
        if found is None:
            return None
        is_short[near], point, active = (
            own,
            np.concatenate([found[0].coefficients, found[0].thresholds]),
            near[found[1]],
        )
        shortfalls = problem.shortfalls(point)
        misplaced = (shortfalls > 0) != is_short
        misplaced[active] = False
        if not misplaced.any():
            return _if_unique(point, shortfalls, active, found[2], problem.bounds, 1e-12)
    return None


def resume_kernel(problem: KernelProblem, start: Start, scorer: Scorer) -> Solution | None:
    """`start.point` holds only the thresholds."""
    faces = _KernelFaces(problem, scorer)
    try:
        here = faces.best(start.active, start.is_short, start.point, 0.0)[0]
        is_short = here.shortfalls > 0
        is_short[start.active] = False
        found = _descend(faces, here, start.active, is_short, 40 + len(problem.gram) // 20)
    except np.linalg.LinAlgError:
        return None
    if found is None:
        return None
    here, active, values = found
    tolerance = problem.gram.rounding(here.coefficients)
    return _if_unique(here.thresholds, here.shortfalls, active, values, problem.bounds, tolerance)
