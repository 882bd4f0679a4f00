"""Teachers' own lesson files: released ones keep working, and a fault is told in plain words when the file loads."""

from urllib.parse import parse_qsl, urlencode

import pytest

from ordinal_lab.cli import main
from ordinal_lab.features.stories.catalogue import built_in, catalogue
from ordinal_lab.features.stories.homework import homework_of
from ordinal_lab.features.stories.navigation import attempt_of
from ordinal_lab.features.stories.teaching import Teaching
from tests.helpers import opened, send
from tests.problems import ROOT

RELEASED = ROOT / "tests" / "formats" / "lessons-1"
STEP = '[[steps]]\ntitle = "A"\ntext = "Plain"\nscene = "http://localhost:8501/?preset=disorder"\n'
QUESTION = '[steps.question]\nask = "?"\noptions = ["a", "b"]\nbecause = "So."\n'
NUMBER = '[steps.question]\nask = "?"\nbecause = "So."\n'
CHALLENGE = '[steps.challenge]\ntask = "Do"\nhint = "So."\ncheck = "now.C > 5"\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ORDINAL_LAB_LESSONS", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("name", ["old-margin", "old-thresholds", "old-disorder"])
def test_a_released_lesson_file_is_played_to_its_end(name, monkeypatch):
    monkeypatch.setenv("ORDINAL_LAB_LESSONS", str(RELEASED))
    stories, notices = catalogue()
    work = opened("lessons", lesson=name)
    for step in stories[name].steps:
        assert work.refresh().story["text"]["html"]
        if step.question:
            send(work, "answer", str(attempt_of(work.context()).quiz.right_answer()))
        if step.challenge:
            assert attempt_of(send(work, "show me")).passes()
        assert attempt_of(work.context()).is_solved == (step.challenge is None)
        send(work, "turn", 1)
    assert notices == []


def test_a_line_placed_by_hand_is_scored_at_the_same_C(monkeypatch):
    monkeypatch.setenv("ORDINAL_LAB_LESSONS", str(RELEASED))
    work = opened("lessons", lesson="old-margin")
    send(work, "move", index=0, x=3, y=0)
    attempt = attempt_of(send(work, "move", index=1, x=4, y=0))  # a = (1, 0) and h = 3
    slacks = [0.2, 0.7, 1.1, 1.0, 0.3]  # of the low objects right of 2, and the high ones left of 4
    assert pytest.approx(1 + 2 * sum(slacks)) == attempt.now.yours.J


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (STEP + QUESTION + 'answer = "3"', "its answer gives '3', but the options are numbered 1 to 2"),
        (STEP + QUESTION + 'answer = "0"', "its answer gives '0', but"),
        (STEP + QUESTION + 'answer = "tfm.nothing"', "cannot be worked out"),
        (STEP + QUESTION, "it has no 'answer'"),
        (STEP + QUESTION + 'answer = 1\nreveal = "C=lots"', "in its reveal, C must be a number"),
        (STEP + QUESTION + 'answer = 1\nreveal = "price=1"', "its reveal names 'price', which is no setting"),
        (STEP + QUESTION + 'answer = 1\nwrong = ["one"]', "one text for each option"),
        (STEP + QUESTION + 'answer = 1\nbecuase = "x"', "its question has no such key as"),
        (STEP + CHALLENGE + "solution = { moves = [[4, 1, 1]] }", "moves object 4, but the objects are 0 to 3"),
        (STEP + CHALLENGE + "solution = { moves = [[-1, 1, 1]] }", "moves object -1"),
        (STEP + CHALLENGE + "solution = { moves = [1, 2] }", "its solution may hold only"),
        (STEP + CHALLENGE + "solution = { moves = [[0, nan, 1]] }", "coordinates must be numbers"),
        (STEP + CHALLENGE.replace("C > 5", "C >") + "solution = {}", "cannot be worked out"),
        (STEP + 'view = "hand"', "needs objects of exactly two ranks, and this scene has 3"),
        (STEP + 'view = "pie"', "view must be one of"),
        (STEP + "select = 9", "no object 9 to select"),
        (STEP + "colour = 1", "no such key as 'colour'"),
        (STEP.replace("Plain", "{{ tfm.h[9] }}"), "its text cannot be filled in"),
        (STEP.replace("Plain", "{{ tfm.h[0] }}"), "no threshold 0. They count from 1 to 2"),
        (STEP + NUMBER + "answer = \"'inf'|float\"", "must give a finite number"),
        (STEP + NUMBER + "answer = \"'nan'|float\"", "must give a finite number"),
        (STEP + NUMBER + 'answer = "tfm"', "must give a finite number"),
        (STEP + NUMBER + 'answer = "9 ** (9 ** 9)"', "cannot be worked out"),
        (STEP + NUMBER + 'answer = 1\nmistakes = [["tfm.h", "No."]]', "its mistake 'tfm.h' must give"),
        (STEP + QUESTION + "answer = \"'inf'|float\"", "must give a finite number"),
        (STEP + CHALLENGE.replace("now.C > 5", "now.tfm.free") + "solution = {}", "neither true nor false"),
        *(
            (STEP.replace("Plain", f"{{{{ {expression} }}}}"), "its text cannot be filled in")
            for expression in (
                *("tfm", "now", "tfm.free", "at", "none", "[tfm]", "now ~ ''", "tfm.free | string", "range"),
                *("tfm.a | map('abs')", "'nan' | float", "at(strategy='prank').model.J", "at(C='x').tfm.J"),
            )
        ),
        (STEP.replace("disorder", "nothing"), "its scene cannot be opened"),
        (STEP.replace('"Plain"', "3"), "it needs 'str'"),
    ],
)
def test_a_fault_names_its_file_step_and_cause_and_spares_the_other_steps(step, cause, folder, capsys):
    (folder / "mine.toml").write_text(f'title = "Mine"\n{STEP}{step}')
    [notice] = catalogue().notices
    assert notice.startswith("mine.toml, step 2 ('A'): ")
    assert cause in notice
    work = opened("lessons", lesson="mine")
    assert "Plain" in work.refresh().story["text"]["html"]
    for kind in ("turn", "answer", "show me"):
        send(work, kind, 1)
        assert notice in work.refresh().story["remarks"][0]["text"]
    assert (main(["check-lessons", str(folder)]), capsys.readouterr().err.strip()) == (2, notice)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'title = "No steps"', "it has no 'steps'"),
        (b"title = ", "cannot be read as TOML"),
        (b'title = "\xe9"', "UTF-8"),
    ],
)
def test_a_file_that_is_no_lesson_is_left_out(content, cause, folder):
    (folder / "broken.toml").write_bytes(content)
    assert catalogue().stories.keys() == built_in().keys()
    assert catalogue().notices[0].startswith("The lesson broken.toml was left out")
    assert cause in catalogue().notices[0]


def test_a_file_never_takes_the_place_of_another_lesson(folder):
    for name in ("9-margin", "margin", "exercises"):
        (folder / f"{name}.toml").write_text(f'title = "{name}"\n{STEP}')
    stories, notices = catalogue()
    assert [stories[name].title for name in ("margin", "9-margin", "margin-2")] == ["One margin", "9-margin", "margin"]
    assert len(notices) == 3


@pytest.mark.parametrize("separator", "?#")
def test_a_pasted_link_with_edited_points_is_what_is_given(separator, folder):
    playground = opened(preset="disorder")
    send(playground, "move", index=0, x=1, y=1)
    step = STEP.replace("?preset=disorder", separator + urlencode(playground.address()))
    challenge = CHALLENGE.replace("now.C > 5", "now.moved == 1") + "solution = { moves = [[3, 5, 5]] }"
    (folder / "mine.toml").write_text(f'title = "Mine"\n{step}{challenge}')
    work = opened("lessons", lesson="mine")
    assert not attempt_of(work.context()).passes()
    assert send(work, "show me").points.data.features.tolist() == [[1, 1], [2, 3], [3, 0], [5, 5]]
    assert attempt_of(work.context()).passes()


def test_html_in_a_lesson_stays_text_and_formulas_are_typeset(folder):
    text = r"<img src=x onerror=f()> $\\frac{a}{b} < 1$ [x](javascript:f()) :green[**ok**]"
    (folder / "mine.toml").write_text(f'title = "Mine"\n{STEP.replace("Plain", text)}')
    html = opened("lessons", lesson="mine").refresh().story["text"]["html"]
    assert [each in html for each in ("<img", "href", "<mfrac>", '<span data-mark="green"><strong>')] == [0, 0, 1, 1]


def test_lists_and_infinity_are_printed_as_a_reader_writes_them(folder):
    text = "{{ tfm.h }}; {{ tfm.violators[:0] }}; {{ 'inf' | float }}"
    (folder / "mine.toml").write_text(f'title = "Mine"\n{STEP.replace("Plain", text)}')
    assert opened("lessons", lesson="mine").refresh().story["text"]["html"] == "<p>2.4, 1.7; none; ∞</p>\n"


@pytest.mark.parametrize(
    ("ask", "answer", "accepted", "refused"),
    [
        ("?", "0.005", ["0.005", "1/200"], ["0.015", "0", "0.01", "0.006"]),
        ("{{ 1.25 }} and {{ 0.75 }}", "0.5", ["0.5"], ["0.51", "0.49"]),
        ("?", "2 / 3", ["0.67", "0.667", "2/3"], ["0.66", "0.7"]),
        ("{{ 1.254 }} plus {{ 0.754 }}", "2.008", ["2", "2.01", "2.008"], ["1.99", "2.02"]),
        ("{{ 3.214 }} less {{ 3.18 }}", "0.034", ["0.03", "0.034"], ["0.04", "0.02"]),
    ],
)
def test_a_number_must_be_as_right_as_the_digits_that_were_shown_allow(ask, answer, accepted, refused, folder):
    question = NUMBER.replace("?", ask) + f'answer = "{answer}"'
    (folder / "mine.toml").write_text(f'title = "Mine"\n{STEP}{question}')
    quiz = attempt_of(opened("lessons", lesson="mine").context()).quiz
    assert [typed for typed in [*accepted, *refused] if quiz.is_right(typed)] == accepted


@pytest.mark.parametrize("name", ["week 1, margins", 'a "quoted", name', "q&a #2 + 50%"])
def test_any_file_name_survives_the_homework_link(name, folder):
    (folder / f"{name}.toml").write_text(f'title = "Mine"\n{STEP}')
    teacher = send(opened("teach"), "set_lessons", ["ranks", name])
    link = urlencode(teacher[Teaching].homework.query(), safe=",")
    student = opened("lessons", **dict(parse_qsl(link)))
    assert (student.notices, homework_of(student.state).lessons) == ((), ("ranks", name))


def test_the_command_passes_good_files(folder, capsys):
    assert main(["check-lessons", str(RELEASED)]) == 0
    assert "at /lessons?lesson=old-margin" in capsys.readouterr().out
    assert main(["check-lessons", str(folder / "none")]) == 2


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (STEP + 'controls = ["C"]\n' + CHALLENGE + 'solution = { settings = "C=1" }', "does not pass its check"),
        (STEP + CHALLENGE + 'solution = { settings = "C=9" }', "sets 'C', which a student cannot"),
        (STEP.replace("disorder", "disorder&c=100"), "names 'c', which is no setting"),
        (STEP.replace("Plain", r"$\frac{1}{2}$"), r"reads the \f in its text"),
        (STEP.replace("Plain", r"$\theta$"), r"reads the \t in its text"),
    ],
)
def test_a_likely_mistake_is_reported_by_the_command_and_still_plays(step, words, folder, capsys):
    (folder / "mine.toml").write_text(f'title = "Mine"\n{step}')
    assert (main(["check-lessons", str(folder)]), catalogue().notices) == (2, [])
    assert words in capsys.readouterr().err
