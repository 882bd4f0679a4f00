"""Grading a class's hand-ins afresh: each answer is checked again, on the scene that its seed gives."""

from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.results import Results
from ordinal_lab.engine.tasks import Report, unreported
from ordinal_lab.features.stories import hand_in
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.catalogue import EXERCISES, NO_PAGES, catalogue
from ordinal_lab.features.stories.hand_in import Given, HandIn
from ordinal_lab.features.stories.shelf import exercises_of
from ordinal_lab.state.files import File
from ordinal_lab.state.parts import State
from ordinal_lab.text import csv_bytes

FIRST, LATER, SHOWN, WRONG, UNTRIED = "right at once", "right later", "shown", "not solved", "not tried"


@dataclass(frozen=True)
class Mark:
    """For one task. `mistake` names a wrong first answer, in words that are the same on every student's scene."""

    story: str
    task: str
    result: str
    first: str
    tries: int
    hinted: bool
    restarts: int
    mistake: str = ""

    @property
    def is_solved(self) -> bool:
        return self.result in (FIRST, LATER)


@dataclass(frozen=True)
class Paper:
    name: str
    file: str
    restarts: int
    marks: list[Mark]


@dataclass(frozen=True)
class Graded:
    papers: list[Paper] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def commonest_mistakes(self) -> list[tuple[str, str, int, int]]:
        """The task, the wrong first answer, how many gave it, and how many tried the task."""
        marks = [(f"{mark.story}: {mark.task}", mark) for paper in self.papers for mark in paper.marks]
        tried = Counter(task for task, mark in marks if mark.tries)
        counts = Counter((task, mark.mistake) for task, mark in marks if mark.mistake)
        return [(task, mistake, count, tried[task]) for (task, mistake), count in counts.most_common()]

    def csv(self) -> bytes:
        header = "student", "file", "lesson", "task", "result", "first answer", "attempts", "hint used", "restarts"
        rows = [
            (
                paper.name,
                paper.file,
                mark.story,
                mark.task,
                mark.result,
                mark.first,
                mark.tries,
                int(mark.hinted),
                mark.restarts,
            )
            for paper in self.papers
            for mark in paper.marks
        ]
        return csv_bytes(header, rows)


def _unmarked(attempt: Attempt, text: str) -> str:
    return attempt.render(text).replace("*", "")


def _mark(attempt: Attempt, found: HandIn) -> Mark:
    """Only the latest round solves a task, but the first answer and any help count from before a restart too."""
    step, first, mistake = attempt.step, "", ""
    given, earlier = (answers.get(step.key, Given()) for answers in (found.answers, found.before_restart))
    tries = (*earlier.tries, *given.tries)
    is_solved = step.challenge is None or (bool(given.picture) and attempt.proves(dict(parse_qsl(given.picture))))
    is_first = not (given.shown or earlier.shown)
    if step.question:
        quiz, right = attempt.quiz, [attempt.quiz.is_right(text) for text in tries]
        is_solved, is_first = is_solved and any(right[len(earlier.tries) :]), is_first and any(right[:1])
        first = next(iter(tries), "")
        if step.question.options and first in map(str, range(1, len(step.question.options) + 1)):
            first = _unmarked(attempt, quiz.written(int(first)))
        if tries and not right[0]:
            is_own_scene = attempt.story.name == EXERCISES and not step.question.options
            why = quiz.explanation(tries[0]) if is_own_scene else None
            mistake = _unmarked(attempt, why or "Another slip") if is_own_scene else first
    result = (
        (FIRST if is_first else LATER)
        if is_solved
        else SHOWN
        if given.shown
        else WRONG
        if tries or given.picture
        else UNTRIED
    )
    task = step.title if attempt.story.name == EXERCISES else f"{attempt.part + 1}. {step.title}"
    count, restarts = len(tries) or int(bool(given.picture)), found.student.restarts.count(attempt.story.name)
    return Mark(attempt.story.title, task, result, first, count, given.hinted or earlier.hinted, restarts, mistake)


def _paper(file: str, found: HandIn, context: Context, notices: list[str]) -> Paper:
    stories, marks = catalogue()[0] | {EXERCISES: exercises_of(found.homework, found.student)}, []
    for name in hand_in.assigned(found.homework):
        if name not in stories:
            notices.append(
                f"{quoted(file)} has answers to the lesson {quoted(name)}, which this app lacks. The rest counts."
            )
            continue
        tasks = [part for part, step in enumerate(stories[name].steps) if step.has_task]
        marks += [_mark(Attempt(context, stories[name], part).begun(), found) for part in tasks]
    restarts = sum(name in hand_in.assigned(found.homework) for name in found.student.restarts)
    return Paper(found.student.name or "(no name)", file, restarts, marks)


def _effort(found: HandIn) -> tuple[int, int]:
    """It only grows as a student works on, and so tells their later file."""
    done = sum(len(each.tries) + bool(each.picture) + each.hinted + each.shown for each in found.answers.values())
    return len(found.student.restarts), done


def _one_each(files: tuple[File, ...], notices: list[str]) -> list[tuple[str, HandIn]]:
    kept: dict[object, tuple[str, HandIn]] = {}
    for file in files:
        try:
            new = file.name, hand_in.read(file.content)
        except InputError as error:
            notices.append(f"{quoted(file.name)} was left out. {error}")
            continue
        key = new[1].student.seed, new[1].student.name.casefold(), new[1].homework
        if key in kept:
            new, repeated = sorted([kept[key], new], key=lambda each: _effort(each[1]), reverse=True)
            notices.append(
                f"{quoted(repeated[0])} was left out: it repeats {quoted(new[0])}, which has at least as much work."
            )
        kept[key] = new
    return list(kept.values())


def _doubts(handed: list[tuple[str, HandIn]]) -> list[str]:
    """Files that count, but that the teacher should look at."""
    notices, seen = [], dict[object, str]()
    usual = Counter(found.homework for _, found in handed).most_common(1)
    for file, found in handed:
        if found.homework != usual[0][0]:
            notices.append(f"{quoted(file)} answers another homework link than most do. It counts, with its own tasks.")
        for key, what in (
            (found.student.seed, "come from the same browser"),
            (found.student.name.casefold(), "have the same name"),
        ):
            if key in seen:
                notices.append(f"{quoted(seen[key])} and {quoted(file)} {what}. Both count.")
            seen.setdefault(key, file)
    return notices


def grade(files: tuple[File, ...], report: Report = unreported) -> Graded:
    graded, context = Graded(), Context(NO_PAGES, State(), Results())
    handed = _one_each(files, graded.notices)
    for count, (file, found) in enumerate(handed, 1):
        graded.papers.append(_paper(file, found, context, graded.notices))
        report(count / len(handed))
    graded.papers.sort(key=lambda paper: paper.name.casefold())
    graded.notices.extend(_doubts(handed))
    return graded
