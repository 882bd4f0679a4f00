"""The worked solution is read back from its LaTeX, as a student would, and its arithmetic is done again."""

import math
import re
import shutil
import subprocess
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from ordinal_core.data.generators import Recipe
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.worked import latex
from ordinal_lab.features.worked.formulas import Lines, Table
from ordinal_lab.features.worked.page import all_steps
from ordinal_lab.state.points import own_points
from tests.helpers import opened, scene
from tests.problems import CASES

RELATIONS = ("=", r"\approx", r"\le", r"\ge", ">")
SYMBOL = r"\{?\\?([A-Za-z]+'*)\}?_\{([\d,]+|\\mathrm\{\w+\})\}(?:\^\{\((\d+)\)\})?"


def steps_of(context):
    return all_steps(trained_of(context), trained_of(context, "tfm"))


def value_of(tex, known):
    """Raises KeyError for a symbol that has no value yet."""
    text = re.sub(SYMBOL, lambda found: f"({known[found.groups()]!r})", tex)
    text = re.sub(
        r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"(\1/\2)", text)
    )
    for old, new in (
        (r"\cdot", "*"),
        (r"\,", " "),
        (r"\;", ""),
        (r"\max(", "most("),
        (r"\min(", "least("),
        (r"\exp", "exp"),
    ):
        text = text.replace(old, new)
    text = re.sub(r"(?<=[\d)])\s*(?=\()", "*", re.sub(r"\^\{?(\d+)\}?", r"**\1", text))
    if re.search(r"[A-Za-z]", re.sub(r"most|least|exp|e-\d", "", text)):
        raise KeyError(tex)
    return eval(text, {"most": lambda *each: max(each), "least": lambda *each: min(each), "exp": math.exp})


def sides_of(line):
    """The texts between its relations, and those relations."""
    sides, relations = [""], []
    for term in line:
        if term.tex in RELATIONS:
            sides.append("")
            relations.append(term.tex)
        else:
            sides[-1] += f" {term.tex}"
    return [side.strip() for side in sides], relations


def read(steps):
    """Each printed value by its symbol. A slack that is not printed is 0."""
    known, lines = (
        {},
        [line for step in steps for block in step.blocks if isinstance(block, Lines) for line in block.lines],
    )
    head, *rows = next(block for block in steps[4].blocks if isinstance(block, Table)).rows
    for row in rows:
        for i, cell in enumerate(row[1:], 1):
            known["delta", row[0].tex, str(i)] = 0.0
            if cell.tex:
                known["lambda", row[0].tex, str(i)] = value_of(cell.tex, {})
    assert len(head) == len(rows[0])
    for step in (steps[2], *steps[4:8]):
        for sides, _ in (sides_of(line) for block in step.blocks if isinstance(block, Lines) for line in block.lines):
            found = re.fullmatch(SYMBOL, sides[0])
            known[found.groups() if found else sides[0]] = value_of(sides[-1], {})
    return known, lines


def check_arithmetic(steps):
    """Every printed relation holds between the printed numbers, also in the constraints and the dual."""
    known, lines = read(steps)
    is_rounded, checked = r"\approx" in latex.solution("", steps), 0
    for line in lines:
        sides, relations = sides_of(line)
        is_verdict = line[-1].words != ""
        names = [side in known or "mathrm" in side or (is_verdict and "_" in side) for side in sides]
        values = [None if name else value_of(side, known) for side, name in zip(sides, names, strict=True)]
        values[0] = known["W"] if sides[0] == "W" else values[0]
        # A line of plain numbers with no ≈ claims to be exact.
        is_plain = not is_verdict and r"\approx" not in relations and not any("_" in side for side in sides[1:])
        is_exact = not is_rounded or (is_plain and relations == ["="] * len(relations) and len(sides) > 2)
        for (left, right), relation in zip(pairwise(values), relations, strict=True):
            if is_verdict and relation in (r"\le", ">"):
                left, right = values[1], values[-1]
            if left is not None and right is not None:
                slack = (1e-9 if is_exact else 3e-3) * (1 + abs(right))
                holds = {r"\le": left <= right + slack, r"\ge": left >= right - slack, ">": left > right}
                assert holds.get(relation, abs(left - right) <= slack), (sides, values)
                checked += 1
    assert known["W"] == pytest.approx(known["J"] / 2, rel=3e-4)
    assert checked > 20
    return known


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("strategy", ["tfm", "ffm"])
def test_the_printed_numbers_of_a_case_add_up_to_its_exact_answer(name, strategy):
    steps, case = steps_of(scene(name, strategy=strategy)), CASES[name]
    known, exact = check_arithmetic(steps), case[strategy]
    assert known["J"] == pytest.approx(exact["objective"], rel=1e-4)
    assert [known["a", str(k + 1), None] for k in range(len(exact["coef"]))] == pytest.approx(exact["coef"], abs=1e-4)
    assert [known["h", str(i + 1), None] for i in range(max(case["y"]))] == pytest.approx(exact["thresholds"], abs=1e-3)
    if max(case["y"]) == 1:  # two ranks make a plain SVM
        assert "Theorem 3" not in [step.title for step in steps]
        return
    assert steps[-1].title == "Theorem 3"
    assert steps[-1].blocks[-1].endswith(f"{case['verdict']}.")
    lines = steps[-1].blocks[1].lines
    assert len(lines) == sum(int(y <= max(case["y"]) - 2) + int(y >= 2) for y in case["y"])
    assert sorted({line[-1].objects[0] for line in lines if line[-1].words == "fails"}) == case["violators"]


def small_scene(seed, **settings):
    data = Recipe("bands", 9, 3 + seed % 2, 0.6, seed).generate()
    weights = np.random.RandomState(seed).randint(1, 4, len(data)) / 2 if seed % 2 else None
    return scene(own_points(replace(data, weights=weights), seed % 3 == 0), **settings)


@pytest.mark.parametrize("seed", range(12))
def test_weights_scaling_and_kernels_add_up_too(seed):
    kernel, strategy = ["linear", "rbf", "poly"][seed // 4], ["tfm", "ffm"][seed // 2 % 2]
    context = small_scene(seed, kernel=kernel, strategy=strategy, C=3.0, degree=2)
    assert check_arithmetic(steps_of(context))["J"] == pytest.approx(trained_of(context).fit.objective, rel=1e-4)


def test_the_opening_scene_is_worked_out_by_its_support_objects():
    known = check_arithmetic(steps_of(scene()))
    assert (known["W"], known["J"]) == pytest.approx((7.0975, 14.1950), abs=1e-3)
    assert len(opened("worked", preset="crossing").refresh().sheet) == 9
    assert [step["title"] for step in opened("worked", n="200").refresh().sheet] == ["Too large to work out"]


def test_a_pair_that_tfm_ignores_is_marked_in_every_table_and_a_term_names_its_object():
    steps = steps_of(scene("disorder"))
    for step in (steps[1], steps[4]):
        rows = next(block for block in step.blocks if isinstance(block, Table)).rows[1:]
        assert [[cell.words == "ignored" for cell in row[1:]] for row in rows] == [[0, 1], [0, 1], [0, 0], [1, 0]]
    for line in read(steps)[1]:
        for term in line:
            own = re.findall(r"(?:lambda|delta|c|f)_\{(\d+)\}", term.tex)
            assert set(map(int, own)) <= set(term.objects)


def awkward_scene():
    data = Recipe("bands", 14, 4, 0.6, 0).generate()
    names = (r"50% & \input{x} $_#", "[très] «bien»^~", "хорошо 好 🙂", "*a--b\nc")
    return scene(
        own_points(replace(data, rank_names=names, label="}{%", lines=np.arange(14) + 2), True), strategy="ffm"
    )


@pytest.mark.parametrize(
    "context", [scene("disorder"), scene("thin_middle"), small_scene(1, kernel="rbf"), awkward_scene()]
)
def test_the_exercise_and_its_solution_compile(context, tmp_path):
    if shutil.which("pdflatex") is None:
        pytest.skip("pdflatex is not on PATH")
    steps = steps_of(context)
    exercise, solution = (write(r"#1 \end{document}", steps) for write in (latex.exercise, latex.solution))
    assert ("The verdict is" in exercise, "The verdict is" in solution) == (False, True)
    for text in (exercise, solution):
        (tmp_path / "sheet.tex").write_text(text, encoding="utf-8")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "sheet.tex"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
        assert run.returncode == 0, run.stdout[-1500:]
        assert "Overfull" not in run.stdout


def test_every_character_that_is_kept_compiles(tmp_path):
    if shutil.which("pdflatex") is None:
        pytest.skip("pdflatex is not on PATH")
    text = " ".join(map(chr, [*range(1, 0x250), *range(0x2000, 0x2130)]))
    (tmp_path / "all.tex").write_text(latex.exercise(text, steps_of(scene("disorder"))), encoding="utf-8")
    run = subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout[-1500:]


@pytest.mark.parametrize("offset", [0, 3e6])
def test_a_polynomial_s_shifted_scores_are_explained(offset):
    data = scene("separable").points.data
    points = own_points(replace(data, features=data.features + offset), False)
    trained = trained_of(scene(points, kernel="poly", gamma=1.0, degree=3))
    steps = all_steps(trained, trained)
    assert ("taken off every score" in repr(steps)) == bool(offset)
