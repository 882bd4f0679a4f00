"""The paper's steps, in its own order, with one fit's numbers filled in."""

from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_core.ordinal.rule import KernelRule
from ordinal_core.polynomial import LARGEST_CONSTANT
from ordinal_lab.engine.forces import weights_of
from ordinal_lab.engine.trained import Trained, object_name
from ordinal_lab.features.worked.formulas import Block, Line, Lines, Numbers, Step, Table, Term, added, equation, line

MOST_OBJECTS, MOST_SUPPORT = 14, 24
# With more objects than this, only the first one's inner products are written out.
MOST_MULTIPLIED = 6
MOST_BOUNDS = 3
IGNORED = "ignored"


def is_small(trained: Trained) -> bool:
    return len(trained.data) <= MOST_OBJECTS


def can_be_worked(trained: Trained) -> bool:
    return is_small(trained) or len(trained.fit.support) <= MOST_SUPPORT


def written_objects(trained: Trained) -> list[int]:
    """Those whose terms are written: all of a small scene, and otherwise the support objects."""
    return list(range(len(trained.data))) if is_small(trained) else trained.fit.support.tolist()


def numbers_for(trained: Trained) -> Numbers:
    """Large coordinates cancel in the sums, and take digits with them."""
    largest = np.abs(trained.scaling.apply(trained.data.features)).max()
    return Numbers(5 + int(np.log10(max(1.0, largest))))


def of_object(symbol: str, j: int, threshold: int | None = None) -> Term:
    return Term(f"{symbol}_{{{j}}}" + ("" if threshold is None else f"^{{({threshold + 1})}}"), (j,))


def h(threshold: int) -> str:
    return f"h_{{{threshold + 1}}}"


class Solution:
    """Each step is a method. `x`, `g` and `c` are as the steps' own text defines them."""

    def __init__(self, trained: Trained) -> None:
        self.trained, self.fit, data = trained, trained.fit, trained.data
        self.objects = written_objects(trained)
        self.thresholds, self.is_full = range(len(trained.thresholds)), self.fit.pairs == "ffm"
        features = trained.scaling.apply(data.features)
        self.x = features if features[:, 1].any() else features[:, :1]
        self.g = sides(trained.ranks, len(self.thresholds))
        self.heard = counted_pairs(trained.ranks, len(self.thresholds), self.fit.pairs)
        self.c = (self.g * self.fit.multipliers).sum(axis=1)
        self.pushing = [j for j in self.objects if abs(self.c[j]) > 1e-11 * self.fit.multipliers.max()]
        self.is_weighted = data.weights is not None
        self.bounds = weights_of(trained) * trained.C / 2
        self.number = numbers_for(trained)

    @cached_property
    def products(self) -> Floats:
        """Among `objects`."""
        own, rule = self.x[self.objects], self.trained.rule
        if not isinstance(rule, KernelRule):
            return own @ own.T
        return np.column_stack([rule.kernel.expansion(own, row[None], np.ones(1)) for row in own])

    def product(self, j: int, k: int) -> float:
        return float(self.products[self.objects.index(j), self.objects.index(k)])

    def listened(self, threshold: int) -> list[int]:
        return [j for j in self.objects if self.heard[j, threshold]]

    def value(self, number: float, *objects: int) -> Term:
        return Term(self.number(number), objects)

    def signed(self, j: int, threshold: int) -> Term:
        """gλ, as a symbol."""
        return Term("-" * bool(self.g[j, threshold] < 0) + of_object(r"\lambda", j, threshold).tex, (j,))

    def by_pair(self, values: Floats, symbol: str) -> Table:
        head = [Term("j"), *(Term(f"{symbol}_j^{{({i + 1})}}") for i in self.thresholds)]
        rows = [
            line(
                Term(str(j), (j,)),
                *(
                    self.value(values[j, i], j) if self.heard[j, i] else Term("", (j,), IGNORED)
                    for i in self.thresholds
                ),
            )
            for j in self.objects
        ]
        return Table([head, *rows])

    def given(self) -> Step:
        trained, data = self.trained, self.trained.data
        head = [Term("j"), Term("x_j"), Term("y_j"), *[Term("w_j")] * self.is_weighted]
        head += [Term(words=data.label)] + [Term(words="in the file")] * (data.lines is not None)
        rows = [
            line(
                Term(str(j), (j,)),
                Term(self._vector(self.x[j]), (j,)),
                Term(str(trained.ranks[j]), (j,)),
                *[self.value(weights_of(trained)[j], j)] * self.is_weighted,
                Term("", (j,), data.rank_names[data.ranks[j]]),
                *[Term("", (j,), object_name(data, j))] * (data.lines is not None),
            )
            for j in self.objects
        ]
        m, C = len(self.thresholds), line(self.number(trained.C))[0].tex
        text = (
            f"There are {len(data):,} objects $x_j$, with ranks $y_j$ from 0 to $m = {m}$. The strategy is "
            f"{trained.name}, and $C = {C}$."
        )
        text += " The features are standardised." * (not trained.scaling.is_identity)
        text += " An object's weight $w_j$ multiplies its slacks." * self.is_weighted
        if not is_small(trained):
            text += (
                f" Only the {len(self.objects)} support objects are written out: all other multipliers are 0, so those "
                "terms drop out."
            )
        return Step("The objects", "", [text, Table([head, *rows])])

    def _vector(self, values: Floats) -> str:
        return self.number(values[0]) if len(values) == 1 else "(" + r",\; ".join(map(self.number, values)) + ")"

    def constraints(self) -> Step:
        def constraint(j: int, i: int) -> Line:
            terms = [Term(f"{self.number(value)} a_{{{k + 1}}}", (j,)) for k, value in enumerate(self.x[j])]
            score = added(terms) if self.trained.is_linear else [of_object("f", j)]
            relation, target, sign = (r"\ge", "1", "-") if self.g[j, i] > 0 else (r"\le", "-1", "+")
            return line(score, "-", h(i), relation, target, sign, of_object(r"\delta", j, i))

        whom = "every object" if self.is_full else "only the objects of its own two ranks"
        blocks: list[Block] = [
            rf"Problem ({4 if self.is_full else 11}) minimises $J = a \cdot a + C \sum {'w' * self.is_weighted} "
            r"\delta$, where each slack $\delta \ge 0$. "
            rf"Under {self.trained.name} a threshold listens to {whom}. An object's score $f_j = a \cdot x_j$ "
            r"belongs at least 1 above "
            "the threshold ($g = 1$) or at least 1 below it ($g = -1$).",
            self.by_pair(self.g, "g"),
        ]
        for i in self.thresholds:
            blocks += [f"At ${h(i)}$:", Lines([constraint(j, i) for j in self.listened(i)], are_short=True)]
        return Step("The constraints", f"Write down the constraints of {self.trained.name}.", blocks)

    def inner_products(self) -> Step:
        def written(j: int, k: int) -> Line:
            rule, number, pairs = self.trained.rule, self.number, list(zip(self.x[j], self.x[k], strict=True))
            terms = added(Term(number.product(*pair), (j, k)) for pair in pairs)
            if isinstance(rule, KernelRule) and rule.kernel.name == "rbf":
                squares = " + ".join(f"({number(one)} - {number.factor(other)})^2" for one, other in pairs)
                terms = [Term(rf"\exp(-{number(rule.kernel.gamma)} \cdot ({squares}))", (j, k))]
            elif isinstance(rule, KernelRule):
                inner = " ".join(term.tex for term in terms)
                terms = [Term(rf"({number(rule.kernel.gamma)} \cdot ({inner}) + 1)^{{{rule.kernel.degree}}}", (j, k))]
            return equation(Term(f"K_{{{j},{k}}}", (j, k)), terms, self.value(self.product(j, k), j, k))

        pairs = list(combinations_with_replacement(self.objects, 2))
        pairs = pairs if len(self.objects) <= MOST_MULTIPLIED else pairs[: len(self.objects)]
        head = [Term("K"), *(Term(str(j), (j,)) for j in self.objects)]
        rows = [
            line(Term(str(j), (j,)), *(self.value(self.product(j, k), j, k) for k in self.objects))
            for j in self.objects
        ]
        rule = self.trained.rule
        formula = r"x_j \cdot x_k"
        if isinstance(rule, KernelRule):
            formula = (
                r"\exp(-\gamma \|x_j - x_k\|^2)"
                if rule.kernel.name == "rbf"
                else rf"(\gamma\, {formula} + 1)^{{{rule.kernel.degree}}}"
            )
            formula += rf"$ with $\gamma = {line(self.number(rule.kernel.gamma))[0].tex}"
        text = f"The dual sees the objects only through $K_{{j,k}} = {formula}$."
        blocks: list[Block] = [text, Lines([written(*pair) for pair in pairs], self.trained.is_linear)]
        return Step("The inner products", f"Work out every $K_{{j,k}} = {formula}$.", [*blocks, Table([head, *rows])])

    def dual(self) -> Step:
        def quadratic(j: int, k: int) -> Term:
            symbols = f"c_{{{j}}}^2" if j == k else f"c_{{{j}}} c_{{{k}}}"
            return Term(rf"{self.number(self.product(j, k) * (1 if j == k else 2))}\, {symbols}", (j, k))

        own = {j: [i for i in self.thresholds if self.heard[j, i]] for j in self.objects}
        linear = added(of_object(r"\lambda", j, i) for j in self.objects for i in own[j])
        pairs = [pair for pair in combinations_with_replacement(self.objects, 2) if self.product(*pair)]
        objective = line("W", "=", linear, "-", r"\frac{1}{2}", "(", added(quadratic(*pair) for pair in pairs), ")")
        bound = r"w_j C/2" if self.is_weighted else f"C/2 = {line(self.number(self.trained.C / 2))[0].tex}"
        blocks: list[Block] = [
            (
                r"Each constraint gets a multiplier $\lambda$. Gather an object's own into $c_j = \sum_i g_j^{(i)} "
                r"\lambda_j^{(i)}$:"
            ),
            Lines([equation(of_object("c", j), added(self.signed(j, i) for i in own[j])) for j in self.objects], True),
            (
                rf"The dual ({8 if self.is_full else 14}) maximises $W = \sum \lambda - \frac{{1}}{{2}} \sum_j \sum_k "
                rf"K_{{j,k}} c_j c_k$:"
            ),
            Lines([objective]),
            rf"Each multiplier obeys $0 \le \lambda \le {bound}$, and at each threshold $\sum g \lambda = 0$:",
            Lines([equation(added(self.signed(j, i) for j in self.listened(i)), "0") for i in self.thresholds]),
        ]
        return Step("The dual", "Write out the dual: its objective $W$, its bounds and its equalities.", blocks)

    def multipliers(self) -> Step:
        signed = self.g * self.fit.multipliers
        balances = [
            equation(
                rf"\sum g \lambda^{{({i + 1})}}",
                added(self.value(signed[j, i], j) for j in self.objects if signed[j, i]),
                "0",
            )
            for i in self.thresholds
        ]
        sums = [
            equation(
                of_object("c", j), added(self.value(each, j) for each in signed[j] if each), self.value(self.c[j], j)
            )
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
        trained, number, formula = self.trained, self.number, 5 if self.is_full else 12
        if not trained.is_linear:
            text = (
                rf"With a kernel, $a = \sum_j c_j x_j$ of ({formula}) is never formed. Formula "
                rf"({7 if self.is_full else 13}) gives each score as $f_k = \sum_j c_j K_{{j,k}}$:"
            )
            scores = [
                self._score(k, [Term(number.product(self.c[j], self.product(j, k)), (j, k)) for j in self.pushing])
                for k in self.objects
            ]
            first = self.objects[0]
            if abs(self.c[self.objects] @ self.products[0] - trained.scores[first]) > LARGEST_CONSTANT / 2:
                text = f"{text[:-1]}. These sums share a huge part, which is taken off every score and threshold:"
            return Step("The scores", "Work out each object's score.", [text, Lines(scores)])
        a = trained.rule.direction[: self.x.shape[1]]
        parts = [
            equation(
                f"a_{{{k + 1}}}",
                added(Term(number.product(self.c[j], self.x[j, k]), (j,)) for j in self.pushing),
                number(part),
            )
            for k, part in enumerate(a)
        ]
        scores = [
            self._score(j, [Term(number.product(*pair), (j,)) for pair in zip(a, self.x[j], strict=True)])
            for j in self.objects
        ]
        blocks: list[Block] = [
            rf"By ({formula}), $a = \sum g \lambda x = \sum_j c_j x_j$:",
            Lines(parts),
            r"Each object's score is $f_j = a \cdot x_j$:",
            Lines(scores, are_short=True),
        ]
        return Step("The direction", "Work out the direction $a$, and each object's score.", blocks)

    def _score(self, j: int, terms: list[Term]) -> Line:
        return equation(of_object("f", j), added(terms), self.value(self.trained.scores[j], j))

    def thresholds_step(self) -> Step:
        theorem = 1 if self.is_full else 2
        blocks = [block for i in self.thresholds for block in self._threshold(i)]
        return Step(f"The thresholds, by Theorem {theorem}", f"Find each threshold by Theorem {theorem}.", blocks)

    def _threshold(self, i: int) -> list[Block]:
        scores, values, side, number = self.trained.scores, self.fit.multipliers[:, i], self.g[:, i], self.number
        is_full, result = (
            self.heard[:, i] & np.isclose(values, self.bounds, rtol=1e-9, atol=0),
            number(self.trained.thresholds[i]),
        )
        free = np.flatnonzero((values > 0) & ~is_full).tolist()
        if free:
            terms = [Term(number.product(values[j], scores[j]), (j,)) for j in free]
            terms += [self.value(values[j] * side[j], j) for j in np.flatnonzero(is_full).tolist()]
            below = values[free].sum()
            above = float(values[free] @ scores[free] + values[is_full] @ side[is_full])
            flaw = r" (As printed, (9) lacks the weight $\lambda$ in its first sum.)" * self.is_full
            return [
                (
                    rf"${h(i)}$ has a free multiplier, so formula ({9 if self.is_full else 15}) fixes it. With $F$ the "
                    rf"free pairs and $B$ those at the upper bound, ${h(i)} = (\sum_F \lambda f + \sum_B \lambda g) / "
                    rf"\sum_F \lambda$.{flaw}"
                ),
                Lines(
                    [
                        equation(r"\sum_F \lambda f + \sum_B \lambda g", added(terms), number(above)),
                        equation(r"\sum_F \lambda", added(self.value(values[j], j) for j in free), number(below)),
                        equation(
                            h(i),
                            rf"\frac{{{number(above)}}}{{{number(below)}}}",
                            result,
                        ),
                    ]
                ),
            ]
        is_floor, lines, ends = is_full == (side > 0), [], []
        for name, word, sign, chosen in (
            (r"h_{\mathrm{low}}", r"\max", -1, is_floor),
            (r"h_{\mathrm{high}}", r"\min", 1, ~is_floor),
        ):
            own = sorted(np.flatnonzero(chosen & self.heard[:, i]).tolist(), key=lambda j: sign * (scores[j] - side[j]))
            own = own if is_small(self.trained) else own[:MOST_BOUNDS]
            terms = [
                Term(f"{number(scores[j])} {'-' if side[j] > 0 else '+'} 1" + ",\\;" * (j != own[-1]), (j,))
                for j in own
            ]
            ends.append(scores[own[0]] - side[own[0]])
            lines.append(equation(name, [Term(f"{word}("), *terms, Term(")")], self.value(ends[-1], own[0])))
        nearest = "" if is_small(self.trained) else f" Only the {MOST_BOUNDS} tightest bounds of each kind are written."
        return [
            (
                rf"${h(i)}$ has no free multiplier. Each pair bounds it by $f - g$: from below if it is shifted with "
                r"$g = 1$ or has $\lambda = 0$ with $g = -1$, and otherwise from above. Formula "
                rf"({10 if self.is_full else 16}c) takes the middle.{nearest}"
            ),
            Lines([*lines, equation(h(i), f"({number(ends[0])} + {number.factor(ends[1])}) / 2", result)]),
        ]

    def objectives(self) -> Step:
        trained, fit, number = self.trained, self.fit, self.number
        shifted, weights = (
            [(j, i) for j in self.objects for i in self.thresholds if fit.slacks[j, i] > 0],
            weights_of(trained),
        )
        slacks = [
            equation(
                of_object(r"\delta", j, i),
                Term(
                    (
                        f"1 {'-' if self.g[j, i] > 0 else '+'} ({number(trained.scores[j])} - "
                        f"{number.factor(trained.thresholds[i])})"
                    ),
                    (j,),
                ),
                self.value(fit.slacks[j, i], j),
            )
            for j, i in shifted
        ]
        paid = added(Term(number.product(*[weights[j]] * self.is_weighted, fit.slacks[j, i]), (j,)) for j, i in shifted)
        squares = [Term(number.product(self.c[j], trained.scores[j]), (j,)) for j in self.pushing]
        if trained.is_linear:
            squares = [Term(number.product(part, part)) for part in trained.rule.direction[: self.x.shape[1]]]
        pushes = added(self.value(each, j) for j in self.objects for each in fit.multipliers[j] if each)
        dual = float(fit.multipliers.sum()) - fit.squared_norm / 2
        totals = [
            equation(r"a \cdot a", added(squares), number(fit.squared_norm)),
            equation(
                "J",
                [Term(number(fit.squared_norm)), Term("+"), Term(rf"{number(trained.C)} \cdot ("), *paid, Term(")")],
                number(fit.objective),
            ),
            equation(
                "W", [*pushes, Term("-"), Term(rf"\frac{{1}}{{2}} \cdot {number(fit.squared_norm)}")], number(dual)
            ),
            equation("J / 2", f"{number.factor(fit.objective)} / 2", number(fit.objective / 2)),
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
    own = Solution(trained)
    steps = [own.given(), own.constraints(), own.inner_products(), own.dual(), own.multipliers(), own.direction()]
    return [*steps, own.thresholds_step(), own.objectives()]
