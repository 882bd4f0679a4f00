"""Setting homework by a link, and looking at what the class handed in."""

from urllib.parse import urlencode

import streamlit as st

from ordinal_core.errors import counted
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.stories.catalogue import catalogue
from ordinal_lab.features.stories.class_results import Graded, Paper
from ordinal_lab.features.stories.marks import FIRST
from ordinal_lab.features.stories.teach import Teaching, graded
from ordinal_lab.hosts.streamlit.bound import bound, control
from ordinal_lab.hosts.streamlit.files import download, files_picker
from ordinal_lab.hosts.streamlit.room import app_address, reachable_address
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.hosts.streamlit.tables import heading, text_table
from ordinal_lab.text import distinct

PRACTICE = "There are no accounts, and a student could edit their file: use this for practice, not for exams."
MOST_MISTAKES = 15


def setting(context: Context) -> None:
    chosen, titles = (
        context[Teaching],
        {name: story.title for name, story in catalogue()[0].items() if not story.is_talk},
    )
    heading(
        "Set homework",
        f"Each student gets exercises on scenes of their own, and downloads a hand-in file at the end. {PRACTICE}",
    )
    options = {"options": list(titles), "format_func": titles.get, "selection_mode": "multi"}
    bound(
        st.pills,
        "Lessons",
        "set_lessons",
        [name for name in chosen.lessons if name in titles],
        sender("set_lessons"),
        **options,
    )
    control(chosen, "set_exercises")
    control(chosen, "set_seed", width=200)
    if not chosen.homework.is_set:
        st.text("Choose a lesson or an exercise, and the link appears.")
        return
    local = (
        ""
        if reachable_address()
        else "Only this computer can reach this address. Start the app with: ordinal-lab --host 0.0.0.0"
    )
    heading("Give your students this link", local)
    st.container(key="homework-link").code(
        f"{app_address()}/lessons?{urlencode(chosen.homework.query(), safe=',')}", None, wrap_lines=True
    )


def collecting(context: Context) -> None:
    heading(
        "Collect hand-ins", f"Every answer is graded afresh, on the scene that the student's seed gives. {PRACTICE}"
    )
    files_picker("Drop the students' files here, all at once or in batches", "collect")
    if context[Teaching].hand_ins is None:
        return
    found = or_none(graded, context)
    with st.container(horizontal=True):
        if found and found.papers:
            download("Download CSV", found.csv, "hand-ins.csv")
        st.button("Clear the hand-ins", on_click=sender("hand_ins", value=None))
    if found:
        _results(found)


def _row(paper: Paper, stories: list[str]) -> list[str]:
    def solved(story: str | None) -> str:
        own = [mark.is_solved for mark in paper.marks if story in (None, mark.story)]
        return f"{sum(own)} of {len(own)}" if own else "not set"

    at_once = sum(mark.result == FIRST for mark in paper.marks)
    hints = sum(mark.hinted for mark in paper.marks)
    shown = sum(mark.shown for mark in paper.marks)
    counts = at_once, hints, shown, paper.restarts
    return [paper.name, solved(None), *map(solved, stories), *map(str, counts)]


def _results(found: Graded) -> None:
    if found.notices:
        text_table([{"Look at these": notice} for notice in found.notices])
    stories = list(dict.fromkeys(mark.story for paper in found.papers for mark in paper.marks))
    header = distinct(["Student", "Solved", *stories, "Right at once", "Hints", "Shown", "Restarts"])
    text_table(
        [dict(zip(header, _row(paper, stories), strict=True)) for paper in found.papers],
        counted(len(found.papers), "student"),
    )
    mistakes = [
        {"Task": task, "First answer, or what was wrong with it": mistake, "Students": f"{count} of {tried}"}
        for task, mistake, count, tried in found.commonest_mistakes()[:MOST_MISTAKES]
    ]
    text_table(mistakes, "The commonest wrong answers", "" if mistakes else "No first answer was wrong.")
