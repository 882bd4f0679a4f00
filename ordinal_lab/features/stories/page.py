"""What the engine needs to know of the lessons."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine import editing, explain
from ordinal_lab.engine.compared import Compared, comparison, comparison_picture
from ordinal_lab.engine.controls import stage_controls
from ordinal_lab.engine.explain import Verdict
from ordinal_lab.engine.methods import frame_of, trained_of
from ordinal_lab.engine.page import Context, Event, Page, Query, View, or_none
from ordinal_lab.engine.sources import Sources
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.engine.trained import Trained
from ordinal_lab.engine.views import fit_picture, look_of, staged
from ordinal_lab.features.stories import figures, hand
from ordinal_lab.features.stories.attempt import Answer, Attempt, scope_of
from ordinal_lab.features.stories.catalogue import SETTINGS, Lesson, catalogue
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.state.fields import Number, Text
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.scene import Focus, Plane, Settings, with_sharing
from ordinal_lab.text import number


@dataclass(frozen=True)
class Place(Part):
    """`part` is the step, from 1."""

    lesson: str = setting("", Text(300), "Lesson", always=True)
    part: int = setting(1, Number(1, 9_999, whole=True), "Step", always=True)


def _nearest(place: Place) -> tuple[Lesson, int]:
    """The lesson and its step from 0; a first step if there is no such place."""
    lessons = catalogue()[0]
    lesson = lessons.get(place.lesson) or next(iter(lessons.values()))
    return lesson, place.part - 1 if lesson.name == place.lesson and 0 < place.part <= len(lesson.steps) else 0


def attempt_of(context: Context) -> Attempt:
    return Attempt(context, *_nearest(context[Place]))


def _settle(context: Context) -> State:
    attempt = attempt_of(context)
    state, place = attempt.begun(), Place(attempt.lesson.name, attempt.part + 1)
    state = state if state[Place] == place else state.put(place)
    with suppress(InputError, PendingError):  # the step's text shows what is wrong with its check
        return attempt_of(context.at(state)).marked()
    return state


def _follow(context: Context, query: Query) -> State:
    if "lesson" not in query:
        return context.state
    asked = query.get("part", "1")
    place = Place(query["lesson"], int(asked) if asked.isdecimal() and len(asked) < 5 else 0)
    lesson, part = _nearest(place)
    if Place(lesson.name, part + 1) != place:
        context.notices.append(f"There is no such step of the lesson {quoted(place.lesson)}, so this is a first step.")
    return context.state.put(Place(lesson.name, part + 1))


def picture(context: Context) -> View:
    attempt, settings = attempt_of(context), context.settings
    step = attempt.step
    if step.view == "compare":
        shown, pair = comparison_picture(context), comparison(context)
        agree = Verdict("neutral", "TFM and FFM", "both give the same lines.")
        return replace(shown, verdict=agree) if pair.same_rule and "violators" not in settings.layers else shown
    if attempt.by_hand:
        optimum, handles = trained_of(attempt.scene), context.points.data.features
        yours, frame = hand.placed(optimum, handles), Frame.around(optimum.scaling, optimum.data.features)
        figure = figures.by_hand(yours, handles, None if step.view == "hand" else optimum, frame, look_of(context))
        return View(_objective("Your line", yours), figure)
    trained, shown = trained_of(context), fit_picture(context)
    if step.view == "loss":
        threshold = min(max(settings.threshold, 1), len(trained.thresholds)) - 1
        shown = replace(shown, figure=figures.with_loss(trained, threshold, frame_of(context.points), look_of(context)))
    # The verdict appears with the marks that explain it, so that it cannot give a prediction away.
    crossed = "disorder" in settings.layers and bool((np.diff(trained.thresholds) < 0).any())
    if "violators" in settings.layers or crossed or trained.strategy == "auto" or trained.rule.is_flat:
        return shown
    # The early lessons use FFM before they have named it.
    headline = "The optimum" if step.scene[Settings].strategy == trained.strategy == "ffm" else trained.name
    return replace(shown, verdict=_objective(headline, trained))


def _objective(headline: str, trained: Trained) -> Verdict:
    fit = trained.fit
    terms = f"{number(fit.squared_norm)} + {number(fit.objective - fit.squared_norm)} = {number(fit.objective)}"
    width = (
        f"The margin is {number(2 / fit.squared_norm**0.5)} wide." if fit.squared_norm else "Pull the handles apart."
    )
    return Verdict("neutral", headline, f"J = a·a + C Σ δ = {terms}. {width}")


def _view(context: Context) -> View:
    attempt, hint, index = attempt_of(context), "", context.selected
    is_explained = not attempt.by_hand and attempt.step.view != "compare"
    if index is not None and is_explained and (trained := or_none(trained_of, context)):
        hint = f"{explain.object_summary(trained, index)} Its λ is {number(trained.fit.multipliers[index].max())}."
    names = [name for name in attempt.step.controls if name != "kernel"]
    controls = stage_controls(context, context.settings, *names)
    return replace(staged(context, picture, moveOnly=attempt.by_hand), hint=hint, controls=controls)


def _needs(context: Context) -> None:
    """The models that the step's words speak of."""
    attempt = attempt_of(context)
    question, challenge, texts = attempt.step.question, attempt.step.challenge, [attempt.step.text]
    if question:
        texts += [question.ask, question.because, *question.options]
        or_none(attempt.right_option)
    if challenge:
        texts += [challenge.task, challenge.hint, challenge.praise]
        or_none(attempt.passes)
    for text in texts:
        or_none(attempt.render, text)


def _show_solution(context: Context, _: Event) -> State:
    attempt = attempt_of(context)
    return attempt.acted(attempt.step.challenge.solution) if attempt.step.challenge else context.state


def _explore(context: Context, _: Event) -> State:
    attempt = attempt_of(context)
    shown = attempt.scene if attempt.by_hand else attempt.work
    context.destinations.append("playground")
    scene = Sources().show(context.at(context.state.within("")), shown.points)
    return with_sharing(scene.put(*(shown[kind] for kind in SETTINGS)), shown.points, True)


def _move_only(context: Context, event: Event) -> State:
    """The two handles of a line can be moved, but not removed or added to."""
    is_allowed = event["type"] in ("select", "move", "reset") or not attempt_of(context).by_hand
    return editing.EVENTS[event["type"]](context, event) if is_allowed else context.state


LESSONS = Page(
    "lessons",
    "Lessons",
    (Place, Plane, Focus, Settings, Compared, Answer),
    view=_view,
    events={
        **dict.fromkeys(editing.EVENTS, _move_only),
        "place": lambda context, event: context.state.put(Place().updated(event)),
        "answer": lambda context, event: attempt_of(context).answered(event["value"]),
        "put back": lambda context, _: attempt_of(context).restored(),
        "show me": _show_solution,
        "explore": _explore,
    },
    needs=_needs,
    scope=lambda state: scope_of(*_nearest(state[Place])),
    settle=_settle,
    follow=_follow,
)
