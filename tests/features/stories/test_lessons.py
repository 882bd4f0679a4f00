"""Every built-in story is played, as a student and as a lecturer would."""

import re

import pytest

from ordinal_lab.features.stories import checks
from ordinal_lab.features.stories.catalogue import NO_PAGES
from ordinal_lab.features.stories.navigation import attempt_of
from ordinal_lab.features.stories.place import Place
from ordinal_lab.state.scene import Plane
from tests.features.stories.students import ANSWERS, STEPS, STORIES, at, remarks_of, solve
from tests.helpers import opened, send

CHALLENGES = [name for name, step in STEPS.items() if step.challenge]


def test_every_question_has_its_answer_here_and_the_lecture_takes_45_minutes_with_notes():
    assert {name for name, step in STEPS.items() if step.question} == set(ANSWERS)
    assert sum(step.minutes for step in STORIES["lecture"].steps) == 45
    assert all(step.notes for step in STORIES["lecture"].steps)


@pytest.mark.parametrize(
    ("name", "steps", "topic"),
    [
        ("margin", 3, "margin"),
        ("ranks", 2, "ranks"),
        ("dual", 3, "dual"),
        ("thresholds", 3, "threshold"),
        ("disorder", 2, "cross"),
        ("theorem", 3, "Theorem 3"),
        ("critically", 8, "paper"),
    ],
)
def test_the_released_links_open_their_topic(name, steps, topic):
    work = at(f"{name}-{steps}")
    assert (work.notices, topic in work.refresh().story["story"]) == ((), True)


@pytest.mark.parametrize("name", STEPS)
def test_every_step_passes_the_checks_for_teachers_files_and_reads(name):
    story = STORIES[name.rsplit("-", 1)[0]]
    part = int(name.rsplit("-", 1)[1]) - 1
    checks.check(story, part, NO_PAGES)
    assert (STEPS[name].fault, checks.find_warning(story, part, NO_PAGES)) == ("", None)
    assert not re.search(r"\d\.\d", re.sub(r"\{\{.*?\}\}", "", STEPS[name].text))
    text = re.sub(r"<math.*</math>", "", at(name).refresh().story["text"]["html"])
    assert not re.search(r"[{}*\[]|\b(nan|inf|None)\b", text)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_wrong_answer_is_explained_and_can_be_tried_again(name):
    work = at(name)
    question = STEPS[name].question
    wrong = [str(i) for i in range(1, len(question.options) + 1) if str(i) != ANSWERS[name]]
    wrong = wrong or [f"{value:.2f}" for value, _ in attempt_of(work.context()).quiz.mistakes()]
    for answer in wrong:
        assert not attempt_of(send(work, "answer", answer)).is_solved
        assert "Not quite" in remarks_of(work)
        assert name.startswith("lecture") or attempt_of(work.context()).quiz.explanation(answer)
    attempt = attempt_of(send(work, "answer", ANSWERS[name]))
    assert (attempt.is_solved, attempt.is_picture_changed, attempt.tries) == (True, False, [*wrong, ANSWERS[name]])
    assert "Right" in remarks_of(work)


@pytest.mark.parametrize("name", CHALLENGES)
def test_a_challenge_is_solved_by_doing_it_and_not_by_show_me(name):
    work = at(name)
    challenge = STEPS[name].challenge
    assert challenge.near_miss
    shown = attempt_of(send(work, "show me"))
    assert (shown.passes(), shown.is_solved) == (True, False)
    assert not attempt_of(send(work, "put back")).passes()
    assert not attempt_of(send(work, "undo")).is_solved
    send(work, "put back")
    solve(work)
    assert attempt_of(work.context()).is_solved
    assert "Solved" in remarks_of(work)


def test_a_lesson_is_complete_once_solved_and_start_again_really_does():
    work = at("ranks-1")
    for _ in range(2):
        send(work, "answer", "1")
        send(work, "show me")
        send(work, "turn", 1)
    send(work, "show me")
    assert "Still to solve: steps 1, 2, 3" in remarks_of(work)
    send(work, "start again", lesson="ranks")
    assert work.refresh().story["states"] == ["open"] * 3
    assert not send(work, "place", lesson="ranks", part=3).points.is_edited
    for part in (1, 2, 3):
        send(work, "place", lesson="ranks", part=part)
        solve(work)
    assert "✓ Complete" in remarks_of(work)
    listed = {each["name"]: each["progress"] for each in work.refresh().story["contents"]["stories"]}
    assert (listed["ranks"], listed["dual"]) == ("✓ complete", "0 of 5 solved")


@pytest.mark.parametrize(("typed", "is_right"), [("0,55", True), (" 11/20", True), ("0.6", False), ("−0.55", False)])
def test_a_number_may_be_written_in_the_usual_ways(typed, is_right):
    assert attempt_of(send(at("margin-3"), "answer", typed)).is_solved == is_right


@pytest.mark.parametrize("typed", ["", "half", "1/0", "1e999", "٣", "9" * 61])
def test_what_is_no_number_is_no_attempt(typed):
    work = at("margin-3")
    assert attempt_of(send(work, "answer", typed)).answer.actions == ()
    assert re.search("Type a number|at most 60", remarks_of(work))


def test_a_step_allows_only_its_own_tools_and_leaves_the_playground_alone():
    work = at("ranks-3")
    assert not send(work, "add", rank=0, x=1, y=1).points.is_edited
    moved = send(work, "move", index=0, x=1, y=1).points
    assert not send(work, "place", lesson="why", part=1).can_undo
    assert not send(work, "move", index=0, x=1, y=1).points.is_edited
    assert send(work, "place", lesson="ranks", part=3).points is moved
    assert work.address() == {"lesson": "ranks", "part": "3"}
    assert not send(work, "undo").points.is_edited


def test_the_lecture_is_stepped_through_and_back_with_one_key_each_way():
    work = opened(preset="disorder")
    seen = []
    work.open("lessons", {"lesson": "lecture", "present": "1"})
    assert (work.state[Plane].points.source, work.address()["present"]) == ("disorder", "1")
    while work.refresh().story["next"]:
        seen.append(send(work, "turn", 1)[Place])
    assert sum(place.is_revealed for place in seen) == sum(bool(s.hold or s.has_task) for s in STORIES["lecture"].steps)
    assert seen[-1].part == len(STORIES["lecture"].steps)
    while work.refresh().story["hasBack"]:
        send(work, "turn", -1)
    send(work, "present", False)
    assert (work.refresh().story["part"], "solved" in work.refresh().story["states"]) == (1, False)


def test_what_is_held_back_is_not_sent_until_the_next_key():
    def panels(work):
        return {
            trace.get("xaxis", "x") for trace in work.refresh().figure["data"] if trace["meta"]["role"] == "objects"
        }

    work = at("lecture-4", present="1")
    assert panels(work) == {"x"}
    send(work, "turn", 1)
    assert panels(work) == {"x", "x2"}
    work = at("lecture-18", present="1")
    assert work.refresh().verdict.headline == "The verdict"
    assert not re.search("disorder|outvoted", " ".join(trace["name"] for trace in work.refresh().figure["data"]))
    send(work, "turn", 1)
    assert work.refresh().verdict.headline == "Disorder"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("critically-4", "h₁ = 4, outside the gap. **With the weights** it gives 2,"),
        ("critically-5", "Here 0 of 3 are"),
        ("critically-6", r"$\lambda = 0.5$, which is $C/2$, and a slack of 0."),
        ("critically-2", "as here: 7 and 7"),
        ("lecture-16", "*fair* outvotes *good*, 6 to 2"),
        ("lecture-17", "*excellent* outvotes *good*, 4 to 3"),
    ],
)
def test_the_texts_say_what_they_claim(name, words):
    assert words in " ".join(attempt_of(at(name).context()).render(STEPS[name].text).split())


@pytest.mark.parametrize("name", ["thresholds-4", "dual-7"])
def test_the_picture_prints_a_threshold_only_once_it_is_no_longer_asked_for(name):
    def printed(work):
        return [
            trace["text"][0].strip() for trace in work.refresh().figure["data"] if trace["meta"]["role"] == "values"
        ]

    work = at(name)
    assert printed(work) == []
    solve(work)
    assert ANSWERS[name] in printed(work)


def test_the_last_step_says_how_a_shown_challenge_or_answer_can_still_count():
    work = at("ranks-3")
    send(work, "show me")
    assert "solve it yourself" in remarks_of(work)
    assert "Start again" not in remarks_of(work)
    send(work, "put back")
    solve(work)
    send(work, "place", lesson="ranks", part=1)
    send(work, "answer", "1")
    send(work, "show me")
    send(work, "place", lesson="ranks", part=3)
    assert "Start again" in remarks_of(work)
    assert "solve it yourself" not in remarks_of(work)


def test_a_challenge_that_allows_one_move_says_when_there_were_more():
    work = opened("lessons", lesson="ranks", part="3")
    send(work, "move", index=0, x=0.5, y=0.5)
    assert "You have moved" not in str(work.refresh().story)
    send(work, "move", index=21, x=2.7, y=2.0)
    assert "You have moved 2 objects" in str(work.refresh().story)
