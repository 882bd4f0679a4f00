"""A hand-in tells what the student did, also after the lesson is revised and on another computer."""

import csv
import io
import json
import random
from dataclasses import dataclass

import pytest

from ordinal_lab.features.stories.grading import grade
from ordinal_lab.features.stories.homework import EXERCISE_TITLES
from ordinal_lab.features.stories.navigation import attempt_of
from ordinal_lab.features.stories.student import Student
from ordinal_lab.state.files import File
from tests.features.stories.test_homework import FROZEN, by_hand
from tests.features.stories.test_lessons import ANSWERS, STEPS, said, solve
from tests.helpers import opened, send
from tests.problems import ROOT

FORMATS = ROOT / "tests" / "formats"


def hand_in_of(work, name="file"):
    return File(name, work.refresh().story["contents"]["handIn"]["content"].encode())


def results(file):
    found = grade((file,))
    return [(mark.task, mark.result) for mark in found.papers[0].marks], found.notices


@dataclass
class Diary:
    """What an onlooker notes of one task. The last two fields are about the present round."""

    attempts: int = 0
    solved_at_once: bool | None = None
    hinted: bool = False
    shown: bool = False
    is_closed: bool = False
    has_tried: bool = False

    def note_attempt(self, is_right):
        if is_right and self.solved_at_once is None:
            self.solved_at_once = self.attempts == 0 and not self.shown
        self.attempts += 1
        self.has_tried, self.is_closed = True, is_right

    @property
    def result(self):
        if self.solved_at_once is not None:
            return "right at once" if self.solved_at_once else "right later"
        if self.shown:
            return "shown"
        return "not solved" if self.attempts else "not tried"


def act(work, actions):
    for index, x, y in actions.get("moves", ()):
        send(work, "move", index=index, x=x, y=y)
    for setting in filter(None, actions.get("settings", "").split("&")):
        send(work, *setting.split("="))


def play_question(work, rng, diary, right, wrong):
    if diary.has_tried and rng.random() < 0.25:
        send(work, "show me")
        diary.shown = diary.is_closed = True
    elif rng.random() < 0.15:
        send(work, "answer", "no idea")
    else:
        is_right = rng.random() < 0.5
        send(work, "answer", right if is_right else wrong)
        diary.note_attempt(is_right)


def play_challenge(work, rng, diary, challenge):
    """Each turn ends with the given picture, so that no line is carried on to the next step."""
    if rng.random() < 0.25:
        send(work, "show me")
        diary.shown = True
        if rng.random() < 0.5:
            send(work, "turn", rng.choice([-1, 1]))  # the shown line must not solve the step beside it
            return
    else:
        is_right = rng.random() < 0.5
        send(work, "put back")
        act(work, challenge.solution if is_right else challenge.near_miss)
        diary.note_attempt(is_right)
    send(work, "put back")


@pytest.mark.parametrize("seed", range(12))
def test_the_teachers_table_equals_what_random_students_did(seed):
    rng = random.Random(seed)
    work = opened("lessons", homework="margin,disorder", exercises=",".join(EXERCISE_TITLES))
    send(work, "student_seed", seed + 1)
    tasks = [name.split("-") for name, step in STEPS.items() if name[:3] in ("mar", "dis") and step.has_task]
    tasks += [["exercises", str(part)] for part in range(1, 5)]
    diaries = {(lesson, part): Diary() for lesson, part in tasks}
    restarts = dict.fromkeys(["margin", "disorder", "exercises"], 0)
    for _ in range(rng.choice([12, 60])):
        lesson, part = rng.choice(tasks)
        diary, attempt = diaries[lesson, part], attempt_of(send(work, "place", lesson=lesson, part=int(part)))
        task = attempt.step.question or attempt.step.challenge
        if rng.random() < 0.08:
            send(work, "start again", lesson=lesson)
            restarts[lesson] += 1
            for each in (diary for (name, _), diary in diaries.items() if name == lesson):
                each.is_closed = each.has_tried = False
        elif diary.is_closed:
            continue
        elif task.hint and rng.random() < 0.2:
            send(work, "hint")
            diary.hinted = True
        elif attempt.step.challenge:
            play_challenge(work, rng, diary, task)
        elif lesson == "exercises":
            right, wrong = by_hand(list(EXERCISE_TITLES)[int(part) - 1], attempt)
            play_question(work, rng, diary, right, wrong[0])
        else:
            right = ANSWERS[f"{lesson}-{part}"]
            play_question(work, rng, diary, right, "2" if right == "1" else "1")
    found = grade((hand_in_of(work),))
    rows = csv.DictReader(io.StringIO(found.csv().decode("utf-8-sig")))
    table = [[row[name] for name in ("result", "attempts", "hint used", "shown", "restarts")] for row in rows]
    assert table == [
        [diary.result, *(str(int(each)) for each in (diary.attempts, diary.hinted, diary.shown, restarts[lesson]))]
        for (lesson, _), diary in diaries.items()
    ]
    assert found.notices == []


def test_a_shown_line_earns_nothing_in_any_step_that_shares_it_even_through_undo():
    work = opened("lessons", homework="margin", lesson="margin", part="2")
    send(work, "show me")
    send(work, "move", index=0, x=2.48, y=2.0)
    send(work, "turn", -1)
    for _ in range(4):
        assert not attempt_of(work.context()).is_solved
        send(work, "undo")
    assert [result for _, result in results(hand_in_of(work))[0][:2]] == ["not tried", "shown"]


def test_a_line_of_ones_own_that_is_carried_to_the_next_step_is_no_attempt_there():
    work = opened("lessons", homework="margin")
    solve(work)
    send(work, "turn", 1)
    assert [result for _, result in results(hand_in_of(work))[0][:2]] == ["right at once", "not tried"]


def test_every_task_of_a_format_1_hand_in_is_still_found_and_still_right():
    frozen = File("frozen", (FORMATS / "hand-in-1-every-lesson.json").read_bytes())
    marks, _ = results(frozen)
    assert [result for _, result in marks] == ["right at once"] * len(json.loads(frozen.content)["answers"])


def step(title, answer, extra=""):
    question = f'[steps.question]\nask = "What is {answer}?"\nanswer = "{answer}"\nbecause = "So."\n'
    return f'[[steps]]\ntitle = "{title}"\ntext = ""\nscene = "preset=disorder"\n{extra}\n{question}'


TEXT = '[[steps]]\ntitle = "Text"\ntext = "Read this."\n'
ONE, TWO = step("One", 1), step("Two", 2)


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
    document = json.loads(FROZEN) | {"homework": {"homework": ["mine"]}, "answers": answers}
    publish(*steps)
    assert results(File("", json.dumps(document).encode()))[0] == expected


def reopen(work, file):
    return send(work, "hand-in file", file.content.decode())


@pytest.mark.parametrize("name", ["hand-in-1.json", "hand-in-2.json"])
def test_a_reopened_hand_in_gives_the_same_marks(name):
    frozen, work = File(name, (FORMATS / name).read_bytes()), opened("lessons")
    reopen(work, frozen)
    assert work.refresh().story["states"] == ["solved"] * 3
    assert grade((hand_in_of(work, name),)) == grade((frozen,))


def test_the_frozen_hand_in_of_format_2_gets_the_same_marks():
    [paper] = grade((File("", (FORMATS / "hand-in-2.json").read_bytes()),)).papers
    assert [(mark.result, mark.tries, mark.hinted, mark.shown) for mark in paper.marks] == [
        ("right later", 2, False, False),
        ("right at once", 1, True, False),
        ("right later", 2, False, True),
        ("right later", 2, False, False),
        ("not tried", 0, False, False),
    ]


def test_a_student_goes_on_at_another_computer_and_keeps_what_they_did_at_both():
    link = {"homework": "ranks", "exercises": "slack,verdict"}
    home, campus = opened("lessons", **link), opened("lessons", **link)
    for work, part, kind in ((home, 1, "slack"), (campus, 2, "verdict")):
        send(work, "place", lesson="ranks", part=part)
        solve(work)
        send(work, "answer", by_hand(kind, attempt_of(send(work, "place", lesson="exercises", part=part)))[0])
    send(home, "student", "Zoë")
    assert reopen(campus, hand_in_of(home))[Student].name == "Zoë"
    assert "Right" in said(campus)
    marks = [result for _, result in results(hand_in_of(campus))[0]]
    assert marks == ["right at once", "right at once", "not tried", "right at once", "right at once"]


@pytest.mark.parametrize(
    ("content", "words"),
    [(FROZEN, "holds the answers of 'Zoë'"), (FROZEN[:99], "cut short"), (b"x" * 2_000_001, "too large")],
    ids=["another student's", "damaged", "large"],
)
def test_a_file_that_cannot_be_reopened_changes_nothing(content, words):
    work = opened("lessons", homework="ranks")
    solve(work)
    send(work, "student", "Zoë")
    before = hand_in_of(work)
    reopen(work, File("", content))
    assert (hand_in_of(work), words in work.refusal.text) == (before, True)
