"""Exercises from a seed, held to an oracle, and a class's hand-ins."""

import csv
import io
import json
import re

import numpy as np
import pytest

from ordinal_lab.features.stories import hand_in
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.exercises import exercise
from ordinal_lab.features.stories.grading import grade
from ordinal_lab.features.stories.homework import EXERCISE_TITLES
from ordinal_lab.features.stories.navigation import attempt_of
from ordinal_lab.features.stories.story import Story
from ordinal_lab.features.stories.teach import graded
from ordinal_lab.state.files import File
from tests import oracles
from tests.features.stories.test_lessons import solve
from tests.helpers import opened, scene, send
from tests.problems import ROOT

FROZEN = (ROOT / "tests" / "formats" / "hand-in-1.json").read_bytes()


def by_hand(kind, attempt):
    """The right answer and some wrong ones, from nothing but the printed text."""
    text, ask = attempt.render(attempt.step.text), attempt.render(attempt.step.question.ask)
    x = np.array(re.search(r"\| hours x \|(.*)\|", text)[1].split("|"), dtype=float)
    names = re.findall(r"\*(\w+)\*", re.search(r"\| rank \|.*", text)[0])
    y = np.array([("poor", "fair", "good").index(name) for name in names])
    a, *h = (float(each.replace("−", "-")) for each in re.findall(r"= (−?\d+(?:\.\d+)?)", text))
    assert a == pytest.approx(oracles.primal(x[:, None], y, attempt.given.C, "tfm")[0][0], abs=1e-4)
    if kind == "threshold":
        right = np.mean(oracles.flat_bottom(a * x, y, "tfm", int("h₂" in ask), np.ones(7)))
        return f"{right:.2f}", [f"{right + step:.2f}" for step in (-1, 0.03, 1)]
    if kind == "slack":
        j, i = int(re.search(r"student (\d)", ask)[1]), int("h₂" in ask)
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


@pytest.mark.parametrize("kind", EXERCISE_TITLES)
def test_a_hundred_seeds_of_each_exercise_accept_the_right_answer_and_no_wrong_one(kind):
    context, scenes, answers = scene(), set(), set()
    for seed in range(100):
        attempt = Attempt(context, Story("", "", [exercise(kind, f"7-{seed}-0")]), 0).with_picture()
        right, wrong = by_hand(kind, attempt)
        assert attempt.at(attempt.submit_answer(right)).is_solved
        assert not any(attempt.at(attempt.submit_answer(each)).is_solved for each in wrong)
        assert attempt.render(attempt.step.question.because)
        scenes.add(attempt.render(attempt.step.text))
        answers.add(right)
    assert len(scenes) > 95
    assert len(answers) >= 3


def handed_in(number, slips=(), **link):
    """A student who does the lesson on ranks and all exercises, and first answers the `slips` wrongly."""
    work = opened("lessons", **({"homework": "ranks", "exercises": ",".join(EXERCISE_TITLES)} | link))
    send(work, "student_seed", number + 1)
    send(work, "student", f"=Student {number}")
    for _ in range(3):
        if "ranks" in slips and attempt_of(work.context()).index == 0:
            send(work, "answer", "1")
        solve(work)
        send(work, "turn", 1)
    for kind in EXERCISE_TITLES:
        right, wrong = by_hand(kind, attempt_of(work.context()))
        if kind in slips:
            send(work, "hint")
            send(work, "answer", wrong[1])
        send(work, "answer", right)
        send(work, "turn", 1)
    file = work.refresh().story["contents"]["handIn"]
    return File(file["name"], file["content"].encode())


def test_a_class_is_graded_and_bad_files_are_named_while_the_rest_count():
    files = [handed_in(i, slips=[["slack"], ["slack", "ranks"], []][i % 3]) for i in range(12)]
    bad = [File("cut.json", files[0].content[:-9]), File("again.json", files[1].content), File("photo.png", b"\x89PNG")]
    work = opened("teach", task="hand-ins")
    send(work, "collect", files[:5])
    found = graded(send(work, "collect", [*bad, *files[5:]]))
    assert [[mark.is_solved for mark in paper.marks] for paper in found.papers] == [[True] * 7] * 12
    assert [notice.split()[0] for notice in found.notices] == ["'cut.json'", "'again.json'", "'photo.png'"]
    first, second = found.commonest_mistakes()
    assert (first[0], first[1][:17], *first[2:]) == ("Exercises: A slack", "The sign is wrong", 8, 12)
    assert second[1:] == ("Yes", 4, 12)
    rows = list(csv.DictReader(io.StringIO(found.csv().decode("utf-8-sig"))))
    assert (len(rows), rows[0]["student"], sum(int(row["hint used"]) for row in rows)) == (84, "'=Student 0", 8)
    assert sum(row["result"] == "right later" for row in rows) == 12


def test_answers_are_graded_afresh_so_a_copied_or_edited_file_earns_nothing():
    def solved(change):
        document = json.loads(handed_in(0).content)
        change(document)
        return [mark.is_solved for mark in grade((File("", json.dumps(document).encode()),)).papers[0].marks]

    def forged(title, value):
        def change(document):
            for action in document["answers"][f"ranks/2/{title}"]["actions"]:
                action["value"] = value

        return solved(change)[:3]

    assert solved(lambda file: file["student"].update(student_seed=99)) == [True] * 3 + [False] * 4
    assert forged("A rank that nearly vanishes", "C=1&strategy=ffm") == [1, 1, 0]
    assert forged("A rank that nearly vanishes", "scene=AAAA&C=x") == [1, 1, 0]
    assert forged("One direction, many thresholds", "9") == [0, 1, 1]
    assert forged("One direction, many thresholds", "x") == [0, 1, 1]


def test_of_two_files_from_one_student_the_later_counts():
    work = opened("lessons", homework="ranks")
    files = []
    for name in ("early", "late"):
        files.append(File(name, work.refresh().story["contents"]["handIn"]["content"].encode()))
        solve(work)
    for order in (files, files[::-1]):
        found = grade(tuple(order))
        assert (found.papers[0].file, found.notices[0].split()[0]) == ("late", "'early'")


def test_each_student_has_their_own_scenes_and_starting_again_brings_new_ones():
    one, other = (opened("lessons", exercises="slack,threshold") for _ in range(2))
    keys = [
        attempt_of(each).step.key
        for each in (one.context(), other.context(), send(one, "start again", lesson="exercises"))
    ]
    assert (len(set(keys)), one.refresh().story["count"]) == (3, 2)
    assert opened("lessons", homework="nothing,ranks").notices[0].endswith("no lesson 'nothing'. Tell your teacher.")


def test_the_frozen_hand_in_of_format_1_gets_the_same_marks():
    [paper] = grade((File("frozen.json", FROZEN),)).papers
    assert (paper.name, hand_in.read(FROZEN).homework.seed) == ("=Student 4", 3)
    assert [mark.result for mark in paper.marks] == [
        "right later",
        *["right at once"] * 2,
        "right later",
        *["right at once"] * 3,
    ]


def test_starting_again_does_not_hide_a_first_attempt_from_the_teacher():
    work = opened("lessons", homework="ranks,why", lesson="ranks")
    for wrong in ("1", "2"):
        send(work, "answer", wrong)
        send(work, "start again", lesson="ranks")
    solve(work)
    [paper] = grade((File("", work.refresh().story["contents"]["handIn"]["content"].encode()),)).papers
    first, last = paper.marks[0], paper.marks[-1]
    assert (first.result, first.first, first.restarts, last.restarts) == ("right later", "Yes", 2, 0)
