"""Exercises from a seed, held to an oracle, and a class's hand-ins."""

import csv
import io
import json

import pytest

from ordinal_lab.features.stories import hand_in
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.exercises import exercise
from ordinal_lab.features.stories.grading import grade
from ordinal_lab.features.stories.homework import EXERCISE_TITLES
from ordinal_lab.features.stories.navigation import attempt_of
from ordinal_lab.features.stories.place import Place
from ordinal_lab.features.stories.story import Story
from ordinal_lab.features.stories.teaching import class_results
from ordinal_lab.state.files import File
from tests.features.stories.students import FROZEN_HAND_IN, STORIES, hand_in_of, handed_in, remarks_of, solve, work_out
from tests.helpers import opened, scene, send


@pytest.mark.parametrize("kind", EXERCISE_TITLES)
def test_a_hundred_seeds_of_each_exercise_accept_the_right_answer_and_no_wrong_one(kind):
    context = scene()
    scenes = set()
    answers = set()
    for seed in range(100):
        attempt = Attempt(context, Story("", "", [exercise(kind, f"7-{seed}-0")]), 0).with_picture()
        right, wrong = work_out(kind, attempt)
        assert attempt.at(attempt.submit_answer(right)).is_solved
        assert not any(attempt.at(attempt.submit_answer(each)).is_solved for each in wrong)
        assert attempt.render(attempt.step.question.because)
        scenes.add(attempt.render(attempt.step.text))
        answers.add(right)
    assert len(scenes) > 95
    assert len(answers) >= 3


def test_a_class_is_graded_and_bad_files_are_named_while_the_rest_count():
    files = [handed_in(i, wrong_first=[["slack"], ["slack", "ranks"], []][i % 3]) for i in range(12)]
    bad = [File("cut.json", files[0].content[:-9]), File("again.json", files[1].content), File("photo.png", b"\x89PNG")]
    work = opened("teach", task="hand-ins")
    send(work, "collect", files[:5])
    found = class_results(send(work, "collect", [*bad, *files[5:]]))
    assert [[mark.is_solved for mark in student.marks] for student in found.students] == [[True] * 7] * 12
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
        return [mark.is_solved for mark in grade((File("", json.dumps(document).encode()),)).students[0].marks]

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
        assert (found.students[0].file, found.notices[0].split()[0]) == ("late", "'early'")


def test_each_student_has_their_own_scenes_and_starting_again_brings_new_ones():
    one, other = (opened("lessons", exercises="slack,threshold") for _ in range(2))
    keys = [
        attempt_of(each).step.key
        for each in (one.context(), other.context(), send(one, "start again", lesson="exercises"))
    ]
    assert (len(set(keys)), one.refresh().story["count"]) == (3, 2)
    assert opened("lessons", homework="nothing,ranks").notices[0].endswith("no lesson 'nothing'. Tell your teacher.")


def test_the_frozen_hand_in_of_format_1_gets_the_same_marks():
    [student] = grade((File("frozen.json", FROZEN_HAND_IN),)).students
    assert (student.name, hand_in.read(FROZEN_HAND_IN).homework.seed) == ("=Student 4", 3)
    assert [mark.result for mark in student.marks] == [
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
    [student] = grade((File("", work.refresh().story["contents"]["handIn"]["content"].encode()),)).students
    first = student.marks[0]
    last = student.marks[-1]
    assert (first.result, first.first_answer, first.restarts, last.restarts) == ("right later", "Yes", 2, 0)


@pytest.mark.parametrize("lessons", [["ranks", "why"], ["why", "ranks"], ["theorem", "lecture", "margin"]])
def test_next_leads_through_the_homework_in_the_order_in_which_it_was_set(lessons):
    work = opened("lessons", homework=",".join([*lessons, "nothing"]), exercises="slack")
    expected = [*lessons, "exercises"]
    entries = work.refresh().story["contents"]["stories"]
    assert [entry["name"] for entry in entries if entry["group"] == "Your homework"] == expected
    assert not work.refresh().story["hasBack"]
    visited = [work.state[Place].lesson]
    while work.refresh().story["next"]:
        assert "last of your homework" not in remarks_of(work)
        visited.append(send(work, "turn", 1)[Place].lesson)
    assert list(dict.fromkeys(visited)) == expected
    assert "last of your homework" in remarks_of(work)


def test_after_a_second_link_the_student_can_go_back_to_earlier_homework_and_hand_it_in():
    work = opened("lessons", homework="dual")  # it gets no answer, so it is not worth listing
    work.open("lessons", {"homework": "ranks", "exercises": "slack", "homework_seed": "3"})
    solve(work)
    first = hand_in_of(work)
    work.open("lessons", {"homework": "why"})
    assert "earlier homework" in remarks_of(work)
    [entry] = work.refresh().story["contents"]["otherHomework"]
    assert STORIES["ranks"].title in entry["title"]
    assert send(work, "open homework", entry["query"])[Place].lesson == "ranks"
    assert hand_in_of(work) == first


def test_only_an_exercise_that_is_opened_has_its_scene_drawn():
    exercise.cache_clear()
    opened("lessons", homework="ranks", exercises="slack,verdict").refresh()
    assert exercise.cache_info().currsize == 0
    assert "What is the slack" in str(opened("lessons", lesson="exercises").refresh().story)
    assert exercise.cache_info().currsize == 1
