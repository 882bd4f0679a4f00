"""Grading a class's hand-ins afresh: each answer is checked again, on the scene that its seed gives."""

from collections.abc import Mapping

from ordinal_core.errors import listed, quoted
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.results import Results
from ordinal_lab.features.stories import hand_in
from ordinal_lab.features.stories.answers import EARLIEST_TIME, Answer
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.available import EXERCISES_TITLE
from ordinal_lab.features.stories.catalogue import NO_PAGES, catalogue
from ordinal_lab.features.stories.class_results import Graded, Paper
from ordinal_lab.features.stories.duplicates import one_per_student, similarity_notices
from ordinal_lab.features.stories.exercises import exercise, exercise_key
from ordinal_lab.features.stories.hand_in import HandIn
from ordinal_lab.features.stories.homework import EXERCISE_TITLES, assigned_stories
from ordinal_lab.features.stories.marks import Judged, Mark, judge, mark
from ordinal_lab.features.stories.step_keys import moved_keys, parse_key, states_former_numbers
from ordinal_lab.features.stories.story import EXERCISES, Story
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.state.files import File
from ordinal_lab.state.parts import State

_MISSING = "This app lacks the lesson {lesson}. Its answers in {files} are marked as the student's own app marked them."
_REVISED = (
    "The lesson {lesson} is not as it was for {files}. Tasks that have changed or gone are marked as the student's own "
    "app marked them, and new ones are not counted."
)
_RENUMBERED = (
    "The lesson {lesson} is not as it was for {files}, which name its steps by their numbers. If steps have moved, "
    "give each its old number in the lesson's file, as in: formerly = 3"
)


def _exercise_marks(found: HandIn, context: Context) -> list[Mark]:
    """Each restart brings new scenes. An exercise is one task over all of them."""
    marks = []
    restarts = found.student.restarts.count(EXERCISES)
    for kind, title in EXERCISE_TITLES.items():
        if kind not in found.homework.exercises:
            continue
        record: list[Judged] = []
        for seed in hand_in.exercise_seeds(found.homework, found.student):
            if actions := found.answers.get(exercise_key(kind, seed), Answer()).actions:
                attempt = Attempt(context, Story(EXERCISES, EXERCISES_TITLE, [exercise(kind, seed)]), 0).with_picture()
                record += [judge(action, attempt) for action in actions if action.kind != "solved"]
        record.sort(key=lambda each: max(each.action.time, EARLIEST_TIME))  # those with no time keep their order
        marks.append(mark(EXERCISES_TITLE, title, record, restarts, None))
    return marks


def _by_present_keys(answers: Mapping[str, Answer], story: Story) -> dict[str, Answer]:
    """File each answer under the key that its step now has, if it has one."""
    moved = moved_keys(answers, story)
    tasks = [step.key for step in story.steps if step.has_task]
    if _has_guessed_numbers(answers, story) and _is_same_edition(answers, story) and len(answers) == len(tasks):
        moved = dict(zip(answers, tasks, strict=True))  # a hand-in lists all tasks in order, so only text has moved
    refiled: dict[str, Answer] = {}
    for key, answer in answers.items():
        present = moved.get(key, key)
        refiled[present] = refiled.get(present, Answer()).joined(answer)
    return refiled


def _is_same_edition(answers: Mapping[str, Answer], story: Story) -> bool:
    return all((parsed := parse_key(key)) and parsed.edition == str(story.edition) for key in answers)


def _has_guessed_numbers(answers: Mapping[str, Answer], story: Story) -> bool:
    """Whether the answers name steps by number, as in format 1, and the lesson does not say which those were."""
    is_numbered = any((parsed := parse_key(key)) and isinstance(parsed.step, int) for key in answers)
    return is_numbered and not states_former_numbers(story)


def _lesson_marks(found: HandIn, story: Story, context: Context) -> tuple[list[Mark], str | None]:
    """Return a mark for each task that the student was set, and a notice if the lesson has been revised since."""
    own = {key: each for key, each in found.answers.items() if (name := parse_key(key)) and name.lesson == story.name}
    answers = _by_present_keys(own, story)
    tasks = {step.key: part for part, step in enumerate(story.steps) if step.has_task}
    restarts = found.student.restarts.count(story.name)
    is_revised = answers.keys() != tasks.keys()
    marks = []
    for key in sorted(answers, key=lambda key: tasks.get(key, len(story.steps))):
        attempt = Attempt(context, story, tasks[key]).with_picture() if key in tasks else None
        record = [
            judge(action, attempt if attempt and attempt.is_on_present_task(action) else None)
            for action in answers[key].actions
        ]
        is_revised |= any(each.action.task and each.is_right is not None and not each.attempt for each in record)
        title = f"{attempt.index + 1}. {attempt.step.title}" if attempt else _removed_title(key)
        marks.append(mark(story.title, title, record, restarts, attempt))
    if not is_revised:
        return marks, None
    return marks, _RENUMBERED if _has_guessed_numbers(own, story) else _REVISED


def _removed_title(key: str) -> str:
    parsed = parse_key(key)
    assert parsed is not None
    title = f"Step {parsed.step}" if isinstance(parsed.step, int) else parsed.step
    return f"{title} (no longer in the lesson)"


def _paper(file: str, found: HandIn, context: Context, remarks: dict[tuple[str, str], list[str]]) -> Paper:
    """Grade one hand-in. `remarks` gathers the files that each notice about a lesson applies to."""
    stories, marks = catalogue()[0], []
    names = assigned_stories(found.homework)
    for name in names:
        if name == EXERCISES:
            marks += _exercise_marks(found, context)
            continue
        own, notice = _lesson_marks(found, stories.get(name) or Story(name, name, []), context)
        marks += own
        if name not in stories:
            notice = _MISSING
        if notice:
            remarks.setdefault((notice, name), []).append(file)
    restarts = sum(name in names for name in found.student.restarts)
    return Paper(found.student.name or "(no name)", file, restarts, marks)


def grade(files: tuple[File, ...], report: Report = unreported) -> Graded:
    graded, context = Graded(), Context(NO_PAGES, State(), Results())
    handed = one_per_student(files, graded.notices)
    remarks: dict[tuple[str, str], list[str]] = {}
    for count, (file, found) in enumerate(handed, 1):
        graded.papers.append(_paper(file, found, context, remarks))
        report(count / len(handed))
    graded.papers.sort(key=lambda paper: paper.name.casefold())
    for (notice, lesson), names in remarks.items():
        graded.notices.append(notice.format(lesson=quoted(lesson), files=listed(names, 3)))
    graded.notices.extend(similarity_notices(handed))
    return graded
