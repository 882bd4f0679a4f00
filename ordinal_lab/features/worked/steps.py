"""The paper's steps, in its own order, with one fit's numbers filled in."""

import math
import operator
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_core.ordinal.rule import KernelRule
from ordinal_core.polynomial import LARGEST_CONSTANT
from ordinal_lab.features.worked.arithmetic import Calculation, Product, calculated, formula, sum_of
from ordinal_lab.features.worked.formulas import Block, Line, Lines, Numbers, Step, Table, Term, added, equation, line
from ordinal_lab.models.forces import weights_of
from ordinal_lab.models.trained import Trained, object_name

MAX_OBJECTS = 14
MAX_SUPPORT = 24
# With more objects than this, only the first one's inner products are written out.
MAX_MULTIPLIED = 6
MAX_BOUNDS = 3
# The most extra digits in the tables of objects and multipliers.
MAX_GIVEN_EXTRA = 7
IGNORED = "ignored"


_NOTATION = (
    r"Textbooks write our weights $a$ as $w$, a threshold $h$ as $-b$, a slack $\delta$ as $\xi$, and a multiplier "
    r"$\lambda$ as $\alpha$. They minimise half of our objective, so their $C$ is half of ours."
)


def is_small(trained: Trained) -> bool:
    """Return whether the scene is small enough to write out every object."""
    return len(trained.data) <= MAX_OBJECTS


def can_be_worked(trained: Trained) -> bool:
    """Return whether the scene, or at least its support objects, can be written out."""
    return is_small(trained) or len(trained.fit.support) <= MAX_SUPPORT


def written_objects(trained: Trained) -> list[int]:
    """Return the objects whose terms are written: all in a small scene, and otherwise the support objects."""
    return list(range(len(trained.data))) if is_small(trained) else trained.fit.support.tolist()


def numbers_for(trained: Trained) -> Numbers:
    """Return a writer of numbers for this scene. Large coordinates cancel in sums, so they get more digits."""
    largest = np.abs(trained.scaling.apply(trained.data.features)).max()
    return Numbers(5 + int(np.log10(max(1.0, largest))))


def of_object(symbol: str, j: int, threshold: int | None = None) -> Term:
    """Return an object's symbol, with the object as subscript and any threshold as superscript."""
    return Term(f"{symbol}_{{{j}}}" + ("" if threshold is None else f"^{{({threshold + 1})}}"), (j,))


def h(threshold: int) -> str:
    """Return a threshold's symbol in LaTeX."""
    return f"h_{{{threshold + 1}}}"


class Solution:
    """Writes the steps of a solution, one method for each. `x`, `g` and `c` are defined in the steps' text."""

    def __init__(self, trained: Trained) -> None:
        data = trained.data
        self.trained = trained
        self.fit = trained.fit
        self.objects = written_objects(trained)
        self.thresholds = range(len(trained.thresholds))
        self.is_full = self.fit.pairs == "ffm"
        features = trained.scaling.apply(data.features)
        self.x = features if features[:, 1].any() else features[:, :1]
        self.g = sides(trained.ranks, len(self.thresholds))
        self.has_constraint = counted_pairs(trained.ranks, len(self.thresholds), self.fit.pairs)
        self.c = (self.g * self.fit.multipliers).sum(axis=1)
        self.pushing = [j for j in self.objects if abs(self.c[j]) > 1e-11 * self.fit.multipliers.max()]
        self.is_weighted = data.weights is not None
        self.bounds = weights_of(trained) * trained.C / 2
        self.number = numbers_for(trained)

    @cached_property
    def products(self) -> Floats:
        """The inner products, or the kernel's values, among the written objects."""
        features = self.x[self.objects]
        rule = self.trained.rule
        if not isinstance(rule, KernelRule):
            return features @ features.T
        return np.column_stack([rule.kernel.expansion(features, row[None], np.ones(1)) for row in features])

    @cached_property
    def given_number(self) -> Numbers:
        """The writer for the objects and multipliers. It has extra digits, since large terms cancel in the scores."""
        largest = self.fit.multipliers.max() * np.abs(self.products).max(initial=0)
        return self.number.finer(min(MAX_GIVEN_EXTRA, int(np.log10(max(1.0, largest)))))

    def product(self, j: int, k: int) -> float:
        return float(self.products[self.objects.index(j), self.objects.index(k)])

    def constrained_at(self, threshold: int) -> list[int]:
        """Return the written objects that have a constraint at this threshold."""
        return [j for j in self.objects if self.has_constraint[j, threshold]]

    def value(self, number: float, *objects: int) -> Term:
        return Term(self.number(number), objects)

    def signed(self, j: int, threshold: int) -> Term:
        """Return the symbol for gλ: the multiplier, with a minus sign if g is negative."""
        sign = "-" if self.g[j, threshold] < 0 else ""
        return Term(sign + of_object(r"\lambda", j, threshold).tex, (j,))

    def by_pair(self, values: Floats, symbol: str) -> Table:
        """Return a table of values, with a row for each object and a column for each threshold."""
        head = [Term("j"), *(Term(f"{symbol}_j^{{({i + 1})}}") for i in self.thresholds)]
        rows = [
            line(
                Term(str(j), (j,)),
                *(
                    Term(self.given_number(values[j, i]), (j,))
                    if self.has_constraint[j, i]
                    else Term("", (j,), IGNORED)
                    for i in self.thresholds
                ),
            )
            for j in self.objects
        ]
        return Table([head, *rows])

    def objects_step(self) -> Step:
        trained = self.trained
        data = trained.data
        head = [Term("j"), Term("x_j"), Term("y_j")]
        if self.is_weighted:
            head.append(Term("w_j"))
        head.append(Term(words=data.label))
        if data.lines is not None:
            head.append(Term(words="in the file"))
        rows = []
        for j in self.objects:
            cells = [Term(str(j), (j,)), Term(self._vector(self.x[j]), (j,)), Term(str(trained.ranks[j]), (j,))]
            if self.is_weighted:
                cells.append(self.value(weights_of(trained)[j], j))
            cells.append(Term("", (j,), data.rank_names[data.ranks[j]]))
            if data.lines is not None:
                cells.append(Term("", (j,), object_name(data, j)))
            rows.append(line(cells))
        m = len(self.thresholds)
        C = line(self.number(trained.C))[0].tex
        text = f"There are {len(data):,} objects $x_j$, with ranks $y_j$ from 0 to $m = {m}$. "
        if m == 1:
            text += f"The model is a plain SVM, with $C = {C}$."
        else:
            text += f"The strategy is {trained.name}, and $C = {C}$."
        if not trained.scaling.is_identity:
            text += " The features are standardised."
        if self.is_weighted:
            text += " An object's weight $w_j$ multiplies its slacks."
        if not is_small(trained):
            text += (
                f" Only the {len(self.objects)} support objects are written out: all other multipliers are 0, so those "
                "terms drop out."
            )
        return Step("The objects", "", [text, Table([head, *rows]), _NOTATION])

    def _vector(self, values: Floats) -> str:
        texts = [self.given_number(value) for value in values]
        return texts[0] if len(texts) == 1 else "(" + r",\; ".join(texts) + ")"

    def constraints(self) -> Step:
        def constraint(j: int, i: int) -> Line:
            terms = [Term(f"{self.number(value)} a_{{{k + 1}}}", (j,)) for k, value in enumerate(self.x[j])]
            score = added(terms) if self.trained.is_linear else [of_object("f", j)]
            relation, target, sign = (r"\ge", "1", "-") if self.g[j, i] > 0 else (r"\le", "-1", "+")
            return line(score, "-", h(i), relation, target, sign, of_object(r"\delta", j, i))

        whom = "every object" if self.is_full else "only the objects of its own two ranks"
        listening = f"Under {self.trained.name} a threshold listens to {whom}. "
        task = f"Write down the constraints of {self.trained.name}."
        if len(self.thresholds) == 1:
            listening = ""
            task = "Write down the constraints."
        weight = "w" if self.is_weighted else ""
        blocks: list[Block] = [
            rf"Problem ({4 if self.is_full else 11}) minimises $J = a \cdot a + C \sum {weight} "
            r"\delta$, where each slack $\delta \ge 0$. "
            rf"{listening}An object's score $f_j = a \cdot x_j$ belongs at least 1 above "
            "the threshold ($g = 1$) or at least 1 below it ($g = -1$).",
            self.by_pair(self.g, "g"),
        ]
        for i in self.thresholds:
            blocks += [f"At ${h(i)}$:", Lines([constraint(j, i) for j in self.constrained_at(i)], are_short=True)]
        return Step("The constraints", task, blocks)

    def _kernel_value(self, j: int, k: int) -> Calculation:
        rule = self.trained.rule
        pairs = list(zip(self.x[j], self.x[k], strict=True))
        inner = sum_of(Product(pair, (j, k)) for pair in pairs)
        if not isinstance(rule, KernelRule):
            return inner
        kernel = rule.kernel

        def rbf(gamma: Fraction, *coordinates: Fraction) -> float:
            differences = [one - other for one, other in zip(coordinates[::2], coordinates[1::2], strict=True)]
            return math.exp(-gamma * sum(each**2 for each in differences))

        def polynomial(gamma: Fraction, *coordinates: Fraction) -> Fraction | float:
            return (gamma * inner.compute(*coordinates) + 1) ** kernel.degree

        if kernel.name == "rbf":
            squares = " + ".join(["(# - @)^2"] * len(pairs))
            return formula(rf"\exp(-# \cdot ({squares}))", rbf, kernel.gamma, *inner.operands, objects=(j, k))
        products = " + ".join([r"@ \cdot @"] * len(pairs))
        template = rf"(# \cdot ({products}) + 1)^{{{kernel.degree}}}"
        return formula(template, polynomial, kernel.gamma, *inner.operands, objects=(j, k))

    def inner_products(self) -> Step:
        def written(j: int, k: int) -> Line:
            name = Term(f"K_{{{j},{k}}}", (j, k))
            return calculated(self.number, name, self._kernel_value(j, k), self.product(j, k), j, k)

        pairs = list(combinations_with_replacement(self.objects, 2))
        if len(self.objects) > MAX_MULTIPLIED:
            pairs = pairs[: len(self.objects)]
        head = [Term("K"), *(Term(str(j), (j,)) for j in self.objects)]
        rows = [
            line(Term(str(j), (j,)), *(self.value(self.product(j, k), j, k) for k in self.objects))
            for j in self.objects
        ]
        rule = self.trained.rule
        kernel = r"x_j \cdot x_k"
        if isinstance(rule, KernelRule):
            kernel = (
                r"\exp(-\gamma \|x_j - x_k\|^2)"
                if rule.kernel.name == "rbf"
                else rf"(\gamma\, {kernel} + 1)^{{{rule.kernel.degree}}}"
            )
            kernel += rf"$ with $\gamma = {line(self.number(rule.kernel.gamma))[0].tex}"
        text = f"The dual sees the objects only through $K_{{j,k}} = {kernel}$."
        blocks: list[Block] = [text, Lines([written(*pair) for pair in pairs], self.trained.is_linear)]
        return Step("The inner products", f"Work out every $K_{{j,k}} = {kernel}$.", [*blocks, Table([head, *rows])])

    def dual(self) -> Step:
        def quadratic(j: int, k: int) -> Term:
            symbols = f"c_{{{j}}}^2" if j == k else f"c_{{{j}}} c_{{{k}}}"
            return Term(rf"{self.number(self.product(j, k) * (1 if j == k else 2))}\, {symbols}", (j, k))

        thresholds_of = {j: [i for i in self.thresholds if self.has_constraint[j, i]] for j in self.objects}
        linear = added(of_object(r"\lambda", j, i) for j in self.objects for i in thresholds_of[j])
        pairs = [pair for pair in combinations_with_replacement(self.objects, 2) if self.product(*pair)]
        objective = line("W", "=", linear, "-", r"\frac{1}{2}", "(", added(quadratic(*pair) for pair in pairs), ")")
        bound = r"w_j C/2" if self.is_weighted else f"C/2 = {line(self.number(self.trained.C / 2))[0].tex}"
        blocks: list[Block] = [
            (
                r"Each constraint gets a multiplier $\lambda$. Gather an object's own into $c_j = \sum_i g_j^{(i)} "
                r"\lambda_j^{(i)}$:"
            ),
            Lines(
                [equation(of_object("c", j), added(self.signed(j, i) for i in thresholds_of[j])) for j in self.objects],
                True,
            ),
            (
                rf"The dual ({8 if self.is_full else 14}) maximises $W = \sum \lambda - \frac{{1}}{{2}} \sum_j \sum_k "
                rf"K_{{j,k}} c_j c_k$:"
            ),
            Lines([objective]),
            rf"Each multiplier obeys $0 \le \lambda \le {bound}$, and at each threshold $\sum g \lambda = 0$:",
            Lines([equation(added(self.signed(j, i) for j in self.constrained_at(i)), "0") for i in self.thresholds]),
        ]
        return Step("The dual", "Write out the dual: its objective $W$, its bounds and its equalities.", blocks)

    def multipliers(self) -> Step:
        signed = self.g * self.fit.multipliers
        balances = [
            calculated(
                self.number,
                rf"\sum g \lambda^{{({i + 1})}}",
                sum_of(Product([signed[j, i]], (j,)) for j in self.objects if signed[j, i]),
                0.0,
            )
            for i in self.thresholds
        ]
        sums = [
            self._of_object("c", j, sum_of(Product([each], (j,)) for each in signed[j] if each), self.c[j])
            for j in self.objects
        ]
        blocks: list[Block] = [
            (
                r"A solver finds the maximum. A pair with $\lambda = 0$ does not push. One between the bounds is free, "
                r"and lies on its margin. A shifted one is at the upper bound."
            ),
            self.by_pair(self.fit.multipliers, r"\lambda"),
            "The pushes from above and from below balance at each threshold:",
            Lines(balances),
            "For each object:",
            Lines(sums, are_short=True),
        ]
        return Step(
            "The multipliers",
            r"Check that the multipliers below satisfy $\sum g \lambda = 0$ at each threshold.",
            blocks,
            given=(1,),
        )

    def direction(self) -> Step:
        trained = self.trained
        source = 5 if self.is_full else 12
        if not trained.is_linear:
            return self._kernel_scores(source)
        a = trained.rule.direction[: self.x.shape[1]]
        parts = []
        for k, part in enumerate(a):
            terms = [Product([self.c[j], self.x[j, k]], (j,)) for j in self.pushing]
            parts.append(calculated(self.number, f"a_{{{k + 1}}}", sum_of(terms), part))
        scores = [
            self._score(j, [Product(pair, (j,)) for pair in zip(a, self.x[j], strict=True)]) for j in self.objects
        ]
        blocks: list[Block] = [
            rf"By ({source}), $a = \sum g \lambda x = \sum_j c_j x_j$:",
            Lines(parts),
            r"Each object's score is $f_j = a \cdot x_j$:",
            Lines(scores, are_short=True),
        ]
        return Step("The direction", "Work out the direction $a$, and each object's score.", blocks)

    def _kernel_scores(self, source: int) -> Step:
        text = (
            rf"With a kernel, $a = \sum_j c_j x_j$ of ({source}) is never formed. Formula "
            rf"({7 if self.is_full else 13}) gives each score as $f_k = \sum_j c_j K_{{j,k}}$:"
        )
        shared = self.c[self.objects] @ self.products[0] - self.trained.scores[self.objects[0]]
        taken_off = []
        if abs(shared) > LARGEST_CONSTANT / 2:
            text = f"{text[:-1]}. These sums share a huge part, which is taken off every score and threshold:"
            taken_off = [Product([-shared])]
        scores = [
            self._score(k, [*(Product([self.c[j], self.product(j, k)], (j, k)) for j in self.pushing), *taken_off])
            for k in self.objects
        ]
        return Step("The scores", "Work out each object's score.", [text, Lines(scores)])

    def _of_object(self, symbol: str, j: int, calculation: Calculation, result: float) -> Line:
        return calculated(self.number, of_object(symbol, j), calculation, result, j)

    def _score(self, j: int, terms: list[Product]) -> Line:
        return self._of_object("f", j, sum_of(terms), self.trained.scores[j])

    def thresholds_step(self) -> Step:
        theorem = 1 if self.is_full else 2
        blocks = [block for i in self.thresholds for block in self._threshold(i)]
        return Step(f"The thresholds, by Theorem {theorem}", f"Find each threshold by Theorem {theorem}.", blocks)

    def _threshold(self, i: int) -> list[Block]:
        number = self.number
        scores = self.trained.scores
        values = self.fit.multipliers[:, i]
        side = self.g[:, i]
        is_at_bound = self.has_constraint[:, i] & np.isclose(values, self.bounds, rtol=1e-9, atol=0)
        result = self.trained.thresholds[i]
        free = np.flatnonzero((values > 0) & ~is_at_bound).tolist()
        if free:
            terms = [Product([values[j], scores[j]], (j,)) for j in free]
            terms += [Product([values[j] * side[j]], (j,)) for j in np.flatnonzero(is_at_bound).tolist()]
            free_sum = sum_of(Product([values[j]], (j,)) for j in free)
            denominator = values[free].sum()
            numerator = float(values[free] @ scores[free] + values[is_at_bound] @ side[is_at_bound])
            flaw = r" (As printed, (9) lacks the weight $\lambda$ in its first sum.)" if self.is_full else ""
            return [
                (
                    rf"${h(i)}$ has a free multiplier, so formula ({9 if self.is_full else 15}) fixes it. With $F$ the "
                    rf"free pairs and $B$ those at the upper bound, ${h(i)} = (\sum_F \lambda f + \sum_B \lambda g) / "
                    rf"\sum_F \lambda$.{flaw}"
                ),
                Lines(
                    [
                        calculated(number, r"\sum_F \lambda f + \sum_B \lambda g", sum_of(terms), numerator),
                        calculated(number, r"\sum_F \lambda", free_sum, denominator),
                        calculated(
                            number, h(i), formula(r"\frac{#}{#}", operator.truediv, numerator, denominator), result
                        ),
                    ]
                ),
            ]
        is_lower_bound = is_at_bound == (side > 0)
        lines = []
        ends = []
        for name, sign, is_bound in (
            (r"h_{\mathrm{low}}", -1, is_lower_bound),
            (r"h_{\mathrm{high}}", 1, ~is_lower_bound),
        ):
            bounding = np.flatnonzero(is_bound & self.has_constraint[:, i]).tolist()
            bounding.sort(key=lambda j: sign * (scores[j] - side[j]))
            if not is_small(self.trained):
                bounding = bounding[:MAX_BOUNDS]
            tightest = bounding[0]
            ends.append(scores[tightest] - side[tightest])
            calculation = self._tightest_bound(bounding, i, is_lower=sign < 0)
            lines.append(calculated(number, name, calculation, ends[-1], tightest))
        middle = formula("(# + @) / 2", lambda low, high: (low + high) / 2, *ends)
        nearest = "" if is_small(self.trained) else f" Only the {MAX_BOUNDS} tightest bounds of each kind are written."
        return [
            (
                rf"${h(i)}$ has no free multiplier. Each pair bounds it by $f - g$: from below if it is shifted with "
                r"$g = 1$ or has $\lambda = 0$ with $g = -1$, and otherwise from above. Formula "
                rf"({10 if self.is_full else 16}c) takes the middle.{nearest}"
            ),
            Lines([*lines, calculated(number, h(i), middle, result)]),
        ]

    def _tightest_bound(self, objects: list[int], threshold: int, is_lower: bool) -> Calculation:
        """Return the calculation of the largest or the smallest f − g of these objects."""
        scores = self.trained.scores[objects].tolist()
        side = self.g[objects, threshold].tolist()

        def write(number: Numbers) -> Line:
            terms = [Term(r"\max(" if is_lower else r"\min(")]
            for j, score, g in zip(objects, scores, side, strict=True):
                comma = "" if j == objects[-1] else r",\;"
                terms.append(Term(f"{number(score)} {'-' if g > 0 else '+'} 1{comma}", (j,)))
            return [*terms, Term(")")]

        def compute(*printed: Fraction) -> Fraction:
            bounds = [score - int(g) for score, g in zip(printed, side, strict=True)]
            return max(bounds) if is_lower else min(bounds)

        return Calculation(scores, write, compute)

    def _slack(self, j: int, i: int) -> Line:
        g = int(self.g[j, i])
        template = "1 - (# - @)" if g > 0 else "1 + (# - @)"
        operands = self.trained.scores[j], self.trained.thresholds[i]
        slack = formula(template, lambda score, threshold: 1 - g * (score - threshold), *operands, objects=(j,))
        return calculated(self.number, of_object(r"\delta", j, i), slack, self.fit.slacks[j, i], j)

    def _primal_objective(self, shifted: list[tuple[int, int]]) -> Calculation:
        fit = self.fit
        C = self.trained.C
        weights = weights_of(self.trained)
        total_slack = sum_of(
            Product([weights[j], fit.slacks[j, i]] if self.is_weighted else [fit.slacks[j, i]], (j,))
            for j, i in shifted
        )

        def write(number: Numbers) -> Line:
            start = [Term(number(fit.squared_norm)), Term("+"), Term(rf"{number(C)} \cdot (")]
            return [*start, *total_slack.write(number), Term(")")]

        def compute(squared_norm: Fraction, price: Fraction, *slacks: Fraction) -> Fraction | float:
            return squared_norm + price * total_slack.compute(*slacks)

        return Calculation([fit.squared_norm, C, *total_slack.operands], write, compute)

    def objectives(self) -> Step:
        trained = self.trained
        fit = self.fit
        number = self.number
        shifted = [(j, i) for j in self.objects for i in self.thresholds if fit.slacks[j, i] > 0]
        slacks = [self._slack(j, i) for j, i in shifted]
        squares = [Product([self.c[j], trained.scores[j]], (j,)) for j in self.pushing]
        if trained.is_linear:
            squares = [Product([part, part]) for part in trained.rule.direction[: self.x.shape[1]]]
        pushes = [Product([each], (j,)) for j in self.objects for each in fit.multipliers[j] if each]
        dual = float(fit.multipliers.sum()) - fit.squared_norm / 2
        totals = [
            calculated(number, r"a \cdot a", sum_of(squares), fit.squared_norm),
            calculated(number, "J", self._primal_objective(shifted), fit.objective),
            calculated(number, "W", sum_of([*pushes, Product([-0.5, fit.squared_norm])]), dual),
            calculated(number, "J / 2", formula("@ / 2", lambda value: value / 2, fit.objective), fit.objective / 2),
        ]
        blocks: list[Block] = [
            r"A slack is $\delta = \max(0, 1 - g (f - h))$. "
            + ("These are not 0:" if slacks else "Here all of them are 0."),
            Lines(slacks, are_short=True),
            (
                r"The dual is that of $J/2$, and its double sum is $a \cdot a$. No $W$ can exceed any $J/2$, so their "
                r"being equal proves that both are optimal."
            ),
            Lines(totals),
        ]
        return Step("The slacks, and W = J/2", "Work out the slacks, $J$ and $W$, and check that $W = J/2$.", blocks)


def worked(trained: Trained) -> list[Step]:
    """Return all steps of the solution, apart from Theorem 3."""
    solution = Solution(trained)
    return [
        solution.objects_step(),
        solution.constraints(),
        solution.inner_products(),
        solution.dual(),
        solution.multipliers(),
        solution.direction(),
        solution.thresholds_step(),
        solution.objectives(),
    ]
