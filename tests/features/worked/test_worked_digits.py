"""Every line of a worked solution, done again exactly from its printed numbers, gives its printed result."""

import math
import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.worked.formulas import Lines, Table
from ordinal_lab.features.worked.steps import can_be_worked
from ordinal_lab.state.points import own_points
from ordinal_lab.state.presets import PRESETS
from tests.features.worked.test_worked import sides_of, small_scene, steps_of
from tests.helpers import scene

ALL_C = [1e-4, 0.03, 1.0, 26.94, 1000.0, 1e6]
SMALL_PRESETS = [name for name in PRESETS if name not in ("tips", "diabetes")]
FUNCTIONS = {"F": Fraction, "max": lambda *each: max(each), "min": lambda *each: min(each), "exp": math.exp}
REPLACED = {r"\cdot": "*", r"\;": "", r"\max": "max", r"\min": "min", r"\exp": "exp"}


def exact_value(tex):
    """None if the text has a symbol in it."""
    for old, new in REPLACED.items():
        tex = tex.replace(old, new)
    tex = re.sub(r"\^\{?(\d+)\}?", r"**\1", tex)
    for _ in range(2):
        tex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", tex)
    if re.search("[A-Za-z]", re.sub("max|min|exp", "", tex)):
        return None
    return Fraction(eval(re.sub(r"[\d.]+", r"F('\g<0>')", tex), FUNCTIONS))


def half_of_last_digit(result):
    """A result claims at least two decimals, even if it ends before them."""
    decimals = len(result.partition(".")[2])
    return Fraction(1, 2 * 10 ** max(2, decimals))


def lines_of(steps):
    return [line for step in steps for block in step.blocks if isinstance(block, Lines) for line in block.lines]


def check_lines(steps):
    """Returns how many calculations it has checked."""
    checked = 0
    for line in lines_of(steps):
        sides, relations = sides_of(line)
        values = [exact_value(side) for side in sides]
        if line[-1].words:
            assert (values[1] > values[-1]) == (line[-1].words == "fails"), sides
        if None not in values[-2:]:
            error = abs(values[-2] - values[-1])
            assert error == 0 if relations[-1] == "=" else error < half_of_last_digit(sides[-1]), sides
            checked += 1
    return checked


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("name", SMALL_PRESETS)
def test_each_line_of_a_preset_gives_its_own_result(name, kernel):
    checked = 0
    for number, C in enumerate(ALL_C):
        context = scene(name, C=C, kernel=kernel, strategy=["tfm", "ffm"][(number + len(name)) % 2])
        if can_be_worked(trained_of(context)):
            checked += check_lines(steps_of(context))
    assert checked > 20


@pytest.mark.parametrize("seed", range(18))
def test_each_line_of_a_random_scene_gives_its_own_result_and_no_sum_is_left_out(seed):
    kernel, strategy = ["linear", "rbf", "poly"][seed // 6], ["tfm", "ffm"][seed // 2 % 2]
    C = 10 ** np.random.RandomState(seed).uniform(-4, 6)
    steps = steps_of(small_scene(seed, kernel=kernel, strategy=strategy, C=C))
    assert check_lines(steps) > 20
    assert all(len(sides_of(line)[0]) == 3 for line in lines_of([steps[5]]))


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize(("factor", "offset"), [(1e-4, 0), (1e6, 0), (1, 1e3), (1, 3e6)])
def test_each_line_gives_its_own_result_in_awkward_units(factor, offset, kernel):
    data = small_scene(0).points.data
    points = own_points(replace(data, features=data.features * factor + offset), standardize=False)
    assert check_lines(steps_of(scene(points, kernel=kernel, C=1000.0))) > 20


@pytest.mark.parametrize("C", ALL_C)
@pytest.mark.parametrize("seed", [0, 1])
def test_the_tables_that_an_exercise_gives_have_the_digits_for_its_direction(seed, C):
    context = small_scene(seed, C=C)
    steps = steps_of(context)
    objects, sides, multipliers = (
        next(block for block in steps[i].blocks if isinstance(block, Table)).rows[1:] for i in (0, 1, 4)
    )
    direction = np.zeros(2)
    for given, signs, pushes in zip(objects, sides, multipliers, strict=True):
        x = np.array([float(exact_value(text)) for text in given[1].tex.strip("()").split(",")])
        for g, multiplier in zip(signs[1:], pushes[1:], strict=True):
            if g.tex:
                direction += float(exact_value(g.tex) * exact_value(multiplier.tex)) * x
    assert direction == pytest.approx(trained_of(context).rule.direction, abs=2e-3)
