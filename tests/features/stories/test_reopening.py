"""A student opens their hand-in to go on elsewhere, and the work of two students is never mixed."""

import pytest

from ordinal_lab.features.stories.grading import grade
from ordinal_lab.features.stories.navigation import attempt_of
from ordinal_lab.features.stories.student import Student
from ordinal_lab.state.files import File
from tests.features.stories.students import (
    FORMATS,
    FROZEN_HAND_IN,
    hand_in_of,
    remarks_of,
    reopen,
    results,
    solve,
    work_out,
)
from tests.helpers import opened, send


@pytest.mark.parametrize("name", ["hand-in-1.json", "hand-in-2.json"])
def test_a_reopened_hand_in_gives_the_same_marks(name):
    frozen = File(name, (FORMATS / name).read_bytes())
    work = opened("lessons")
    reopen(work, frozen)
    assert work.refresh().story["states"] == ["solved"] * 3
    assert grade((hand_in_of(work, name),)) == grade((frozen,))


def test_a_student_goes_on_at_another_computer_and_keeps_what_they_did_at_both():
    link = {"homework": "ranks", "exercises": "slack,verdict"}
    home = opened("lessons", **link)
    campus = opened("lessons", **link)
    for work, part, kind in ((home, 1, "slack"), (campus, 2, "verdict")):
        send(work, "place", lesson="ranks", part=part)
        solve(work)
        send(work, "answer", work_out(kind, attempt_of(send(work, "place", lesson="exercises", part=part)))[0])
        send(work, "student", "Zoë")
    assert reopen(campus, hand_in_of(home))[Student].name == "Zoë"
    assert "Right" in remarks_of(campus)
    marks = [result for _, result in results(hand_in_of(campus))[0]]
    assert marks == ["right at once", "right at once", "not tried", "right at once", "right at once"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (FROZEN_HAND_IN, "holds the answers of 'Zoë'"),
        (FROZEN_HAND_IN[:99], "cut short"),
        (b"x" * 2_000_001, "too large"),
        (b"# Notes\nBring the laptop", "not an Ordinal Lab hand-in"),
    ],
    ids=["another student's", "damaged", "large", "other file"],
)
def test_a_file_that_cannot_be_reopened_changes_nothing(content, words):
    work = opened("lessons", homework="ranks")
    solve(work)
    send(work, "student", "Zoë")
    before = hand_in_of(work)
    reopen(work, File("", content))
    assert (hand_in_of(work), words in work.refusal.text) == (before, True)


def student_with_an_answer(name, seed, part):
    work = opened("lessons", homework="ranks", part=str(part))
    send(work, "student_seed", seed)
    send(work, "student", name)
    solve(work)
    return work


@pytest.mark.parametrize(
    ("in_browser", "in_file", "is_opened"),
    [
        (("", 1), ("Bo", 2), False),
        (("Ann", 1), ("", 2), False),
        (("", 1), ("", 2), False),
        (("Ann", 1), ("Bo", 2), False),
        (("Ann", 1), ("Bo", 1), False),
        (("", 1), ("Bo", 1), True),
        (("zoe\u0308  li", 1), ("Zoë Li", 2), True),
    ],
)
def test_a_hand_in_is_added_only_to_the_answers_of_the_same_student(in_browser, in_file, is_opened):
    work = student_with_an_answer(*in_browser, part=1)
    before = hand_in_of(work)
    reopen(work, hand_in_of(student_with_an_answer(*in_file, part=2)))
    if is_opened:
        assert work.refresh().story["states"] == ["solved", "solved", "open"]
    else:
        assert hand_in_of(work) == before
        assert "another browser" in work.refusal.text


def test_a_student_without_homework_can_give_their_name_as_the_refusal_says():
    file = hand_in_of(student_with_an_answer("Bo", 2, part=2))
    work = opened("lessons", lesson="ranks")
    assert not work.refresh().story["contents"]["hasAnswers"]
    solve(work)
    reopen(work, file)
    assert "type 'Bo' as Your name" in work.refusal.text
    assert work.refresh().story["contents"]["hasAnswers"]
    send(work, "student", "Bo")
    reopen(work, file)
    assert work.refresh().story["states"] == ["solved", "solved", "open"]
