"""Revising a lesson costs no student an answer, and leaves their hand-ins gradable."""

import csv
import io
import json

import pytest

from ordinal_lab.features.stories.grading import grade
from ordinal_lab.features.stories.homework_controls import student_rows
from ordinal_lab.features.stories.teaching import are_results_outdated, class_results
from ordinal_lab.state.files import File
from tests.engine.test_sequences_of_events import restarted
from tests.features.stories.students import FROZEN_HAND_IN, hand_in_of, remarks_of, reopen, results
from tests.helpers import opened, send


def step(title, answer, extra=""):
    question = f'[steps.question]\nask = "What is {answer}?"\nanswer = "{answer}"\nbecause = "So."\n'
    return f'[[steps]]\ntitle = "{title}"\ntext = ""\nscene = "preset=disorder"\n{extra}\n{question}'


TEXT = '[[steps]]\ntitle = "Text"\ntext = "Read this."\n'
ONE = step("One", 1)
TWO = step("Two", 2)


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Write a text of the lesson "mine". Each goes into a folder of its own, so that none is taken for the last."""

    def write(*steps, top=""):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        (folder / "mine.toml").write_text(f'title = "Mine"\n{top}\n{"".join(steps)}')
        monkeypatch.setenv("ORDINAL_LAB_LESSONS", str(folder))

    return write


@pytest.fixture
def student(publish):
    """A student who answered "One" wrongly and "Two" rightly."""
    publish(ONE, TWO)
    work = opened("lessons", homework="mine")
    send(work, "answer", "9")
    send(work, "turn", 1)
    send(work, "answer", "2")
    return work


@pytest.mark.parametrize(
    ("steps", "states", "is_noticed"),
    [
        ([TEXT, TWO, ONE], ["no task", "solved", "open"], False),
        ([ONE, TWO.replace('"Two"', '"Renamed"')], ["open", "solved"], False),
        ([step("New", 3), ONE, TWO], ["open", "open", "solved"], True),
        ([ONE, step("Two", 5)], ["open", "solved"], True),
        ([ONE, step("Renamed", 5, 'formerly = "Two"')], ["open", "solved"], True),
        ([ONE, TWO, TWO.replace("2", "7")], ["open", "solved", "open"], True),
        ([ONE], ["open"], True),
        ([ONE, TWO.replace("preset=disorder", "preset=nothing")], ["open", "no task"], True),
    ],
    ids=["moved", "retitled", "added", "rewritten", "both", "same title", "removed", "broken"],
)
def test_a_revision_costs_no_answer_and_leaves_a_stored_hand_in_gradable(student, publish, steps, states, is_noticed):
    stored = hand_in_of(student)
    publish(*steps)
    send(student, "place", lesson="mine")
    assert student.refresh().story["states"] == states
    marks, notices = results(stored)
    assert (sorted(result for _, result in marks), bool(notices)) == (["not solved", "right at once"], is_noticed)
    later = [result for _, result in results(hand_in_of(student))[0]]
    assert (later.count("not solved"), later.count("right at once")) == (1, 1)


def test_a_hand_in_is_graded_after_a_new_edition_and_without_its_lesson(student, publish, monkeypatch):
    stored = hand_in_of(student)
    publish(ONE, TWO, top="edition = 2")
    send(student, "place", lesson="mine")
    assert student.refresh().story["states"] == ["open", "open"]
    for words in ("is not as it was", "lacks the lesson 'mine'"):
        marks, [notice] = results(stored)
        assert ([result for _, result in marks], words in notice) == (["not solved", "right at once"], True)
        monkeypatch.delenv("ORDINAL_LAB_LESSONS", raising=False)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([TEXT, ONE, TWO], [("2. One", "not solved"), ("3. Two", "right at once")]),
        (
            [step("Two", 2, "formerly = 2"), step("New", 3), step("One", 1, "formerly = 1")],
            [("1. Two", "right at once"), ("3. One", "not solved")],
        ),
        ([ONE], [("1. One", "not solved"), ("Step 2 (no longer in the lesson)", "not graded")]),
    ],
)
def test_a_format_1_hand_in_follows_its_steps(publish, steps, expected):
    answers = {"mine 1": {"tries": ["9"]}, "mine 2": {"tries": ["2"]}}
    document = json.loads(FROZEN_HAND_IN) | {"homework": {"homework": ["mine"]}, "answers": answers}
    publish(*steps)
    assert results(File("", json.dumps(document).encode()))[0] == expected


def csv_rows(*files):
    return list(csv.DictReader(io.StringIO(grade(files).csv().decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("steps", "top", "solved", "counted"),
    [([TWO], "", "1 of 1", "10"), ([ONE], "", "0 of 1", "10"), ([ONE, TWO], "edition = 2", "0 of 2", "1100")],
    ids=["a failed task", "a solved task", "an edition"],
)
def test_a_task_that_was_gone_before_the_hand_in_is_listed_but_not_counted(
    student, publish, steps, top, solved, counted
):
    before = hand_in_of(student, "before")
    publish(*steps, top=top)
    send(student, "place", lesson="mine")
    after = hand_in_of(student, "after")
    elsewhere = opened("lessons")
    reopen(elsewhere, after)
    for files in ([after], [before, after], [after, before], [hand_in_of(elsewhere)]):
        [row] = student_rows(grade(tuple(files)))
        assert (row["Solved"], row["Mine"], row["Right at once"]) == (solved, solved, solved[0])
        rows = csv_rows(*files)
        assert "".join(row["counted"] for row in rows) == counted
        assert {"not solved", "right at once"} <= {row["result"] for row in rows}
    assert grade((after,)).notices == []
    assert student_rows(grade((before,)))[0]["Solved"] == "1 of 2"


def test_a_removed_task_counts_again_once_the_lesson_names_its_successor(student, publish):
    publish(ONE, step("Renamed", 5))
    send(student, "place", lesson="mine")
    stored = hand_in_of(student)
    publish(ONE, step("Renamed", 5, 'formerly = "Two"'))
    assert results(stored)[0] == [("1. One", "not solved"), ("2. Renamed", "right at once")]


def number_question(key):
    return step("Sum", 7).replace('answer = "7"', f'answer = "{key}"')


def choice_question(options, right, ask="Which?"):
    question = f'ask = "{ask}"\noptions = {options}\nanswer = {options.index(right) + 1}\nbecause = "So."\n'
    return f'[[steps]]\ntitle = "Pet"\ntext = ""\nscene = "preset=disorder"\n[steps.question]\n{question}'


@pytest.mark.parametrize(
    ("typed", "result"),
    [(["7"], "right at once"), (["8"], "right at once"), (["9", "7"], "right later"), (["9"], "not solved")],
)
def test_after_a_key_is_corrected_an_answer_is_right_by_either_key(publish, typed, result):
    publish(number_question(8))
    work = opened("lessons", homework="mine")
    for text in typed:
        send(work, "answer", text)
    stored = hand_in_of(work)
    publish(number_question(7))
    work = restarted(work)
    assert work.refresh().story["states"] == ["open" if result == "not solved" else "solved"]
    assert ("revised after you solved it" in remarks_of(work)) == (typed == ["8"])
    for file in (stored, hand_in_of(work)):
        marks, [notice] = results(file)
        assert marks == [("1. Sum", result)]
        assert "either key" in notice


def test_after_a_check_is_corrected_a_solved_challenge_stays_solved(publish):
    challenge = '[steps.challenge]\ntask = "Raise C."\nhint = ""\nsolution = {}\ncheck = "now.C > 5"\n'
    publish(TEXT + challenge)
    work = opened("lessons", homework="mine")
    send(work, "C", 6)
    stored = hand_in_of(work)
    publish(TEXT + challenge.replace("5", "50"))
    marks, [notice] = results(stored)
    assert marks == [("1. Text", "right at once")]
    assert "either key" in notice


@pytest.mark.parametrize(
    ("revised", "result"),
    [
        (choice_question(["Dog", "Emu", "Cat"], "Dog"), "not solved"),
        (choice_question(["Dog", "Emu", "Cat"], "Cat"), "right at once"),
        (choice_question(["Ant", "Bee"], "Ant", ask="And now?"), "not solved"),
        (TEXT, "not solved"),
    ],
    ids=["reordered", "reordered and corrected", "rewritten", "removed"],
)
def test_a_chosen_option_is_graded_and_named_by_its_words(publish, revised, result):
    publish(choice_question(["Cat", "Dog", "Emu"], "Dog"))
    work = opened("lessons", homework="mine")
    send(work, "answer", "1")
    stored = hand_in_of(work)
    publish(revised)
    [row] = csv_rows(stored)
    assert (row["first answer"], row["result"]) == ("Cat", result)


def test_the_student_sees_their_wrong_option_in_its_new_place(publish):
    publish(choice_question(["Cat", "Dog", "Emu"], "Dog"))
    work = opened("lessons", homework="mine")
    send(work, "answer", "1")
    publish(choice_question(["Dog", "Emu", "Cat"], "Dog"))
    send(work, "place", lesson="mine")
    [task] = work.refresh().story["tasks"]
    assert [option["tone"] for option in task["options"]] == ["", "", "warning"]
    assert grade((hand_in_of(work),)).commonest_mistakes() == [("Mine: 1. Pet", "Cat", 1, 1)]


def test_collected_hand_ins_are_graded_again_once_the_key_is_corrected(publish):
    publish(number_question(8))
    work = opened("lessons", homework="mine")
    send(work, "answer", "7")
    teacher = opened("teach", task="hand-ins")
    context = send(teacher, "collect", [hand_in_of(work)])
    assert not are_results_outdated(context)
    assert student_rows(class_results(context))[0]["Solved"] == "0 of 1"
    publish(number_question(7))
    assert are_results_outdated(teacher.context())
    assert student_rows(class_results(send(teacher, "grade again")))[0]["Solved"] == "1 of 1"
