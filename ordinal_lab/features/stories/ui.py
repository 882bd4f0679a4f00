"""The lessons page: where the student is, and the step's text."""

from functools import partial

import streamlit as st

from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.engine.views import no_model
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.catalogue import Lesson, glossary
from ordinal_lab.features.stories.page import Place
from ordinal_lab.hosts.streamlit import messages, stage
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.controls import kernel_controls
from ordinal_lab.hosts.streamlit.kept import kept_menu
from ordinal_lab.hosts.streamlit.session import send, sender
from ordinal_lab.hosts.streamlit.tables import text_table
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import markdown


def _go(lesson: str, part: int = 1) -> None:
    send("place", lesson=lesson, part=part)


def top_bar(context: Context, lessons: dict[str, Lesson], attempt: Attempt) -> None:
    place = context[Place]
    places = [(name, part) for name, lesson in lessons.items() for part in range(1, len(lesson.steps) + 1)]
    here = places.index((place.lesson, place.part))
    titles = {name: f"{i}. {lesson.title}" for i, (name, lesson) in enumerate(lessons.items(), 1)}
    with st.container(key="lead", horizontal=True, vertical_alignment="center"):
        st.title("Lessons", width="content")
        listed = {"options": list(lessons), "format_func": titles.get, "width": 300}
        bound(st.selectbox, "Lesson", "lesson", place.lesson, _go, label_visibility="collapsed", **listed)
        steps = {"options": range(1, len(attempt.lesson.steps) + 1), "required": True, "label_visibility": "collapsed"}
        bound(st.segmented_control, "Step", "part", place.part, partial(_go, place.lesson), **steps)
        st.space("stretch")
        kept_menu(context)
        with st.popover("Glossary"), st.container(width=640):
            text_table([{"Word": word, "Meaning": meaning} for word, meaning in glossary().items()])
        st.button("Back", on_click=partial(_go, *places[here - 1]), disabled=here == 0)
        following = places[(here + 1) % len(places)]
        label = "Next" if following[0] == place.lesson else "Next lesson" if here + 1 < len(places) else "Start again"
        st.button(
            label, key="next", type="primary" if attempt.is_done else "secondary", on_click=partial(_go, *following)
        )


def step_text(context: Context, attempt: Attempt) -> None:
    step, lesson = attempt.step, attempt.lesson
    st.subheader(markdown(step.title))
    try:
        st.markdown(attempt.render(step.text))
        if step.question:
            _question(attempt)
        if step.challenge:
            _challenge(attempt)
    except InputError as error:
        messages.refusal(error)
    except PendingError as pending:
        messages.banner(no_model(pending))
    if step.controls and not (step.question and attempt.guess is None):
        stage.live_controls()
        if "kernel" in step.controls:
            kernel_controls(context.settings)
    if attempt.has_strayed and not step.challenge:
        st.caption("You have changed the picture. The numbers in the text are those from before.")
        st.button("Put it back", on_click=sender("put back"))
    if step is lesson.steps[-1] and all(Attempt(context, lesson, part).is_done for part in range(len(lesson.steps))):
        st.markdown(f":green[**✓ Lesson complete:** {markdown(lesson.title)}]")
    st.button(
        "Open this scene in the Playground", type="tertiary", icon=":material/open_in_new:", on_click=sender("explore")
    )


def _question(attempt: Attempt) -> None:
    question = attempt.step.question
    assert question is not None
    options = [attempt.render(option) for option in question.options]
    with st.container(border=True, key="question"):
        st.markdown(f"**Predict.** {attempt.render(question.ask)}")
        if attempt.guess is None:
            with st.container(horizontal=True):
                for i, option in enumerate(options):
                    st.button(option, key=f"option-{i}", on_click=sender("answer", value=i))
            return
        right = attempt.right_option()
        start = f":orange[**Not quite.**] You chose “{options[attempt.guess]}”, and the answer is"
        start = ":green[**Right:**]" if attempt.guess == right else start
        st.markdown(f"{start} “{options[right]}”.\n\n{attempt.render(question.because)}")


def _challenge(attempt: Attempt) -> None:
    challenge = attempt.step.challenge
    assert challenge is not None
    with st.container(border=True, key="challenge"):
        st.markdown(f"**Challenge.** {attempt.render(challenge.task)}")
        if attempt.passes():
            st.markdown(f":green[**Solved.**] {attempt.render(challenge.praise)}")
            return
        if attempt.work.points.is_edited or attempt.work.settings != attempt.step.scene[Settings]:
            st.markdown(
                ":orange[**Not yet.**] "
                + ("Keep going." if attempt.by_hand else "Keep going, or press Reset above the picture.")
            )
        with st.container(horizontal=True):
            st.popover("Hint").markdown(attempt.render(challenge.hint))
            st.button("Show me", type="tertiary", on_click=sender("show me"))
