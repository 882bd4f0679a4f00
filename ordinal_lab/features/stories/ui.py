"""The lessons page: where the student is, the step's text, and its live picture."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine import explain
from ordinal_lab.engine.explain import Verdict
from ordinal_lab.engine.trained import Trained
from ordinal_lab.engine.training import Trainer
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.compare.ui.results import comparison, comparison_picture
from ordinal_lab.features.stories import figures as teaching
from ordinal_lab.features.stories import hand
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.catalogue import Lesson, Step, catalogue, glossary
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.hosts.streamlit import controls, messages, session
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.navigation import page_path
from ordinal_lab.hosts.streamlit.stage import Shown, fit_picture, frame_of, look_of, or_none, stage
from ordinal_lab.hosts.streamlit.tables import text_table
from ordinal_lab.text import markdown, number

Place = tuple[str, int]


def _go(place: Place) -> None:
    st.query_params.update({"lesson": place[0], "part": str(place[1] + 1)})


def _attempts() -> dict[Step, Attempt]:
    return session.kept("attempts", dict)


def current_place() -> tuple[dict[str, Lesson], Place]:
    """The address says where the student is. Without one they are where they last were."""
    lessons, notices = catalogue()
    name, part = st.session_state.get("lesson-place", (next(iter(lessons)), 0))
    if "lesson" in st.query_params:
        name, asked = st.query_params["lesson"], st.query_params.get("part", "1")
        part = int(asked) - 1 if asked.isdecimal() and len(asked) < 5 else -1
    if name not in lessons or not 0 <= part < len(lessons[name].steps):
        notices.append(f"There is no such step of the lesson {quoted(name)}, so this is a first step.")
        name, part = name if name in lessons else next(iter(lessons)), 0
    st.session_state["lesson-place"] = name, part
    session.publish(session.open_workspace(), lesson=name, part=str(part + 1))
    with st.container():
        for notice in notices:
            st.warning(markdown(notice))
    return lessons, (name, part)


def attempt_at(lesson: Lesson, part: int) -> Attempt:
    step, attempts = lesson.steps[part], _attempts()
    if step not in attempts:
        attempts[step] = Attempt(step, attempts.get(lesson.steps[part - 1]) if part else None)
    return attempts[step]


def top_bar(lessons: dict[str, Lesson], place: Place) -> None:
    places = [(name, part) for name, lesson in lessons.items() for part in range(len(lesson.steps))]
    here, titles = (
        places.index(place),
        {name: f"{i}. {lesson.title}" for i, (name, lesson) in enumerate(lessons.items(), 1)},
    )
    with st.container(key="lead", horizontal=True, vertical_alignment="center"):
        st.title("Lessons", width="content")
        bound(
            st.selectbox,
            "Lesson",
            "lesson",
            place[0],
            lambda name: _go((name, 0)),
            options=list(lessons),
            format_func=titles.get,
            label_visibility="collapsed",
            width=320,
        )
        bound(
            st.segmented_control,
            "Step",
            "part",
            place[1],
            lambda part: _go((place[0], part)),
            options=range(len(lessons[place[0]].steps)),
            format_func=lambda part: str(part + 1),
            required=True,
            label_visibility="collapsed",
        )
        st.space("stretch")
        with st.popover("Glossary"), st.container(width=640):
            text_table([{"Word": word, "Meaning": meaning} for word, meaning in glossary().items()])
        st.button("Back", on_click=partial(_go, places[here - 1]), disabled=here == 0)
        following = places[(here + 1) % len(places)]
        label = "Next" if following[0] == place[0] else "Next lesson" if here + 1 < len(places) else "Start again"
        attempt = attempt_at(lessons[place[0]], place[1])
        st.button(
            label, key="next", type="primary" if attempt.is_done else "secondary", on_click=partial(_go, following)
        )


def step_text(lesson: Lesson, attempt: Attempt) -> None:
    step = attempt.step
    st.subheader(markdown(step.title))
    try:
        st.markdown(attempt.render(step.text))
        if step.question:
            _question(attempt)
        if step.challenge:
            _challenge(attempt)
    except InputError as error:
        messages.refusal(error)
    if not (step.question and attempt.guess is None):
        widgets = {"strategy": controls.strategy_switch, "C": controls.C_slider, "kernel": controls.kernel_controls}
        for name in step.controls:
            widgets[name](attempt.work.scene.settings, attempt.work.set)
    if attempt.has_strayed and not step.challenge:
        st.caption("You have changed the picture. The numbers in the text are those from before.")
        st.button("Put it back", on_click=attempt.restore)
    if all(other in _attempts() and _attempts()[other].is_done for other in lesson.steps) and step is lesson.steps[-1]:
        st.markdown(f":green[**✓ Lesson complete:** {markdown(lesson.title)}]")
    if st.button("Open this scene in the Playground", type="tertiary", icon=":material/open_in_new:"):
        scene = step.scene if attempt.by_hand else attempt.work.scene
        session.workspace().open(scene)
        st.switch_page(page_path("playground"))


def _question(attempt: Attempt) -> None:
    question = attempt.step.question
    assert question is not None
    options = [attempt.render(option) for option in question.options]
    with st.container(border=True, key="question"):
        st.markdown(f"**Predict.** {attempt.render(question.ask)}")
        if attempt.guess is None:
            with st.container(horizontal=True):
                for i, option in enumerate(options):
                    st.button(option, key=f"option-{i}", on_click=partial(attempt.answer, i))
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
        if attempt.work.scene.points.is_edited or attempt.work.scene.settings != attempt.step.scene.settings:
            st.markdown(
                ":orange[**Not yet.**] "
                + ("Keep going." if attempt.by_hand else "Keep going, or press Reset above the picture.")
            )
        with st.container(horizontal=True):
            st.popover("Hint").markdown(attempt.render(challenge.hint))
            st.button("Show me", type="tertiary", on_click=partial(attempt.act, challenge.solution))


def live_picture(attempt: Attempt) -> None:
    work, step = attempt.work, attempt.step
    work.view = id(work)  # each step frames its own points
    messages.notices(work)
    stage(work, partial(_shown, step), above=262, move_only=attempt.by_hand)
    trained = None if attempt.by_hand or step.view == "compare" else or_none(work.train)
    if trained and work.selected is not None:
        strongest = number(trained.fit.multipliers[work.selected].max())
        st.text(f"{explain.object_summary(trained, work.selected)} Its λ is {strongest}.")


def _shown(step: Step, work: Workspace) -> Shown:
    if step.view == "compare":
        shown, pair = comparison_picture(work), comparison(work)
        agree = Verdict("neutral", "TFM and FFM", "both give the same lines.")
        return (
            replace(shown, verdict=agree) if pair.same_rule and "violators" not in work.scene.settings.layers else shown
        )
    if step.view.startswith("hand"):
        optimum, handles = Trainer()(step.scene), work.scene.points.data.features
        yours, frame = hand.placed(optimum, handles), Frame.around(optimum.scaling, optimum.data.features)
        figure = teaching.by_hand(yours, handles, None if step.view == "hand" else optimum, frame, look_of(work))
        return Shown(_objective("Your line", yours), figure)
    trained, shown = work.train(), replace(fit_picture(work), offer=None)
    if step.view == "loss":
        threshold = min(max(work.scene.settings.threshold, 1), len(trained.thresholds)) - 1
        shown = replace(shown, figure=teaching.with_loss(trained, threshold, frame_of(work), look_of(work)))
    # The verdict appears with the marks that explain it, so that it cannot give a prediction away.
    layers, crossed = work.scene.settings.layers, bool((np.diff(trained.thresholds) < 0).any())
    if (
        "violators" in layers
        or ("disorder" in layers and crossed)
        or trained.strategy == "auto"
        or trained.fit.rule.is_flat
    ):
        return shown
    # The early lessons use FFM before they have named it.
    headline = "The optimum" if step.scene.settings.strategy == trained.strategy == "ffm" else trained.name
    return replace(shown, verdict=_objective(headline, trained))


def _objective(headline: str, trained: Trained) -> Verdict:
    fit = trained.fit
    terms = f"{number(fit.squared_norm)} + {number(fit.objective - fit.squared_norm)} = {number(fit.objective)}"
    width = (
        f"The margin is {number(2 / fit.squared_norm**0.5)} wide." if fit.squared_norm else "Pull the handles apart."
    )
    return Verdict("neutral", headline, f"J = a·a + C Σ δ = {terms}. {width}")
