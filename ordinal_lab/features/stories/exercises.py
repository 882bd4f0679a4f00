"""Exercises with numbers to work out, each on a small scene that is drawn from a seed.

A hand-in is graded from its seeds, so the scene of a seed must never change.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ordinal_core.data.dataset import Dataset
from ordinal_lab.features.stories.homework import EXERCISE_TITLES
from ordinal_lab.features.stories.lesson_file import as_given
from ordinal_lab.features.stories.story import Question, Step
from ordinal_lab.models.methods import train_strategy
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.parts import State
from ordinal_lab.state.points import Points, own_points
from ordinal_lab.state.scene import Plane, Settings
from ordinal_lab.text import threshold_name

RANKS = ("poor", "fair", "good")
SIZE, WIDTH, PRICES = 7, 13, (0.1, 0.2, 0.5, 1.0, 2.0)
VERDICTS = ("equivalent", "violated", "disordered")
Draw = Callable[[int], int]

_MODEL = "TFM finds the score f = {{ tfm.a[0] }} x"
_THRESHOLDS = ", with the thresholds h₁ = {{ tfm.h[1] }} and h₂ = {{ tfm.h[2] }}."
_LINES = (
    "(18) has a line for each *poor* student, whose slack at h₁ is f − h₁ + 1, and for each *good* one, whose slack at "
    "h₂ is h₂ + 1 − f. A negative slack counts as 0. Compare each with h₂ − h₁."
)
_ALL_MARKS = "layers=regions,hyperplanes,margins,slacks,disorder,violators"


def _is_round(values: object) -> bool:
    return bool(np.allclose(np.round(np.asarray(values), 2), np.asarray(values), rtol=0, atol=1e-7))


def _scenes(draw: Draw) -> Iterator[tuple[Points, Trained]]:
    """Students at whole hours, whose model has numbers of at most two decimals."""
    while True:
        hours = sorted(sorted(range(WIDTH), key=lambda _: draw(1_000))[:SIZE])
        middle, low = 1 + draw(3), 2 + draw(2)
        ranks = [0] * low + [1] * middle + [2] * (SIZE - low - middle)
        for _ in range(draw(3)):
            one, other = draw(SIZE), draw(SIZE)
            ranks[one], ranks[other] = ranks[other], ranks[one]
        data = Dataset(np.array(hours, dtype=float)[:, None], np.array(ranks), ("hours x",), RANKS, "exam result")
        points = own_points(data, standardize=False)
        trained = train_strategy(points.data, points.scaling, Settings(C=PRICES[draw(len(PRICES))]))
        if trained.rule.direction[0] > 0.09 and _is_round(trained.rule.direction) and _is_round(trained.thresholds):
            yield points, trained


def _slack(trained: Trained, draw: Draw) -> tuple[str, Question] | None:
    shifted = [
        pair for pair in np.argwhere(trained.fit.slacks > 0.05).tolist() if abs(trained.fit.slacks[*pair] - 1) > 0.05
    ]
    if not shifted:
        return None
    j, i = shifted[draw(len(shifted))]
    name, is_above = threshold_name(i), trained.ranks[j] > i
    right, formula = f"tfm.slack({j}, {i + 1})", f"{name} + 1 − f" if is_above else f"f − ({name} − 1)"
    return _MODEL + _THRESHOLDS, Question(
        f"What is the slack of student {j} at {name}?",
        right,
        f"The score is f = {{{{ tfm.score[{j}] }}}}, and the slack is {formula} = {{{{ {right} }}}}.",
        mistakes=[
            (f"-{right}", "The sign is wrong: a slack is a distance, and is never negative."),
            (f"{right} - 1", "That is measured to the threshold. A slack is measured to the margin, 1 beyond it."),
            (f"1 - {right}", "That is measured to the threshold. A slack is measured to the margin, 1 beyond it."),
            (f"{right} / tfm.a[0]", "That is in hours. A slack is measured in score."),
            ("0", "This student does have a slack: their score does not clear the margin."),
        ],
        hint=(
            f"Work out the score first. This student belongs {'above' if is_above else 'below'} {name}, by at least 1."
        ),
        reveal="layers=hyperplanes,margins,slacks",
    )


def _threshold(trained: Trained, draw: Draw) -> tuple[str, Question] | None:
    i = draw(2)
    name, below, above, low, high = threshold_name(i), RANKS[i], RANKS[i + 1], f"tfm.low[{i + 1}]", f"tfm.high[{i + 1}]"
    if not _is_round(trained.fit.intervals):
        return None
    end = "The pushes do balance there, but so they do on a whole interval. Take its middle."
    rule = (
        f"A *{below}* student pushes {name} up while it is below their f + 1, and a *{above}* one pushes it down while "
        "it is above their f − 1."
    )
    return f"{_MODEL}. {rule}", Question(
        (
            f"Where does it put {name}, between *{below}* and *{above}*? If a whole interval is equally good, give its "
            "middle."
        ),
        f"tfm.h[{i + 1}]",
        f"The pushes balance from {{{{ {low} }}}} to {{{{ {high} }}}}, so {name} = {{{{ tfm.h[{i + 1}] }}}}.",
        mistakes=[(low, end), (high, end), (f"tfm.h[{i + 1}] / tfm.a[0]", "That is in hours. A threshold is a score.")],
        hint=(
            f"List f + 1 for each *{below}* student and f − 1 for each *{above}* one, and sort the list. With n "
            f"*{below}* students, the pushes balance from its n-th number to the next."
        ),
        reveal="layers=hyperplanes,margins,intervals",
    )


def _violators(trained: Trained, _: Draw) -> tuple[str, Question] | None:
    assert trained.diagnosis is not None
    if trained.diagnosis.verdict != "violated":
        return None
    return _MODEL + _THRESHOLDS, Question(
        "Which students are violators? Give their numbers.",
        "tfm.violators",
        (
            "The slack may be at most h₂ − h₁ = {{ tfm.h[2] - tfm.h[1] }}.{% for j in tfm.violators %} Student {{ j }} "
            "has {{ tfm.shift[j] }}.{% endfor %}"
        ),
        mistakes=[
            (
                "tfm.shifted",
                (
                    "Those are all who have a slack. A violator's slack must exceed h₂ − h₁, and *fair* has no line in "
                    "(18)."
                ),
            ),
            ("[]", "The thresholds are in order, but that proves nothing. Check each slack."),
        ],
        hint=_LINES,
        reveal=_ALL_MARKS,
    )


def _verdict(_: Trained, __: Draw) -> tuple[str, Question] | None:
    return _MODEL + _THRESHOLDS, Question(
        "What is Theorem 3's verdict?",
        f"{list(VERDICTS)}.index(tfm.verdict) + 1",
        "h₂ − h₁ = {{ tfm.h[2] - tfm.h[1] }}, and the number of violators is {{ tfm.violators | length }}.",
        options=["Equivalent", "Violated", "Disorder"],
        wrong=[
            "That needs ordered thresholds, and every line of (18) to hold.",
            "That needs ordered thresholds, and a student whose slack exceeds h₂ − h₁.",
            "That needs h₁ to lie above h₂.",
        ],
        hint=f"First see whether h₁ ≤ h₂. {_LINES}",
        reveal=_ALL_MARKS,
    )


_KINDS = {"slack": _slack, "threshold": _threshold, "violators": _violators, "verdict": _verdict}


def _table(data: Dataset) -> str:
    rows = {
        "student": [str(j) for j in range(len(data))],
        "---": ["--:"] * len(data),
        "hours x": [f"{x:.0f}" for x in data.features[:, 0]],
        "rank": [f"*{RANKS[rank]}*" for rank in data.ranks],
    }
    return "\n".join(f"| {head} | {' | '.join(cells)} |" for head, cells in rows.items())


def exercise_seed(homework_seed: int, student_seed: int, restarts: int) -> str:
    return f"{homework_seed}-{student_seed}-{restarts}"


def exercise_key(kind: str, seed: str) -> str:
    return f"exercise {kind} {seed}"


@lru_cache(2_000)
def exercise(kind: str, seed: str) -> Step:
    """Of Python's generator only `random()` is sure to stay the same, so all choices come from that."""
    generator = random.Random(f"{kind} {seed}")

    def draw(count: int) -> int:
        return int(generator.random() * count)

    wanted = VERDICTS[draw(3)] if kind == "verdict" else None
    for points, trained in _scenes(draw):
        assert trained.diagnosis is not None
        if wanted in (None, trained.diagnosis.verdict) and (made := _KINDS[kind](trained, draw)):
            scene = State().put(Plane(as_given(points)), Settings(C=trained.C, layers=frozenset()))
            text = f"Seven students, by their hours of study.\n\n{_table(points.data)}\n\n{made[0]}"
            step = Step(exercise_key(kind, seed), EXERCISE_TITLES[kind], text, scene, question=made[1])
            return replace(step, hold=("right",), verdict=False, tools="none", numbered=True)
    raise AssertionError("The scenes never end.")
