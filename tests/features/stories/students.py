"""Playing lessons and exercises as a student would, and reading what the student and the teacher see."""

import re

import numpy as np
import pytest

from ordinal_lab.features.stories.catalogue import built_in
from ordinal_lab.features.stories.grading import grade
from ordinal_lab.features.stories.homework import EXERCISE_TITLES
from ordinal_lab.features.stories.navigation import attempt_of
from ordinal_lab.state.files import File
from tests import oracles
from tests.helpers import opened, send
from tests.problems import ROOT

STORIES = built_in()
STEPS = {f"{name}-{i}": step for name, story in STORIES.items() for i, step in enumerate(story.steps, 1)}
# The answer that each explanation was written for. The numbers were worked out from those that the step prints.
ANSWERS = {
    "why-2": "2",
    "why-3": "2",
    "why-5": "2",
    "margin-3": "0.55",
    "margin-4": "1",
    "ranks-1": "2",
    "ranks-2": "6.13",
    "thresholds-2": "2",
    "thresholds-3": "3",
    "thresholds-4": "11.25",
    "dual-2": "0",
    "dual-4": "2",
    "dual-7": "3.66",
    "kernels-2": "1",
    "kernels-4": "1",
    "kernels-6": "2",
    "svm-lecture-9": "1",
    "svm-lecture-19": "2",
    "disorder-2": "2",
    "disorder-3": "3",
    "disorder-4": "1",
    "disorder-5": "2",
    "disorder-8": "2",
    "theorem-1": "2",
    "theorem-4": "0.49",
    "theorem-6": "2",
    "theorem-7": "2",
    "losses-1": "3",
    "losses-2": "2",
    "losses-4": "1",
    "losses-5": "1",
    "overfitting-1": "2",
    "overfitting-4": "2",
    "critically-1": "2",
    "critically-3": "2",
    "critically-7": "2",
    "critically-8": "2",
    "lecture-2": "2",
    "lecture-8": "1",
    "lecture-11": "3",
    "lecture-15": "3",
    "lecture-22": "2",
    "lecture-28": "2",
    "lecture-30": "1",
}


def at(name, **more):
    """Open a step, named as in "ranks-2"."""
    lesson, part = name.rsplit("-", 1)
    return opened("lessons", lesson=lesson, part=part, **more)


def remarks_of(work):
    """Return all remarks of the step and its tasks, without their markup."""
    story = work.refresh().story
    remarks = [*(remark for task in story["tasks"] for remark in task["remarks"]), *story["remarks"]]
    return re.sub(r"<[^>]*>", "", " ".join(remark.get("html") or remark["text"] for remark in remarks))


def solve(work):
    """Give the right answer to the current step's question, and do what its challenge asks."""
    attempt = attempt_of(work.context())
    if attempt.step.question:
        send(work, "answer", ANSWERS[f"{attempt.story.name}-{attempt.index + 1}"])
    if attempt.step.challenge:
        send_changes(work, attempt.step.challenge.solution)


def work_out(kind, attempt):
    """Work out an exercise from nothing but its printed text. Return the right answer and some wrong ones."""
    text = attempt.render(attempt.step.text)
    ask = attempt.render(attempt.step.question.ask)
    x = np.array(re.search(r"\| hours x \|(.*)\|", text)[1].split("|"), dtype=float)
    names = re.findall(r"\*(\w+)\*", re.search(r"\| rank \|.*", text)[0])
    y = np.array([("poor", "fair", "good").index(name) for name in names])
    a, *h = (float(each.replace("−", "-")) for each in re.findall(r"= (−?\d+(?:\.\d+)?)", text))
    assert a == pytest.approx(oracles.primal(x[:, None], y, attempt.given.C, "tfm")[0][0], abs=1e-4)
    if kind == "threshold":
        right = np.mean(oracles.flat_bottom(a * x, y, "tfm", int("h₂" in ask), np.ones(7)))
        return f"{right:.2f}", [f"{right + step:.2f}" for step in (-1, 0.03, 1)]
    if kind == "slack":
        j = int(re.search(r"student (\d)", ask)[1])
        i = int("h₂" in ask)
        right = max(0, 1 - (1 if y[j] > i else -1) * (a * x[j] - h[i]))
        return f"{right:.2f}", ["0", f"{-right:.2f}", f"{right - 1:.2f}", f"{right + 0.03:.2f}"]
    violators = [j for j, excess in enumerate(oracles.theorem3_excess(a * x, y, h)) if excess > 1e-6]
    if kind == "violators":
        return ", ".join(map(str, violators[::-1])), [
            "none",
            " ".join(map(str, {*violators} ^ {3})) or "0 1",
            "0 1 2 3 4 5 6",
        ]
    right = "3" if h[0] > h[1] else "2" if violators else "1"
    return right, [each for each in "123" if each != right]


def handed_in(number, wrong_first=(), **link):
    """Return a hand-in that solves "ranks" and all exercises, those in `wrong_first` at the second try."""
    work = opened("lessons", **({"homework": "ranks", "exercises": ",".join(EXERCISE_TITLES)} | link))
    send(work, "student_seed", number + 1)
    send(work, "student", f"=Student {number}")
    for _ in range(3):
        if "ranks" in wrong_first and attempt_of(work.context()).index == 0:
            send(work, "answer", "1")
        solve(work)
        send(work, "turn", 1)
    for kind in EXERCISE_TITLES:
        right, wrong = work_out(kind, attempt_of(work.context()))
        if kind in wrong_first:
            send(work, "hint")
            send(work, "answer", wrong[1])
        send(work, "answer", right)
        send(work, "turn", 1)
    file = work.refresh().story["contents"]["handIn"]
    return File(file["name"], file["content"].encode())


FORMATS = ROOT / "tests" / "formats"


def hand_in_of(work, name="file"):
    return File(name, work.refresh().story["contents"]["handIn"]["content"].encode())


def results(file):
    """Grade one hand-in. Return each task with its result, and the teacher's notices."""
    found = grade((file,))
    return [(mark.task, mark.result) for mark in found.students[0].marks], found.notices


def send_changes(work, actions):
    """Send the moves and settings of a challenge's `solution` or `near_miss`."""
    for index, x, y in actions.get("moves", ()):
        send(work, "move", index=index, x=x, y=y)
    for setting in filter(None, actions.get("settings", "").split("&")):
        send(work, *setting.split("="))


def reopen(work, file):
    return send(work, "hand-in file", file.content.decode())


FROZEN_HAND_IN = (ROOT / "tests" / "formats" / "hand-in-1.json").read_bytes()
