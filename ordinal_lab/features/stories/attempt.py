"""A student's work on one step. Each step has a scope of its own, so its points, settings and undo stay apart."""

from dataclasses import replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

import numpy as np

from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.plane.editing import with_data
from ordinal_lab.features.stories import expressions
from ordinal_lab.features.stories.answers import (
    LONGEST_ANSWER,
    LONGEST_PICTURE,
    MOST_ACTIONS,
    Action,
    Answer,
    Kind,
    answer_to,
    of_kind,
    with_answer,
)
from ordinal_lab.features.stories.facts import Facts
from ordinal_lab.features.stories.hand import handles_of
from ordinal_lab.features.stories.place import Feedback, Place
from ordinal_lab.features.stories.quiz import Quiz
from ordinal_lab.features.stories.story import SETTINGS, Story, with_settings
from ordinal_lab.features.stories.student import Student
from ordinal_lab.state import edits, link
from ordinal_lab.state.fields import Text
from ordinal_lab.state.parts import Part, State
from ordinal_lab.state.points import MOST_DRAGGED
from ordinal_lab.state.scene import Focus, Plane

# The settings that a check can look at.
_PROVED = ("strategy", "C", "kernel", "gamma", "degree", "threshold", "tug")


def scope_of(state: State, story: Story, part: int, is_presented: bool = False) -> str:
    """Return the scope of a step's picture. Steps in a row about the student's own line share one.

    What is presented stays apart from what is studied, and each restart of a lesson has new pictures.
    """
    while part and story.steps[part].is_by_hand and story.steps[part - 1].is_by_hand:
        part -= 1
    if is_presented:
        return f"presented {story.steps[part].key}"
    return f"round {state[Student].restarts.count(story.name)} of {story.steps[part].key}"


class Attempt:
    """`work` is the picture as the student has left it. In a step about their own line, its points are the handles."""

    def __init__(self, context: Context, story: Story, part: int) -> None:
        self.story, self.index = story, part
        step = story.steps[part]
        self.step = step.load() if step.load else step
        self.place = context[Place]
        self.work = context.at(context.state.within(scope_of(context.state, story, part, self.place.present)))
        self.scene = context.at(self.step.scene)
        self.given = Facts(self.scene)

    def at(self, state: State) -> "Attempt":
        return Attempt(self.work.at(state), self.story, self.index)

    @property
    def answer(self) -> Answer:
        """Presenting neither shows nor changes the presenter's own answers."""
        return Answer() if self.place.present else answer_to(self.work.state, self.step.key)

    def record(self, kind: Kind, **details: Any) -> State:
        """Return the state with one more action in the step's record."""
        if self.place.present:
            return self.work.state
        answer = self.answer.adding(kind, task=self.step.fingerprint, **details)
        return with_answer(self.work.state, self.step.key, answer)

    def is_on_present_task(self, action: Action) -> bool:
        """Whether the step's task is still as it was written at the time of this action."""
        return action.task in ("", self.step.fingerprint)

    @property
    def tries(self) -> list[str]:
        """The answers that were typed to the question as it now stands, since the last restart."""
        answers = of_kind(self.answer.since_restart, "answer")
        return [action.value for action in answers if self.is_on_present_task(action)]

    @property
    def is_answer_shown(self) -> bool:
        return self.place.is_revealed if self.place.present else self.answer.has("show answer")

    @property
    def is_showing_solution(self) -> bool:
        """Whether the picture comes from Show me, on this step or on another that shares the picture."""
        return self.place.is_revealed if self.place.present else bool(self.work[Feedback].solution_of)

    @cached_property
    def quiz(self) -> Quiz:
        assert self.step.question is not None
        return Quiz(self.step.question, self.given, self.step.text)

    @property
    def now(self) -> Facts:
        return Facts(self.scene, self.work.points.data.features) if self.step.is_by_hand else Facts(self.work)

    @cached_property
    def is_answered(self) -> bool:
        """Whether the student has given the right answer. One that was right stays so if the lesson is revised."""
        if self.step.question is None:
            return False
        for action in of_kind(self.answer.since_restart, "answer"):
            if action.is_right or (action.is_right is None and or_none(self.quiz.is_right, action.value)):
                return True
        return False

    @property
    def is_open(self) -> bool:
        """Whether a question still waits for its answer."""
        return self.step.question is not None and not (self.is_answered or self.is_answer_shown)

    @property
    def holds_back(self) -> bool:
        """Whether a presented step has something that the next key reveals."""
        return self.place.present and not self.place.is_revealed and bool(self.step.hold or self.step.has_task)

    @property
    def is_solved(self) -> bool:
        if self.step.question and not self.is_answered:
            return False
        return self.step.challenge is None or self.answer.has("solved")

    def render(self, text: str) -> str:
        return text if self.step.is_literal else expressions.render(text, self.given, self.now)

    def _described(self) -> list[Part]:
        """The scene that the text is about."""
        question, points = self.step.question, self.scene.points
        scene = with_settings(self.step.scene, question.reveal if question and not self.is_open else "")
        return [Plane(handles_of(points) if self.step.is_by_hand else points), *(scene[kind] for kind in SETTINGS)]

    @property
    def is_picture_changed(self) -> bool:
        given, now = self.work.points.original, self.work.points.data
        is_moved = not (np.array_equal(given.features, now.features) and np.array_equal(given.ranks, now.ranks))
        return is_moved or any(self.work[type(part)].for_fit != part.for_fit for part in self._described()[1:])

    def with_picture(self) -> "Attempt":
        """With the step's own scene, unless the student has one that came from it."""
        points = handles_of(self.scene.points) if self.step.is_by_hand else self.scene.points
        if self.work.state.has(Plane) and self.work.points.lineage == points.lineage:
            return self
        return self.at(self.reset_picture())

    def reset_picture(self) -> State:
        """Return the state with the step's own picture."""
        return self.work.state.put(*self._described(), Focus(self.step.select), Feedback())

    def submit_answer(self, text: object) -> State:
        """Record an answer. The explanation of a right one is about the step's own points, so they come back."""
        if not self.is_open:
            return self.work.state
        try:
            typed = Text(LONGEST_ANSWER).read("An answer", text)
            self.quiz.read(typed)
        except InputError as error:
            return self.work.state.set(Feedback, unreadable=str(error))
        is_right = self.quiz.is_right(typed)
        if not is_right and len(self.answer.actions) >= MOST_ACTIONS:
            return self.work.state.set(Feedback, unreadable="That is not right either. Take the hint, or Show me.")
        after = self.at(self.record("answer", value=typed, is_right=is_right).set(Feedback, unreadable=""))
        return after.work.state if after.is_open or self.step.is_by_hand else after.reset_picture()

    def show_me(self) -> State:
        """Show the answer to the step's question, or else the solution of its challenge."""
        state = self.work.state
        if self.place.present:
            state = state.set(Place, is_revealed=True)
        elif self.is_open:
            state = self.record("show answer").set(Feedback, unreadable="")
        elif self.step.challenge:
            state = self.record("show solution").put(Feedback(solution_of=self.step.key))
        after = self.at(state)
        if self.is_open:
            return state if self.step.is_by_hand else after.reset_picture()
        return after.apply_changes(self.step.challenge.solution) if self.step.challenge else state

    def record_attempt(self, state: State) -> State:
        """Return a state in which the student has changed the picture, with the attempt recorded if it begins one."""
        if self.step.challenge is None or self.answer.has("solved") or self.is_showing_solution:
            return state
        after = self.at(state)
        if after.work.points is self.work.points and after._proved_settings() == self._proved_settings():
            return state
        latest = of_kind(self.answer.since_restart, "attempt", "show solution")[-1:]
        is_going_on = self.is_picture_changed and bool(of_kind(latest, "attempt"))
        return state if is_going_on or len(self.answer.actions) >= MOST_ACTIONS else after.record("attempt")

    def _proved_settings(self) -> dict[str, str]:
        return {name: str(self.work.settings.value(name)) for name in _PROVED}

    def passes(self) -> bool:
        """Whether the picture meets the challenge now. One that has lost what the check looks at does not."""
        if self.step.challenge is None:
            return False
        try:
            return expressions.holds(self.step.challenge.check, self.given, self.now)
        except InputError:
            if not self.is_picture_changed:
                raise
            return False

    def record_if_solved(self) -> State:
        """Record that the challenge is solved, if it is. It stays solved whatever happens to the picture later."""
        if self.answer.has("solved") or self.is_showing_solution or self.place.present or not self.passes():
            return self.work.state
        picture = self._proved_settings()
        if self.work.points.is_edited:
            picture["scene"] = link.packed(self.work.points)
        query = urlencode(picture)
        return self.record("solved", value=query if len(query) <= LONGEST_PICTURE else "")

    def is_solved_by(self, proof: dict[str, str]) -> bool:
        """Whether the picture that `marked` recorded meets the challenge."""
        state = self.reset_picture()
        try:
            state = with_settings(state, urlencode({name: proof[name] for name in _PROVED if name in proof}))
            if "scene" in proof:
                given = state[Plane].points
                source = given.source if isinstance(given.source, str | Recipe) else None
                found = link.unpacked(proof["scene"], source, most=MOST_DRAGGED).data
                state = with_data(state, replace(found, feature_names=given.data.feature_names))
            return self.at(state).passes()
        except InputError:
            return False

    def apply_changes(self, actions: dict[str, Any]) -> State:
        """After a challenge's `solution` or `near_miss`, made on the step's own scene."""
        state = self.work.state.put(*self._described())
        data = state[Plane].points.data
        for index, x, y in actions.get("moves", ()):
            data = edits.move(data, index, x, y)
        return with_settings(with_data(state, data) if actions.get("moves") else state, actions.get("settings", ""))
