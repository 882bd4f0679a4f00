"""From the optimum of a similar problem to this one's, by a primal active-set method.

Each step goes toward the best point that keeps the active rows on their margins, as far as the objective falls. It may
pass many margins, and stops on at most one. The method gives up unless it ends where the multipliers are unique, so an
answer of its own is always the one that a cold start finds.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers.gram import Scorer, Scores
from ordinal_core.solvers.kernel_newton import KernelProblem
from ordinal_core.solvers.lapack import dgesv
from ordinal_core.solvers.problem import HingeProblem, Solution

CLEAR, TOLERANCE, SINGULAR = 1e-7, 1e-11, 1e11
STRIDE, ROUNDS, STEPS = 100.0, 4, 60


@dataclass(frozen=True)
class Start:
    """Which rows were on their margins, with what `shares` of their bounds, and which were short of them.

    With a kernel, `point` holds just the thresholds, and `scores` spares their largest sum.
    """

    active: Ints
    shares: Floats
    is_short: Bools
    point: Floats
    scores: Scores | None

    @classmethod
    def of(cls, multipliers: Floats, bounds: Floats, point: Floats, scores: Scores | None) -> "Start":
        is_short = multipliers == bounds
        active = ((multipliers > 0) != is_short).nonzero()[0]
        return cls(active, multipliers[active] / bounds[active], is_short, point, scores)


class _Best(NamedTuple):
    """The best point of a face. A threshold that no active row holds has no best place unless it is balanced.

    It moves `STRIDE` downhill, and the objective falls by `fall` on that account.
    """

    state: Floats
    multipliers: Floats
    fall: float


class _Faces:
    """Only some rows, those near their margins. The others stay on their sides, where they pull with constant force.

    A state is one vector: the rows' shortfalls, the thresholds, and then what describes the direction.
    """

    def __init__(self, bounds: Floats, links: Floats) -> None:
        self.bounds, self.links, self.dust = bounds, links, 1e-9 * bounds.min()
        self.rows, self.thresholds = slice(0, len(links)), slice(len(links), sum(links.shape))
        self.system = np.ones((1, 1))

    def best(self, active: Ints, is_short: Bools, state: Floats, stride: float = STRIDE) -> _Best:
        raise NotImplementedError

    def curvature(self, change: Floats) -> float:
        """The squared length of the direction's change."""
        raise NotImplementedError

    def _solved(
        self, system: Floats, right: Floats, imbalance: Floats, state: Floats, stride: float
    ) -> tuple[Floats, float]:
        """The thresholds are the first unknowns. Their equations, which balance the multipliers, are completed here."""
        m, fall = len(imbalance), 0.0
        for i, is_held in enumerate(np.logical_or.reduce(system[:m], 1).tolist()):
            if not is_held:
                move = np.copysign(stride, imbalance[i]) if abs(imbalance[i]) > self.dust else 0.0
                system[i, i], right[i], fall = 1.0, state[len(self.bounds) + i] + move, fall + move * imbalance[i]
        *_, solution, failed = dgesv(system, right)
        if failed:
            raise np.linalg.LinAlgError
        self.system = system
        return solution, fall

    def is_independent(self) -> bool:
        """Of the last face's rows. A right side of no pattern shows a dependence that rounding has hidden."""
        solution = dgesv(self.system, np.sin(np.arange(len(self.system)) ** 2 + 1.0))[-2]
        return bool(np.abs(solution).max() < SINGULAR)


class _LinearFaces(_Faces):
    """The direction is a itself."""

    def __init__(self, problem: HingeProblem, near: Ints, is_short: Bools) -> None:
        far, d, block = problem.bounds * is_short, problem.rows.n_features, problem.rows.block(near)
        super().__init__(problem.bounds[near], block[:, d:])
        far[near], order = 0.0, [*range(d, block.shape[1]), *range(d)]
        self.pull, self.block = problem.rows.combine(far)[order], np.ascontiguousarray(block[:, order])
        self.weighted, self.targets = self.block.T * self.bounds, problem.targets[near]
        self.blank = np.diag(np.arange(2 * len(order) + 1) >= len(order) - d).astype(float)
        self.blank[len(order) :] = 0.0

    def best(self, active: Ints, is_short: Bools, state: Floats, stride: float = STRIDE) -> _Best:
        rows, width, pull = self.block.take(active, 0), len(self.pull), self.pull + self.weighted.dot(is_short)
        if len(rows) > width:
            raise np.linalg.LinAlgError
        system = self.blank[: width + len(rows), : width + len(rows)].copy()
        system[width:, :width], system[:width, width:] = rows, -rows.T
        right = np.concatenate([pull, self.targets[active]])
        found, fall = self._solved(system, right, pull[: self.links.shape[1]], state, stride)
        return _Best(np.concatenate([self.targets - self.block.dot(found[:width]), found[:width]]), found[width:], fall)

    def curvature(self, change: Floats) -> float:
        own = change[self.thresholds.stop :]
        return float(own.dot(own))


class _KernelFaces(_Faces):
    """The direction is given by the change of the rows' multipliers, and by what that adds to their margins."""

    def __init__(self, problem: KernelProblem, near: Ints, multipliers: Floats, scores: Floats) -> None:
        super().__init__(problem.bounds[near], problem.links(near))
        objects, signs = problem.objects[near], problem.signs[near]
        self.gram, self.first = problem.signed_gram(near), multipliers[near]
        self.targets, self.imbalance = problem.targets[near] - signs * scores[objects], problem.imbalance(multipliers)
        self.change, self.margins = np.zeros((2, len(near)))

    def state_at(self, thresholds: Floats) -> Floats:
        return np.concatenate([self.targets - self.links.dot(thresholds), thresholds, np.zeros(2 * len(self.first))])

    def best(self, active: Ints, is_short: Bools, state: Floats, stride: float = STRIDE) -> _Best:
        change, links, band = self.bounds * is_short - self.first, self.links.take(active, 0), self.gram.take(active, 0)
        moved, m = (change != self.change).nonzero()[0], links.shape[1]
        self.margins, self.change = self.margins + (change - self.change)[moved].dot(self.gram.take(moved, 0)), change
        system, imbalance = np.zeros((m + len(active),) * 2), self.imbalance + change.dot(self.links)
        system[m:, m:], system[m:, :m], system[:m, m:] = band.take(active, 1), links, -links.T
        right = np.concatenate([imbalance, (self.targets - self.margins)[active]])
        found, fall = self._solved(system, right, imbalance, state, stride)
        change, margins = change.copy(), self.margins + found[m:].dot(band)
        change[active] += found[m:]
        shortfalls = self.targets - margins - self.links.dot(found[:m])
        return _Best(np.concatenate([shortfalls, found[:m], change, margins]), found[m:], fall)

    def curvature(self, change: Floats) -> float:
        multipliers, margins = change[self.thresholds.stop :].reshape(2, -1)
        return float(multipliers.dot(margins))


def _descend(faces: _Faces, state: Floats, active: Ints, is_short: Bools, most_steps: int) -> tuple[_Best, Ints]:
    """The optimum and its active rows. `is_short` is kept up to date in place."""
    for _ in range(most_steps):
        best = faces.best(active, is_short, state)
        crosses = (best.state[faces.rows] > 0) != is_short
        crosses[active] = False
        if len(crossing := crosses.nonzero()[0]):
            change = best.state - state
            length, passed, stop = _line_search(faces, state, change, crossing, best.fall)
            state = state + length * change
            is_short[passed] = ~is_short[passed]
            is_short[stop], active = False, np.concatenate([active, stop])
            continue
        state, outside = best.state, np.abs(best.multipliers / faces.bounds[active] - 0.5)
        if not len(active) or outside[worst := outside.argmax()] <= 0.5 + TOLERANCE:
            if best.fall:
                break
            return best, active
        is_short[active[worst]], active = best.multipliers[worst] > 0, active[active != active[worst]]
    raise np.linalg.LinAlgError


def _line_search(faces: _Faces, state: Floats, change: Floats, crossing: Ints, fall: float) -> tuple[float, Ints, Ints]:
    """How far to go, the rows whose margins are passed on the way, and the one on whose margin it stops, if any."""
    curvature, rates = faces.curvature(change), change[crossing]
    lengths, slope = -state[crossing] / rates, -curvature - fall
    order = lengths.argsort()
    crossing, jumps = crossing[order], np.abs(faces.bounds[crossing] * rates)[order].tolist()
    for count, length in enumerate(lengths[order].tolist()):
        if count and slope + length * curvature >= 0:
            break
        slope += jumps[count]
        if slope + length * curvature >= 0:
            return length, crossing[:count], crossing[count : count + 1]
    else:
        count = len(crossing)
    return -slope / curvature if curvature > -slope else 1.0, crossing[:count], crossing[:0]


def _nearest(shortfalls: Floats, active: Ints, size: int) -> tuple[Ints, Bools]:
    """The rows nearest their margins, and for all rows whether they fall short."""
    distances, is_short = np.abs(shortfalls), shortfalls > 0
    distances[active], is_short[active] = 0.0, False
    probe = distances[:: 1 + len(distances) // 2_000]
    place = min(len(probe) - 1, size * len(probe) // len(distances))
    near = (distances <= CLEAR + np.partition(probe, place)[place]).nonzero()[0]
    if len(near) > 4 * size:  # whole ranks lie on their margins
        raise np.linalg.LinAlgError
    return near, is_short


def _is_settled(shortfalls: Floats, is_short: Bools, active: Ints) -> bool:
    misplaced = (shortfalls > 0) != is_short
    misplaced[active] = False
    return not misplaced.any()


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


def resume_linear(problem: HingeProblem, point: Floats) -> Solution | None:
    d, shortfalls = problem.rows.n_features, problem.shortfalls(point)
    active = (np.abs(shortfalls) < TOLERANCE).nonzero()[0]  # a row that was moved has left its margin
    with suppress(np.linalg.LinAlgError):
        for turn in range(ROUNDS):
            near, is_short = _nearest(shortfalls, active, (200 + len(shortfalls) // 50) << turn)
            faces, own = _LinearFaces(problem, near, is_short), is_short[near]
            state = np.concatenate([shortfalls[near], point[d:], point[:d]])
            best, active = _descend(faces, state, near.searchsorted(active), own, STEPS)
            is_short[near], active = own, near[active]
            point = np.concatenate([best.state[faces.thresholds.stop :], best.state[faces.thresholds]])
            if _is_settled(shortfalls := problem.shortfalls(point), is_short, active):
                found = _if_unique(point, shortfalls, active, best.multipliers, problem.bounds, 1e-12)
                return found if faces.is_independent() else None
    return None


def resume_kernel(problem: KernelProblem, start: Start, scorer: Scorer) -> Solution | None:
    active, thresholds, multipliers = start.active, start.point, problem.bounds * start.is_short
    multipliers[active] = problem.bounds[active] * start.shares
    coefficients = problem.coefficients(multipliers)
    if start.scores:
        scorer.take_over(start.scores, coefficients)
    scores = scorer(coefficients)
    with suppress(np.linalg.LinAlgError):
        if len(active):
            faces = _KernelFaces(problem, active, multipliers, scores)
            best = faces.best(np.arange(len(active)), start.is_short[active], faces.state_at(thresholds), 0.0)
            multipliers[active], thresholds = best.multipliers, best.state[faces.thresholds]
            scores = scorer(problem.coefficients(multipliers))
        shortfalls = problem.targets - problem.margins(scores, thresholds)
        for turn in range(ROUNDS):
            near, is_short = _nearest(
                shortfalls, active, min(2_000, (120 + 2 * len(active) + len(scores) // 20) << turn)
            )
            is_stale = multipliers != problem.bounds * is_short  # it has changed sides, however far it now is
            is_stale[near] = True
            near = is_stale.nonzero()[0]
            if len(near) > 3_000:
                break
            faces, own = _KernelFaces(problem, near, multipliers, scores), is_short[near]
            state = faces.state_at(thresholds)
            best, active = _descend(faces, state, near.searchsorted(active), own, STEPS + len(scores) // 20)
            is_short[near], active, thresholds = own, near[active], best.state[faces.thresholds]
            multipliers = problem.bounds * is_short
            multipliers[active] = best.multipliers
            coefficients = problem.coefficients(multipliers)
            shortfalls = problem.targets - problem.margins(scores := scorer(coefficients), thresholds)
            if _is_settled(shortfalls, is_short, active):
                tolerance = problem.gram.rounding(coefficients)
                found = _if_unique(thresholds, shortfalls, active, best.multipliers, problem.bounds, tolerance)
                return found if faces.is_independent() else None
    return None
