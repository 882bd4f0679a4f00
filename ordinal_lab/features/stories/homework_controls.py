"""The parts of Teach that set homework by a link, and show what the class handed in."""

from ordinal_core.errors import counted
from ordinal_lab.engine import controls
from ordinal_lab.engine.controls import Control, Download
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.stories.catalogue import catalogue
from ordinal_lab.features.stories.class_results import ClassResults
from ordinal_lab.features.stories.marks import RIGHT_AT_ONCE, TaskResult
from ordinal_lab.features.stories.teaching import Teaching, are_results_outdated, class_results
from ordinal_lab.text import distinct

PRACTICE = "There are no accounts, and a student could edit their file: use this for practice, not for exams."
GRADING = (
    "Answers are graded again here, on each student's own scenes. If you have corrected an answer key, an answer is "
    "right by either key. A task that now asks something else, or is gone, keeps the mark that the student's app gave "
    "it. A task that was gone before the student downloaded their file is only in the CSV, and does not count."
)
MAX_MISTAKES = 15


def set_homework(context: Context) -> list[Control]:
    """Show the choice of lessons and exercises, and the link that sets them."""
    teaching = context[Teaching]
    titles = {name: story.title for name, story in catalogue().stories.items() if not story.is_talk}
    chosen = [name for name in teaching.lessons if name in titles]
    about = "Each student gets exercises on scenes of their own, and downloads a hand-in file at the end."
    shown = [
        controls.heading("Set homework", f"{about} {PRACTICE}"),
        controls.toggles("set_lessons", "Lessons, in the order that you choose them", chosen, titles),
        controls.setting_control(teaching, "set_exercises"),
        controls.setting_control(teaching, "set_seed") | {"width": 200},
    ]
    if not teaching.homework.is_set:
        return [*shown, controls.paragraph("Choose a lesson or an exercise, and the link appears.")]
    address = context.app_address
    shown.append(controls.heading("Give your students this link", address.warning))
    shown.append(controls.link_to_copy("homework-link", address.link("lessons", teaching.homework.query())))
    return shown


def collect_hand_ins(context: Context) -> list[Control]:
    """Show the place to drop the hand-ins, and the results of those so far."""
    opener = controls.file_opener("collect", "Drop the students' files here, all at once or in batches")
    shown = [controls.heading("Collect hand-ins", f"{GRADING} {PRACTICE}"), opener | {"takesSeveral": True}]
    if context[Teaching].hand_ins is None:
        return shown
    if are_results_outdated(context):
        shown.append(controls.message("A lesson has been revised since these hand-ins were graded.", "warning"))
        return [*shown, controls.button("grade again", "Grade again") | {"style": "primary"}]
    results = or_none(class_results, context)
    actions = [controls.button("hand_ins", "Clear the hand-ins")]
    if results and results.students:
        actions.insert(0, controls.download_button("Download CSV", Download("hand-ins.csv", results.csv)))
    shown.append(controls.row(*actions))
    if results is None:
        return shown
    if results.notices:
        shown.append(controls.text_table([{"Look at these": notice} for notice in results.notices]))
    shown.append(controls.heading(counted(len(results.students), "student")))
    return [*shown, controls.text_table(student_rows(results)), *_mistakes(results)]


def _solved_of(marks: list[TaskResult]) -> str:
    if not marks:
        return "not set"
    return f"{sum(mark.is_solved for mark in marks)} of {len(marks)}"


def student_rows(results: ClassResults) -> list[dict[str, str]]:
    """Return the teacher's table, with a row for each student and a column for each story."""
    stories = list(dict.fromkeys(mark.story for student in results.students for mark in student.counted_marks))
    header = distinct(["Student", "Solved", *stories, "Right at once", "Hints", "Shown", "Restarts"])
    rows = []
    for student in results.students:
        marks = student.counted_marks
        cells = [student.name, _solved_of(marks)]
        for story in stories:
            cells.append(_solved_of([mark for mark in marks if mark.story == story]))
        cells.append(str(sum(mark.result == RIGHT_AT_ONCE for mark in marks)))
        cells.append(str(sum(mark.hinted for mark in marks)))
        cells.append(str(sum(mark.shown for mark in marks)))
        cells.append(str(student.restarts))
        rows.append(dict(zip(header, cells, strict=True)))
    return rows


def _mistakes(results: ClassResults) -> list[Control]:
    rows = [
        {"Task": task, "First answer, or what was wrong with it": mistake, "Students": f"{n_students} of {n_tried}"}
        for task, mistake, n_students, n_tried in results.commonest_mistakes()[:MAX_MISTAKES]
    ]
    about = "" if rows else "No first answer was wrong."
    return [controls.heading("The commonest wrong answers", about), controls.text_table(rows)]
