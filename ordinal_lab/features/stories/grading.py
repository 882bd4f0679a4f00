"""Grading a class's hand-ins. Each answer is checked again, on the scene that the student had."""

from collections.abc import Mapping
from dataclasses import replace

from ordinal_core.errors import listed, quoted
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.results import Results
from ordinal_lab.features.stories import hand_in
from ordinal_lab.features.stories.answers import EARLIEST_TIME, Answer, of_kind
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.available import EXERCISES_TITLE
from ordinal_lab.features.stories.catalogue import NO_PAGES, catalogue
from ordinal_lab.features.stories.class_results import ClassResults, StudentResult
from ordinal_lab.features.stories.duplicates import NamedHandIn, one_per_student, similarity_notices
from ordinal_lab.features.stories.exercises import exercise, exercise_key
from ordinal_lab.features.stories.hand_in import HandIn
from ordinal_lab.features.stories.homework import EXERCISE_TITLES, assigned_stories, exercise_kinds
from ordinal_lab.features.stories.marks import GradedAction, TaskResult, grade_action, mark
from ordinal_lab.features.stories.step_keys import answers_to_lesson, gives_former_numbers, moved_keys, parse_key
from ordinal_lab.features.stories.story import EXERCISES, Story
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.state.files import File
from ordinal_lab.state.parts import State

_LESSON_MISSING = (
    "This app lacks the lesson {lesson}. Its answers in {files} are marked as the student's own app marked them."
)
_TASKS_CHANGED = (
    "The lesson {lesson} is not as it was for {files}. Tasks that have changed or gone are marked as the student's own "
    "app marked them, and new ones are not counted."
)
_STEPS_NUMBERED = (
    "The lesson {lesson} is not as it was for {files}, which name its steps by their numbers. If steps have moved, "
    "give each its old number in the lesson's file, as in: formerly = 3"
)
_KEY_CHANGED = (
    "The lesson {lesson} had another answer key for {files}. An answer counts as right if it is right by either key."
)


def _exercise_marks(opened: HandIn, context: Context) -> list[TaskResult]:
    """Return a mark for each kind of exercise. It covers the scenes of all restarts."""
    restarts = opened.student.restarts.count(EXERCISES)
    marks = []
    for kind in exercise_kinds(opened.homework):
        record: list[GradedAction] = []
        for seed in hand_in.exercise_seeds(opened.homework, opened.student):
            actions = opened.answers.get(exercise_key(kind, seed), Answer()).actions
            if actions:
                story = Story(EXERCISES, EXERCISES_TITLE, [exercise(kind, seed)])
                attempt = Attempt(context, story, 0).with_picture()
                record += [grade_action(action, attempt) for action in actions if action.kind != "solved"]
        record.sort(key=lambda each: max(each.action.time, EARLIEST_TIME))  # those with no time keep their order
        marks.append(mark(EXERCISES_TITLE, EXERCISE_TITLES[kind], record, restarts, None))
    return marks


def _is_same_edition(answers: Mapping[str, Answer], story: Story) -> bool:
    return all(parsed and parsed.edition == str(story.edition) for parsed in map(parse_key, answers))


def _has_unconfirmed_numbers(answers: Mapping[str, Answer], story: Story) -> bool:
    """Whether the answers name steps by number, as in format 1, and the lesson does not say which steps those were."""
    is_numbered = any(parsed and isinstance(parsed.step, int) for parsed in map(parse_key, answers))
    return is_numbered and not gives_former_numbers(story)


def _by_current_keys(answers: Mapping[str, Answer], story: Story) -> dict[str, Answer]:
    """Return each answer under the key that its step has now, or under its own key if the step is gone."""
    moved = moved_keys(answers, story)
    task_keys = [step.key for step in story.steps if step.has_task]
    if _has_unconfirmed_numbers(answers, story) and _is_same_edition(answers, story) and len(answers) == len(task_keys):
        moved = dict(zip(answers, task_keys, strict=True))  # a hand-in lists all tasks in order, so only text has moved
    by_key: dict[str, Answer] = {}
    for key, answer in answers.items():
        current_key = moved.get(key, key)
        by_key[current_key] = by_key.get(current_key, Answer()).joined(answer)
    return by_key


def _counted_and_former_answers(opened: HandIn, story: Story) -> tuple[dict[str, Answer], dict[str, Answer]]:
    """Return the answers to this story that count, by their current keys, and those that do not count.

    A former answer does count if the lesson's file now names its step as an earlier form of one of the tasks.
    """
    counted = _by_current_keys(answers_to_lesson(opened.answers, story.name), story)
    former = answers_to_lesson(opened.former_answers, story.name)
    for old_key, key in moved_keys(former, story).items():
        if key in counted:
            counted[key] = counted[key].joined(former.pop(old_key))
    return counted, former


def _title_in_key(key: str) -> str:
    parsed = parse_key(key)
    assert parsed is not None
    return f"Step {parsed.step}" if isinstance(parsed.step, int) else parsed.step


def _lesson_marks(opened: HandIn, story: Story, context: Context) -> list[TaskResult]:
    """Return a mark for each task that the student was set, and then the marks that do not count."""
    counted, former = _counted_and_former_answers(opened, story)
    restarts = opened.student.restarts.count(story.name)
    marks = []
    for index, step in enumerate(story.steps):
        if step.has_task and step.key in counted:
            attempt = Attempt(context, story, index).with_picture()
            record = [grade_action(action, attempt) for action in counted.pop(step.key).actions]
            marks.append(mark(story.title, f"{index + 1}. {step.title}", record, restarts, attempt))
    for answers, is_counted in ((counted, True), (former, False)):
        for key, answer in answers.items():
            record = [grade_action(action, None) for action in answer.actions]
            title = f"{_title_in_key(key)} (no longer in the lesson)"
            marks.append(replace(mark(story.title, title, record, restarts, None), is_counted=is_counted))
    return marks


def _revision_notices(opened: HandIn, story: Story) -> list[str]:
    """Return the templates of the notices that say how the lesson has changed since the student worked on it."""
    counted, _ = _counted_and_former_answers(opened, story)
    tasks = {step.key: step for step in story.steps if step.has_task}
    has_changed_task = counted.keys() != tasks.keys()
    has_changed_key = False
    for key in counted.keys() & tasks.keys():
        for action in of_kind(counted[key].actions, "answer", "solved"):
            if not action.has_task_of(tasks[key]):
                has_changed_task = True
            elif not action.has_answer_key_of(tasks[key]):
                has_changed_key = True
    notices = []
    if has_changed_task:
        is_numbered = _has_unconfirmed_numbers(answers_to_lesson(opened.answers, story.name), story)
        notices.append(_STEPS_NUMBERED if is_numbered else _TASKS_CHANGED)
    if has_changed_key:
        notices.append(_KEY_CHANGED)
    return notices


def _student_result(named: NamedHandIn, stories: Mapping[str, Story], context: Context) -> StudentResult:
    opened = named.hand_in
    names = assigned_stories(opened.homework)
    marks = []
    for name in names:
        if name == EXERCISES:
            marks += _exercise_marks(opened, context)
        else:
            marks += _lesson_marks(opened, stories.get(name) or Story(name, name, []), context)
    restarts = sum(name in names for name in opened.student.restarts)
    return StudentResult(opened.student.name or "(no name)", named.file_name, restarts, marks)


def _lesson_notices(hand_ins: list[NamedHandIn], stories: Mapping[str, Story]) -> list[str]:
    """Return the notices about lessons that are missing or revised. Each names the files that it applies to."""
    files_by_notice: dict[tuple[str, str], list[str]] = {}
    for file_name, opened in hand_ins:
        for lesson in assigned_stories(opened.homework):
            if lesson == EXERCISES:
                continue
            templates = _revision_notices(opened, stories[lesson]) if lesson in stories else [_LESSON_MISSING]
            for template in templates:
                files_by_notice.setdefault((template, lesson), []).append(file_name)
    return [
        template.format(lesson=quoted(lesson), files=listed(files, 3))
        for (template, lesson), files in files_by_notice.items()
    ]


def grade(files: tuple[File, ...], report: Report = unreported) -> ClassResults:
    """Grade the hand-in files of a class. A file that cannot be read is named in a notice, and left out."""
    hand_ins, notices = one_per_student(files)
    stories = catalogue().stories
    context = Context(NO_PAGES, State(), Results())
    students = []
    for count, named in enumerate(hand_ins, 1):
        students.append(_student_result(named, stories, context))
        report(count / len(hand_ins))
    students.sort(key=lambda student: student.name.casefold())
    return ClassResults(students, [*notices, *_lesson_notices(hand_ins, stories), *similarity_notices(hand_ins)])
