"""Setting homework by a link, and looking at what the class handed in."""

from urllib.parse import urlencode

import streamlit as st

from ordinal_core.errors import counted
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.stories.catalogue import catalogue
from ordinal_lab.features.stories.class_results import ClassResults
from ordinal_lab.features.stories.homework import Homework
from ordinal_lab.features.stories.marks import RIGHT_AT_ONCE, TaskResult
from ordinal_lab.features.stories.teach import Teaching, are_results_outdated, class_results
from ordinal_lab.hosts.streamlit.bound import bound, control
from ordinal_lab.hosts.streamlit.files import download, files_picker
from ordinal_lab.hosts.streamlit.room import app_address, reachable_address
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.hosts.streamlit.tables import heading, text_table
from ordinal_lab.text import distinct

PRACTICE = "There are no accounts, and a student could edit their file: use this for practice, not for exams."
GRADING = (
    "Answers are graded again here, on each student's own scenes. If you have corrected an answer key, an answer is "
    "right by either key. A task that now asks something else, or is gone, keeps the mark that the student's app gave "
    "it. A task that was gone before the student downloaded their file is only in the CSV, and does not count."
)
MAX_MISTAKES = 15


def set_homework(context: Context) -> None:
    """Show the choice of lessons and exercises, and the link that sets them."""
    teaching = context[Teaching]
    titles = {name: story.title for name, story in catalogue().stories.items() if not story.is_talk}
    heading(
        "Set homework",
        f"Each student gets exercises on scenes of their own, and downloads a hand-in file at the end. {PRACTICE}",
    )
    chosen = [name for name in teaching.lessons if name in titles]
    options = {"options": list(titles), "format_func": titles.get, "selection_mode": "multi"}
    bound(
        st.pills, "Lessons, in the order that you choose them", "set_lessons", chosen, sender("set_lessons"), **options
    )
    control(teaching, "set_exercises")
    control(teaching, "set_seed", width=200)
    if teaching.homework.is_set:
        _homework_link(teaching.homework)
    else:
        st.text("Choose a lesson or an exercise, and the link appears.")


def _homework_link(homework: Homework) -> None:
    warning = ""
    if not reachable_address():
        warning = "Only this computer can reach this address. Start the app with: ordinal-lab --host 0.0.0.0"
    heading("Give your students this link", warning)
    query = urlencode(homework.query(), safe=",")
    st.container(key="homework-link").code(f"{app_address()}/lessons?{query}", None, wrap_lines=True)


def collect_hand_ins(context: Context) -> None:
    """Show the place to drop the hand-ins, and the results of those so far."""
    heading("Collect hand-ins", f"{GRADING} {PRACTICE}")
    files_picker("Drop the students' files here, all at once or in batches", "collect")
    if context[Teaching].hand_ins is None:
        return
    if are_results_outdated(context):
        st.warning("A lesson has been revised since these hand-ins were graded.")
        st.button("Grade again", on_click=sender("grade again"), type="primary")
        return
    results = or_none(class_results, context)
    with st.container(horizontal=True):
        if results and results.students:
            download("Download CSV", results.csv, "hand-ins.csv")
        st.button("Clear the hand-ins", on_click=sender("hand_ins", value=None))
    if results is None:
        return
    if results.notices:
        text_table([{"Look at these": notice} for notice in results.notices])
    text_table(student_rows(results), counted(len(results.students), "student"))
    _mistakes_table(results)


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


def _mistakes_table(results: ClassResults) -> None:
    rows = [
        {"Task": task, "First answer, or what was wrong with it": mistake, "Students": f"{n_students} of {n_tried}"}
        for task, mistake, n_students, n_tried in results.commonest_mistakes()[:MAX_MISTAKES]
    ]
    text_table(rows, "The commonest wrong answers", "" if rows else "No first answer was wrong.")
