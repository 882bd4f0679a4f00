import re

import pytest

from ordinal_core.errors import InputError
from ordinal_lab.features.stories.catalogue import catalogue
from ordinal_lab.features.stories.page import attempt_of, picture
from ordinal_lab.state.scene import Settings
from tests.app.helpers import (
    opened,
    send,
)

LESSONS, NOTICES = catalogue()
STEPS = {f"{name}-{i}": step for name, lesson in LESSONS.items() for i, step in enumerate(lesson.steps, 1)}
CHALLENGES = [name for name, step in STEPS.items() if step.challenge]
# The option that each explanation was written for, from 1.
ANSWERS = {
    "margin-3": 1,
    "ranks-1": 1,
    "dual-2": 3,
    "thresholds-1": 2,
    "disorder-1": 3,
    "theorem-1": 2,
    "critically-1": 2,
    "critically-3": 2,
    "critically-7": 2,
    "critically-8": 2,
}


def at(name):
    lesson, part = name.rsplit("-", 1)
    return opened("lessons", lesson=lesson, part=part)


def attempt_at(name):
    return attempt_of(at(name).context())


def after(attempt, actions):
    return attempt_of(attempt.work.at(attempt.acted(actions)))


def test_seven_lessons_each_ask_something():
    assert (len(LESSONS), NOTICES) == (7, [])
    assert all(any(step.question or step.challenge for step in lesson.steps) for lesson in LESSONS.values())
    assert [name for name, step in STEPS.items() if step.question] == list(ANSWERS)


@pytest.mark.parametrize("name", STEPS)
def test_every_step_reads_and_draws_and_types_no_number(name):
    attempt, step = attempt_at(name), STEPS[name]
    texts = [step.text, *([step.question.ask, step.question.because, *step.question.options] if step.question else [])]
    for text in texts + ([step.challenge.task, step.challenge.hint] if step.challenge else []):
        assert not re.search(r"\d\.\d", re.sub(r"\{\{.*?\}\}", "", text))
        assert not re.search(r"[{}]{2}|\b(nan|inf|None)\b", re.sub(r"\$.*\$", "", attempt.render(text)))
    assert picture(attempt.work).figure["data"]


@pytest.mark.parametrize("name", ANSWERS)
def test_the_model_gives_the_answer_that_is_explained(name):
    work = at(name)
    assert attempt_of(work.context()).right_option() + 1 == ANSWERS[name]
    assert attempt_of(send(work, "move", index=0, x=1, y=1)).has_strayed
    attempt = attempt_of(send(work, "answer", 0))  # the explanation is about the step's own points, so they come back
    assert (attempt.is_done, attempt.has_strayed) == (True, False)
    assert attempt.work.settings != attempt.step.scene[Settings]


@pytest.mark.parametrize("name", CHALLENGES)
def test_every_challenge_is_solvable_and_rejects_a_wrong_attempt(name):
    challenge, work = STEPS[name].challenge, at(name)
    first = attempt_of(work.context())
    assert not first.passes()
    assert challenge.near_miss
    assert not after(first, challenge.near_miss).passes()
    assert not attempt_of(send(work, "clear")).is_done
    right = attempt_of(send(work, "show me"))
    assert (right.passes(), right.is_done) == (True, True)
    assert right.render(challenge.praise)


def test_each_step_has_its_own_points_and_undo_and_leaves_the_playground_alone():
    work = at("disorder-2")
    moved = send(work, "move", index=0, x=1, y=1).points
    assert not send(work, "place", lesson="theorem", part=1).can_undo
    assert send(work, "place", lesson="disorder", part=2).points is moved
    assert work.address() == {"lesson": "disorder", "part": "2"}
    assert not send(work, "undo").points.is_edited


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("critically-4", "h₁ = 4, outside the gap. **With the weights** it gives 2,"),
        ("critically-5", "Here 0 of 3 are"),
        ("critically-6", "λ = 0.5, which is C/2, and a slack of 0."),
        ("critically-2", "as here: 7 and 7"),
        ("thresholds-2", "= **1**, the corner"),
    ],
)
def test_the_counterexamples_say_what_they_claim(name, words):
    assert words in " ".join(attempt_at(name).render(STEPS[name].text).split())


def test_a_line_placed_by_hand_is_scored_at_the_same_C():
    attempt = after(attempt_at("margin-1"), {"moves": [[0, 3, 0], [1, 4, 0]]})  # a = (1, 0) and h = 3
    slacks = [0.2, 0.7, 1.1, 1.0, 0.3]  # of the low objects right of 2, and the high ones left of 4
    assert pytest.approx(1 + 2 * sum(slacks)) == attempt.now.yours.J


def test_a_teacher_adds_a_lesson_with_a_file(tmp_path, monkeypatch):
    step = '[[steps]]\ntitle = "A"\nscene = "http://localhost:8501/?preset=disorder"\ntext = "{{ tfm.h[%d] }}"\n'
    (tmp_path / "mine.toml").write_text('title = "Mine"\n' + step % 1 + step % 9)
    (tmp_path / "broken.toml").write_text('title = "No steps"')
    monkeypatch.setenv("ORDINAL_LAB_LESSONS", str(tmp_path))
    lessons, notices = catalogue()
    good, bad = lessons["mine"].steps
    assert attempt_at("mine-1").render(good.text) == "2.4"
    assert "broken.toml was left out: it has no 'steps'" in notices[0]
    with pytest.raises(InputError, match="cannot be filled in"):
        attempt_at("mine-2").render(bad.text)
