"""Exercises with numbers to work out, each on a small scene that is drawn from a seed.

A hand-in is graded from its seeds, so the scene of a seed must never change.
"""

import random
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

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
N_STUDENTS = 7
MAX_HOURS = 12
C_VALUES = (0.1, 0.2, 0.5, 1.0, 2.0)
VERDICTS = ("equivalent", "violated", "disordered")
# Returns a random whole number from 0 to below its argument.
RandomIndex = Callable[[int], int]

_SCORE_TEXT = "TFM finds the score f = {{ tfm.a[0] }} x"
_THRESHOLDS_TEXT = ", with the thresholds h₁ = {{ tfm.h[1] }} and h₂ = {{ tfm.h[2] }}."
_INEQUALITY_HINT = (
    "(18) has a line for each *poor* student, whose slack at h₁ is f − h₁ + 1, and for each *good* one, whose slack at "
    "h₂ is h₂ + 1 − f. A negative slack counts as 0. Compare each with h₂ − h₁."
)
_VERDICT_LAYERS = "layers=regions,hyperplanes,margins,slacks,disorder,violators"


def _has_two_decimals(values: object) -> bool:
    return bool(np.allclose(np.round(np.asarray(values), 2), np.asarray(values), rtol=0, atol=1e-7))


def _random_students(draw: RandomIndex) -> Dataset:
    """Draw students at different whole hours. Their ranks rise with the hours, except for up to two swaps."""
    shuffled_hours = sorted(range(MAX_HOURS + 1), key=lambda _: draw(1_000))
    hours = sorted(shuffled_hours[:N_STUDENTS])
    n_fair = 1 + draw(3)
    n_poor = 2 + draw(2)
    ranks = [0] * n_poor + [1] * n_fair + [2] * (N_STUDENTS - n_poor - n_fair)
    for _ in range(draw(3)):
        one = draw(N_STUDENTS)
        other = draw(N_STUDENTS)
        ranks[one], ranks[other] = ranks[other], ranks[one]
    return Dataset(np.array(hours, dtype=float)[:, None], np.array(ranks), ("hours x",), RANKS, "exam result")


def _scenes(draw: RandomIndex) -> Iterator[tuple[Points, Trained]]:
    """Yield, without end, random scenes whose score rises and whose model has numbers of at most two decimals."""
    while True:
        points = own_points(_random_students(draw), standardize=False)
        C = C_VALUES[draw(len(C_VALUES))]
        trained = train_strategy(points.data, points.scaling, Settings(C=C))
        direction = trained.rule.direction
        if direction[0] > 0.09 and _has_two_decimals(direction) and _has_two_decimals(trained.thresholds):
            yield points, trained


def _slack_question(trained: Trained, draw: RandomIndex) -> tuple[str, Question] | None:
    """Return the text and the question, or None if the scene does not suit. So do the three functions below."""
    slacks = trained.fit.slacks
    # A slack near 0 or 1 could not be told from the usual wrong answers.
    shifted = np.argwhere((slacks > 0.05) & (np.abs(slacks - 1) > 0.05)).tolist()
    if not shifted:
        return None
    j, i = shifted[draw(len(shifted))]
    name = threshold_name(i)
    is_above = trained.ranks[j] > i
    right = f"tfm.slack({j}, {i + 1})"
    formula = f"{name} + 1 − f" if is_above else f"f − ({name} − 1)"
    return _SCORE_TEXT + _THRESHOLDS_TEXT, Question(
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


def _threshold_question(trained: Trained, draw: RandomIndex) -> tuple[str, Question] | None:
    i = draw(2)
    name = threshold_name(i)
    below = RANKS[i]
    above = RANKS[i + 1]
    low = f"tfm.low[{i + 1}]"
    high = f"tfm.high[{i + 1}]"
    if not _has_two_decimals(trained.fit.intervals):
        return None
    at_an_end = "The pushes do balance there, but so they do on a whole interval. Take its middle."
    rule = (
        f"A *{below}* student pushes {name} up while it is below their f + 1, and a *{above}* one pushes it down while "
        "it is above their f − 1."
    )
    return f"{_SCORE_TEXT}. {rule}", Question(
        (
            f"Where does it put {name}, between *{below}* and *{above}*? If a whole interval is equally good, give its "
            "middle."
        ),
        f"tfm.h[{i + 1}]",
        f"The pushes balance from {{{{ {low} }}}} to {{{{ {high} }}}}, so {name} = {{{{ tfm.h[{i + 1}] }}}}.",
        mistakes=[
            (low, at_an_end),
            (high, at_an_end),
            (f"tfm.h[{i + 1}] / tfm.a[0]", "That is in hours. A threshold is a score."),
        ],
        hint=(
            f"List f + 1 for each *{below}* student and f − 1 for each *{above}* one, and sort the list. With n "
            f"*{below}* students, the pushes balance from its n-th number to the next."
        ),
        reveal="layers=hyperplanes,margins,intervals",
    )


def _violators_question(trained: Trained, _: RandomIndex) -> tuple[str, Question] | None:
    assert trained.diagnosis is not None
    if trained.diagnosis.verdict != "violated":
        return None
    return _SCORE_TEXT + _THRESHOLDS_TEXT, Question(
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
        hint=_INEQUALITY_HINT,
        reveal=_VERDICT_LAYERS,
    )


def _verdict_question(_: Trained, __: RandomIndex) -> tuple[str, Question] | None:
    return _SCORE_TEXT + _THRESHOLDS_TEXT, Question(
        "What is Theorem 3's verdict?",
        f"{list(VERDICTS)}.index(tfm.verdict) + 1",
        "h₂ − h₁ = {{ tfm.h[2] - tfm.h[1] }}, and the number of violators is {{ tfm.violators | length }}.",
        options=["Equivalent", "Violated", "Disorder"],
        wrong=[
            "That needs ordered thresholds, and every line of (18) to hold.",
            "That needs ordered thresholds, and a student whose slack exceeds h₂ − h₁.",
            "That needs h₁ to lie above h₂.",
        ],
        hint=f"First see whether h₁ ≤ h₂. {_INEQUALITY_HINT}",
        reveal=_VERDICT_LAYERS,
    )


_QUESTION_WRITERS = {
    "slack": _slack_question,
    "threshold": _threshold_question,
    "violators": _violators_question,
    "verdict": _verdict_question,
}


def _table(data: Dataset) -> str:
    """Return the students as a Markdown table."""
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


def _step(kind: str, seed: str, points: Points, C: float, text: str, question: Question) -> Step:
    return Step(
        key=exercise_key(kind, seed),
        title=EXERCISE_TITLES[kind],
        text=f"Seven students, by their hours of study.\n\n{_table(points.data)}\n\n{text}",
        scene=State().put(Plane(as_given(points)), Settings(C=C, layers=frozenset())),
        question=question,
        hold=("right",),
        verdict=False,
        tools="none",
        numbered=True,
    )


def exercise_placeholder(kind: str, seed: str) -> Step:
    """Return a step that stands for the exercise until it is opened. Finding its scene takes many fits."""
    unwritten = Question(ask="", answer="", because="")
    load = partial(exercise, kind, seed)
    return Step(exercise_key(kind, seed), EXERCISE_TITLES[kind], "", State(), question=unwritten, load=load)


@lru_cache(2_000)
def exercise(kind: str, seed: str) -> Step:
    """Return the exercise of this kind that the seed gives."""
    generator = random.Random(f"{kind} {seed}")

    def draw(count: int) -> int:
        return int(generator.random() * count)  # Python promises only for random() that it will never change

    wanted_verdict = VERDICTS[draw(3)] if kind == "verdict" else None
    for points, trained in _scenes(draw):
        assert trained.diagnosis is not None
        if wanted_verdict not in (None, trained.diagnosis.verdict):
            continue
        if written := _QUESTION_WRITERS[kind](trained, draw):
            text, question = written
            return _step(kind, seed, points, trained.C, text, question)
    raise AssertionError("The scenes never end.")
