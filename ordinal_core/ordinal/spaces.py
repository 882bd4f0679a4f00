"""Solve for the direction, among the features or in a kernel's space, behind one interface for the strategies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.kernels import Kernel
from ordinal_core.ordinal.pairs import Pairs, RankedObjects
from ordinal_core.ordinal.rule import KernelRule, Rule
from ordinal_core.polynomial import feature_map, has_few_monomials
from ordinal_core.solvers import interior_point, screening
from ordinal_core.solvers.coordinates import coordinates
from ordinal_core.solvers.gram import WORKING_PRECISION, CachedScores, Gram, Scorer
from ordinal_core.solvers.kernel_newton import KernelProblem
from ordinal_core.solvers.kernel_solve import finish_kernel, solve_kernel
from ordinal_core.solvers.problem import HingeProblem, Solution
from ordinal_core.solvers.solve import solve
from ordinal_core.solvers.warm_start import Start, resume_kernel, resume_linear

# A cold fit of this size ends with the same step as a warm one, so that both give the same result to the last bit.
REPEATABLE_PAIRS = range(30, 80)
ROUGH_FACTOR_ACCURACY = 1e-5
ROUGH_GAP = 1e-6
# With few objects and a small C, a much coarser estimate nearly always lets the finish succeed.
COARSE_FACTOR_ACCURACY = 4e-3
COARSE_GAPS = (2e-3, 1e-4)
LARGEST_COARSE_C = 10.0
LARGEST_KERNEL_SUM = 1e5  # a polynomial kernel with larger terms in its scores is solved on explicit features


@dataclass(frozen=True)
class Direction:
    """The result of one solve. `scores` are measured from `origin`.

    `uncertainty` adds to the duality gap: it is ½ ‖a − Σ gλx‖², or what a kernel's rounding could hide. `rule` makes
    the decision rule for given thresholds. A warm start needs `point`, which is in the caller's coordinates, and
    `cached_scores`.
    """

    solution: Solution
    scores: Floats
    origin: float
    squared_norm: float
    uncertainty: float
    tolerance: float
    rule: Callable[[Floats], Rule]
    point: Floats
    cached_scores: CachedScores | None = None


def _as_after_warm_start(problem: HingeProblem, solution: Solution) -> Solution:
    """Return the solution with the rounding that a warm start would give it, unless that would change more."""
    with np.errstate(all="ignore"):
        again = resume_linear(problem, solution.point)
        if again and (np.abs(again.multipliers - solution.multipliers) <= 1e-9 * problem.bounds).all():
            return again
    return solution


class LinearSpace:
    """Solves on the features themselves."""

    def __init__(self, features: Floats) -> None:
        self.coordinates = coordinates(np.array(features.T, order="C"))

    def solve(self, pairs: Pairs, solver: str, guess: Floats | None, start: Start | None) -> Direction:
        """Find the optimal direction, from the warm `start` if there is one and it succeeds."""
        space = self.coordinates
        problem = pairs.hinge_problem(self.coordinates.features)
        solution = self._solve_from_start(problem, start) if start else None
        if solution is None:
            solution = solve(problem, solver, guess)
            if solver == "auto" and pairs.count in REPEATABLE_PAIRS:
                solution = _as_after_warm_start(problem, solution)
        magnitudes = problem.rows.feature_magnitudes
        reduced = solution.direction(magnitudes)
        score_bound = float(np.abs(solution.point[: len(magnitudes)]) @ magnitudes)
        direction = space.direction(reduced) + 0.0
        origin = float(direction @ space.centre)
        mismatch = reduced - problem.rows.combine(solution.multipliers)[: len(reduced)]
        return Direction(
            solution,
            scores=reduced @ space.features,
            origin=origin,
            squared_norm=float(reduced @ reduced),
            uncertainty=0.5 * float(mismatch @ mismatch),
            tolerance=1e-9 * min(1.0, score_bound) + 5 * solution.tolerance,
            rule=lambda thresholds: Rule(direction, space.centre, thresholds),
            point=np.concatenate([direction, solution.point[len(reduced) :] + origin]),
        )

    def _solve_from_start(self, problem: HingeProblem, start: Start) -> Solution | None:
        """Convert a warm start to this space's coordinates and solve from it. Return None if that fails."""
        space = self.coordinates
        m = problem.rows.width - problem.rows.n_features
        direction = start.point[:-m]
        thresholds = start.point[-m:]
        if len(direction) != len(space.centre) or not len(space.features):
            return None
        reduced = direction if space.basis is None else direction @ space.basis
        with np.errstate(all="ignore"):
            point = np.concatenate([reduced, thresholds - direction @ space.centre])
            return resume_linear(problem, point)


def _finished_estimate(
    linear: HingeProblem, gaps: Sequence[float], problem: KernelProblem, scorer: Scorer
) -> Solution | None:
    """Estimate the optimum on a factor of the kernel to each gap in turn, until a finish on the kernel succeeds."""
    if screening.is_worthwhile(linear):
        return None
    for estimate in interior_point.estimates(linear, gaps):
        multipliers = np.where(estimate.at_bound, linear.bounds, estimate.multipliers) * ~estimate.at_zero
        if solution := finish_kernel(problem, multipliers, estimate.point[linear.rows.n_features :], scorer):
            return solution
    return None


class KernelSpace:
    """Solves with a kernel, by the fastest of three methods that works.

    A kernel of low rank, such as RBF in the plane, is solved as a linear problem on a rough factor and
    finished on the true kernel. Any other takes Newton steps on its Gram matrix. If a finish fails, as
    it may on degenerate data, the linear solver runs on a factor that is exact to working precision.
    """

    def __init__(self, features: Floats, kernel: Kernel) -> None:
        self.gram = Gram(features, kernel)

    def _quick_solution(self, pairs: Pairs, problem: KernelProblem, scorer: Scorer) -> Solution | None:
        """Try the first two methods, and return None if the one that applies fails."""
        scale = max(1.0, pairs.C * self.gram.diagonal.max())
        if self.gram.is_small and scale <= LARGEST_COARSE_C:
            coarse = self.gram.low_rank_factor(COARSE_FACTOR_ACCURACY / scale)
            if coarse is None:
                return solve_kernel(problem, scorer)
            if solution := _finished_estimate(pairs.hinge_problem(coarse), COARSE_GAPS, problem, scorer):
                return solution
        rough = self.gram.low_rank_factor(max(WORKING_PRECISION, ROUGH_FACTOR_ACCURACY / scale))
        if rough is None:
            return solve_kernel(problem, scorer)
        linear = pairs.hinge_problem(rough)
        if solution := _finished_estimate(linear, [ROUGH_GAP], problem, scorer):
            return solution
        exact = solve(linear)
        return finish_kernel(problem, exact.multipliers, exact.point[len(rough) :], scorer) if exact.exact else None

    def solve(self, pairs: Pairs, solver: str, guess: Floats | None, start: Start | None) -> Direction:
        """Find the optimal direction, from the warm `start` if there is one and it succeeds."""
        gram = self.gram
        problem = pairs.kernel_problem(self.gram)
        m = pairs.objects.n_thresholds
        scorer = Scorer(gram)
        solution = None
        with np.errstate(all="ignore"):
            if start and len(start.point) == m:
                solution = resume_kernel(problem, start, scorer)
            if solver == "auto" and not solution:
                scorer = Scorer(gram)
                solution = self._quick_solution(pairs, problem, scorer)
        if solution is None:
            solution = solve(pairs.hinge_problem(gram.exact_factor()), solver)
            scorer = Scorer(gram)
        # Whatever the method, the scores and the gap come from the multipliers and the true kernel.
        coefficients = problem.coefficients(solution.multipliers)
        scores = scorer(coefficients)
        noise = gram.rounding(coefficients)
        used = coefficients.nonzero()[0]
        if np.abs(scores).max() <= noise + 1e-14 * solution.multipliers.max() * gram.diagonal.max():
            scores = np.zeros(len(scores))
            used = used[:0]
        return Direction(
            solution,
            scores,
            origin=0.0,
            squared_norm=float(coefficients @ scores),
            uncertainty=float(np.abs(coefficients) @ gram.score_errors(coefficients)),
            tolerance=1e-9 * min(1.0, float(np.ptp(scores))) + 5 * max(noise, solution.tolerance),
            rule=lambda thresholds: KernelRule(coefficients[used], gram.points[used], thresholds, gram.kernel),
            point=solution.point[-m:],
            cached_scores=scorer.reusable_scores(),
        )


class PolynomialSpace:
    """Solves a polynomial kernel as a linear problem on its explicit features."""

    def __init__(self, features: Floats, kernel: Kernel) -> None:
        self.gram = Gram(features, kernel)
        self.map = feature_map(kernel, features)
        self.features = self.map.factor @ self.map.terms.monomials(features)
        self.linear = LinearSpace(self.features.T)

    def solve(self, pairs: Pairs, solver: str, guess: Floats | None, start: Start | None) -> Direction:
        """Find the optimal direction, and check that it gives accurate scores. A warm start is not used."""
        found = self.linear.solve(pairs, solver, guess, None)
        gram = self.gram
        direction = found.rule(np.zeros(0)).direction
        coefficients = pairs.kernel_problem(gram).coefficients(found.solution.multipliers)
        polynomial = self.map.polynomial(direction)
        used = (coefficients * direction.any()).nonzero()[0]
        origin = found.origin + polynomial.constant
        errors = np.abs(polynomial.values(gram.points) - (found.scores + origin)) + polynomial.rounding(gram.points)
        is_accurate = bool((errors < 1e-7 * (1 + np.abs(found.scores))).all())
        rule = partial(KernelRule, coefficients[used], gram.points[used], kernel=gram.kernel, polynomial=polynomial)
        return replace(
            found,
            solution=replace(found.solution, exact=found.solution.exact and is_accurate),
            origin=origin,
            uncertainty=self._mismatch(direction, coefficients) + float(np.abs(coefficients) @ errors),
            rule=rule,
        )

    def _mismatch(self, direction: Floats, coefficients: Floats) -> float:
        """Compute the part of the duality gap that is due to a ≠ Σ gλx.

        A huge feature's weight is practically unregularised, so it counts like a threshold's imbalance.

        That needs features that are clearly independent, which one far object can undo.
        """
        mismatch = np.abs(direction - self.features @ coefficients)
        sizes = np.abs(self.features)
        usual = np.median(sizes, axis=1) + 1e-300
        if self.map.has_far_point:
            return 0.5 * float(mismatch @ mismatch)
        return float(mismatch @ np.minimum(0.5 * mismatch, 1 / usual + np.abs(direction)))


Space = LinearSpace | KernelSpace | PolynomialSpace


def space_of(features: Floats, kernel: Kernel | None, objects: RankedObjects, C: float) -> Space:
    """Choose the space in which these objects are solved most accurately."""
    if kernel is None:
        return LinearSpace(features)
    if has_few_monomials(kernel, features.shape[1]):
        bounds = C * (1.0 if objects.weights is None else objects.weights)
        if np.linalg.norm(np.maximum(1.0, bounds) * kernel.diagonal(features)) > LARGEST_KERNEL_SUM:
            return PolynomialSpace(features, kernel)
    return KernelSpace(features, kernel)
