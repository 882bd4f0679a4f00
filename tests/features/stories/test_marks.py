"""A hand-in tells what the student did."""

import csv
import io
import json
import random
from dataclasses import dataclass

import pytest

from ordinal_lab.features.stories.answers import all_answers, answer_to
from ordinal_lab.features.stories.grading import grade
from ordinal_lab.features.stories.homework import EXERCISE_TITLES
from ordinal_lab.features.stories.navigation import attempt_of
from ordinal_lab.state.files import File
from tests.features.stories.students import (
    ANSWERS,
    FORMATS,
    STEPS,
    hand_in_of,
    results,
    send_changes,
    solve,
    work_out,
)
from tests.helpers import opened, send


@dataclass
class TaskLog:
    """What a student did on one task, noted apart from the app. The last two fields are about the current round."""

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
        self.has_tried = True
        self.is_closed = is_right

    @property
    def result(self):
        if self.solved_at_once is not None:
            return "right at once" if self.solved_at_once else "right later"
        if self.shown:
            return "shown"
        return "not solved" if self.attempts else "not tried"


def play_question(work, rng, log, right, wrong):
    if log.has_tried and rng.random() < 0.25:
        send(work, "show me")
        log.shown = log.is_closed = True
    elif rng.random() < 0.15:
        send(work, "answer", "no idea")
    else:
        is_right = rng.random() < 0.5
        send(work, "answer", right if is_right else wrong)
        log.note_attempt(is_right)


def play_challenge(work, rng, log, challenge):
    """Each turn ends with the given picture, so that no line is carried on to the next step."""
    if rng.random() < 0.25:
        send(work, "show me")
        log.shown = True
        if rng.random() < 0.5:
            send(work, "turn", rng.choice([-1, 1]))  # the shown line must not solve the step beside it
            return
    else:
        is_right = rng.random() < 0.5
        send(work, "put back")
        send_changes(work, challenge.solution if is_right else challenge.near_miss)
        log.note_attempt(is_right)
    send(work, "put back")


@pytest.mark.parametrize("seed", range(12))
def test_the_teachers_table_equals_what_random_students_did(seed):
    rng = random.Random(seed)
    work = opened("lessons", homework="margin,disorder", exercises=",".join(EXERCISE_TITLES))
    send(work, "student_seed", seed + 1)
    tasks = [name.split("-") for name, step in STEPS.items() if name[:3] in ("mar", "dis") and step.has_task]
    tasks += [["exercises", str(part)] for part in range(1, 5)]
    logs = {(lesson, part): TaskLog() for lesson, part in tasks}
    restarts = dict.fromkeys(["margin", "disorder", "exercises"], 0)
    for _ in range(rng.choice([12, 60])):
        lesson, part = rng.choice(tasks)
        log = logs[lesson, part]
        attempt = attempt_of(send(work, "place", lesson=lesson, part=int(part)))
        task = attempt.step.question or attempt.step.challenge
        if rng.random() < 0.08:
            send(work, "start again", lesson=lesson)
            restarts[lesson] += 1
            for each in (log for (name, _), log in logs.items() if name == lesson):
                each.is_closed = each.has_tried = False
        elif log.is_closed:
            continue
        elif task.hint and rng.random() < 0.2:
            send(work, "hint")
            log.hinted = True
        elif attempt.step.challenge:
            play_challenge(work, rng, log, task)
        elif lesson == "exercises":
            right, wrong = work_out(list(EXERCISE_TITLES)[int(part) - 1], attempt)
            play_question(work, rng, log, right, wrong[0])
        else:
            right = ANSWERS[f"{lesson}-{part}"]
            play_question(work, rng, log, right, "2" if right == "1" else "1")
    found = grade((hand_in_of(work),))
    rows = csv.DictReader(io.StringIO(found.csv().decode("utf-8-sig")))
    table = [[row[name] for name in ("result", "attempts", "hint used", "shown", "restarts")] for row in rows]
    assert table == [
        [log.result, *(str(int(each)) for each in (log.attempts, log.hinted, log.shown, restarts[lesson]))]
        for (lesson, _), log in logs.items()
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


def test_the_frozen_hand_in_of_format_2_gets_the_same_marks():
    [student] = grade((File("", (FORMATS / "hand-in-2.json").read_bytes()),)).students
    assert [(mark.result, mark.tries, mark.hinted, mark.shown) for mark in student.counted_marks] == [
        ("right later", 2, False, False),
        ("right at once", 1, True, False),
        ("right later", 2, False, True),
        ("right later", 2, False, False),
        ("not tried", 0, False, False),
    ]
    assert [mark.task for mark in student.marks if not mark.is_counted] == ["Step 1 (no longer in the lesson)"]


@pytest.mark.parametrize("reveal", [("turn", 1), ("answer", "1")], ids=["by key", "by option"])
def test_revealing_homework_in_a_presentation_counts_as_show_me(reveal):
    work = opened("lessons", homework="ranks", part="2")
    solve(work)
    send(work, "present", True)
    for part in (1, 2, 3, 1, 3):
        was_recorded = attempt_of(send(work, "place", lesson="ranks", part=part)).action_for_reveal is not None
        assert ("recorded" in work.refresh().story["next"]) == was_recorded
        send(work, *reveal)
    send(work, "present", False)
    solve(work)
    [student] = grade((hand_in_of(work),)).students
    marks = [(mark.result, mark.shown) for mark in student.marks]
    assert marks == [("shown", True), ("right at once", False), ("right later", True)]
    assert len(answer_to(work.state, STEPS["ranks-1"].key).actions) == 1


def test_a_presentation_records_a_reveal_of_earlier_homework_and_of_exercises_but_of_no_other_lesson():
    work = opened("lessons", homework="ranks")
    work.open("lessons", {"exercises": "slack", "present": "1"})
    for lesson in ("exercises", "ranks", "theorem", "lecture"):
        send(work, "place", lesson=lesson)
        send(work, "turn", 1)
    assert [key[:5] for key in all_answers(work.state)] == ["exerc", "ranks"]
