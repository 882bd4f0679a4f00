"""A student's work on one step. Each step has a scope of its own, so its points, settings and undo stay apart."""

from dataclasses import replace
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np

from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.plane.editing import with_data
from ordinal_lab.features.stories import expressions
from ordinal_lab.features.stories.answers import (
    LONGEST_ANSWER,
    LONGEST_PICTURE,
    MAX_ACTIONS,
    Action,
    Answer,
    Kind,
    answer_to,
    of_kind,
    with_answer,
)
from ordinal_lab.features.stories.facts import Facts
from ordinal_lab.features.stories.hand import handles_of
from ordinal_lab.features.stories.homework import is_assigned
from ordinal_lab.features.stories.place import Feedback, Place
from ordinal_lab.features.stories.quiz import Quiz
from ordinal_lab.features.stories.story import SETTINGS, Story, with_settings
from ordinal_lab.features.stories.student import Student
from ordinal_lab.state import edits, link
from ordinal_lab.state.edits import MAX_DRAGGED
from ordinal_lab.state.fields import Text
from ordinal_lab.state.ghost import Ghost
from ordinal_lab.state.parts import Part, State
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Focus, Plane

# The settings that a challenge's check can look at.
_CHECKED_SETTINGS = ("strategy", "C", "kernel", "gamma", "degree", "threshold", "tug")


def scope_of(state: State, story: Story, index: int, is_presented: bool = False) -> str:
    """Return the scope of a step's picture. Consecutive steps about the student's own line share one.

    A presented step has another scope than a studied one, and each restart of a lesson has new scopes.
    """
    while index > 0 and story.steps[index].is_by_hand and story.steps[index - 1].is_by_hand:
        index -= 1
    key = story.steps[index].key
    if is_presented:
        return f"presented {key}"
    return f"round {state[Student].restarts.count(story.name)} of {key}"


class Attempt:
    """A student's work on the step at `index` of a story. The methods that change it return a new state.

    `scene` is the step's own scene, and `given` holds the facts about it. `work` is the picture as the student has left
    it. In a step about the student's own line, the points of `work` are the line's handles.
    """

    def __init__(self, context: Context, story: Story, index: int) -> None:
        self.story = story
        self.index = index
        step = story.steps[index]
        self.step = step.load() if step.load else step
        self.place = context[Place]
        scope = scope_of(context.state, story, index, self.place.present)
        self.work = context.at(context.state.within(scope))
        self.scene = context.at(self.step.scene)
        self.given = Facts(self.scene)

    def at(self, state: State) -> "Attempt":
        """Return the attempt at the same step in another state."""
        return Attempt(self.work.at(state), self.story, self.index)

    @property
    def now(self) -> Facts:
        """The facts about the picture as the student has left it."""
        if self.step.is_by_hand:
            return Facts(self.scene, self.work.points.data.features)
        return Facts(self.work)

    def render(self, text: str) -> str:
        """Fill in the expressions in one of the step's texts."""
        return text if self.step.is_literal else expressions.render(text, self.given, self.now)

    # The record of the student's actions

    @property
    def answer(self) -> Answer:
        """The student's record for this step. It is empty while presenting, so that the room sees no answers."""
        return Answer() if self.place.present else answer_to(self.work.state, self.step.key)

    def record(self, kind: Kind, **details: Any) -> State:
        """Add an action to the step's record, unless the step is being presented."""
        return self.work.state if self.place.present else self._append_action(kind, **details)

    def _append_action(self, kind: Kind, **details: Any) -> State:
        step = self.step
        answer = answer_to(self.work.state, step.key)
        answer = answer.adding(kind, task_digest=step.task_digest, answer_digest=step.answer_digest, **details)
        return with_answer(self.work.state, step.key, answer)

    @property
    def is_solved(self) -> bool:
        """Whether the student has done all that the step asks, since the last restart."""
        if self.step.question and not self.is_answered:
            return False
        return self.step.challenge is None or self.answer.has("solved")

    # The question

    @cached_property
    def quiz(self) -> Quiz:
        assert self.step.question is not None
        return Quiz(self.step.question, self.given, self.step.text)

    def current_value(self, action: Action) -> str | None:
        """Return a recorded answer as it would be given today, or None if the question no longer allows it.

        The number of a chosen option changes when the teacher reorders the options.
        """
        if self.step.question is None or not action.has_task_of(self.step):
            return None
        if action.has_answer_key_of(self.step) or not action.option:
            return action.value
        return self.quiz.option_number(action.option)

    @property
    def tries(self) -> list[str]:
        """The answers to the current question since the last restart, oldest first."""
        values = [self.current_value(action) for action in of_kind(self.answer.since_restart, "answer")]
        return [value for value in values if value is not None]

    @cached_property
    def is_answered(self) -> bool:
        """Whether the student has given an answer that was right at the time, or is right by the current answer key."""
        if self.step.question is None:
            return False
        for action in of_kind(self.answer.since_restart, "answer"):
            if action.is_right:
                return True
            if action.is_right is None or not action.has_answer_key_of(self.step):
                value = or_none(self.current_value, action)
                if value is not None and or_none(self.quiz.is_right, value):
                    return True
        return False

    @property
    def is_answer_shown(self) -> bool:
        return self.place.is_revealed if self.place.present else self.answer.has("show answer")

    @property
    def is_open(self) -> bool:
        """Whether the step has a question that still waits for its answer."""
        return self.step.question is not None and not (self.is_answered or self.is_answer_shown)

    def submit_answer(self, text: object) -> State:
        """Record an answer. A right one also resets the picture, since its explanation is about the given points."""
        if not self.is_open:
            return self.work.state
        try:
            typed = Text(LONGEST_ANSWER).read("An answer", text)
            option = self.quiz.chosen_option(typed)
        except InputError as error:
            return self.work.state.set(Feedback, unreadable=str(error))
        is_right = self.quiz.is_right(typed)
        if not is_right and len(self.answer.actions) >= MAX_ACTIONS:
            return self.work.state.set(Feedback, unreadable="That is not right either. Take the hint, or Show me.")
        state = self.record("answer", value=typed, is_right=is_right, option=option).set(Feedback, unreadable="")
        if is_right and not self.step.is_by_hand:
            return self.at(state).reset_picture()
        return state

    # Show me, and Reveal in a presentation

    @property
    def holds_back(self) -> bool:
        """Whether a presented step has something that the next key reveals."""
        return self.place.present and not self.place.is_revealed and bool(self.step.hold or self.step.has_task)

    @property
    def is_showing_solution(self) -> bool:
        """Whether the picture comes from Show me, on this step or on another that shares the picture."""
        return self.place.is_revealed if self.place.present else bool(self.work[Feedback].solution_of)

    @property
    def action_for_reveal(self) -> Kind | None:
        """The action that Reveal would record. Only homework that is neither solved nor shown yet gets one."""
        if not self.holds_back or not is_assigned(self.work.state, self.story.name):
            return None
        studied = self.at(self.work.state.set(Place, present=False))
        if self.step.question:
            return "show answer" if studied.is_open else None
        if self.step.challenge and not (studied.answer.has("solved") or studied.answer.has("show solution")):
            return "show solution"
        return None

    def show_me(self) -> State:
        """Show the answer to the step's question, or else the solution of its challenge."""
        state = self.work.state
        if self.place.present:
            if kind := self.action_for_reveal:
                state = self._append_action(kind)
            state = state.set(Place, is_revealed=True)
        elif self.is_open:
            state = self.record("show answer").set(Feedback, unreadable="")
        elif self.step.challenge:
            state = self.record("show solution").put(Feedback(solution_of=self.step.key))
        if self.is_open:
            return state if self.step.is_by_hand else self.at(state).reset_picture()
        if self.step.challenge:
            return self.at(state).apply_changes(self.step.challenge.solution)
        return state

    # The picture

    def _given_points(self) -> Points:
        return handles_of(self.scene.points) if self.step.is_by_hand else self.scene.points

    def _given_settings(self) -> list[Part]:
        """Return the step's own settings. Once its question is closed, they include those of its `reveal`."""
        scene = self.step.scene
        if self.step.question and not self.is_open:
            scene = with_settings(scene, self.step.question.reveal)
        return [scene[kind] for kind in SETTINGS]

    def _with_given_scene(self) -> State:
        return self.work.state.put(Plane(self._given_points()), self.step.scene[Ghost], *self._given_settings())

    @property
    def is_picture_changed(self) -> bool:
        """Whether the student has changed the points, or a setting that the model depends on."""
        original = self._given_points().data
        current = self.work.points.data
        if not (np.array_equal(original.features, current.features) and np.array_equal(original.ranks, current.ranks)):
            return True
        return any(self.work[type(part)].for_fit != part.for_fit for part in self._given_settings())

    def with_picture(self) -> "Attempt":
        """Return the attempt with the step's own picture, unless the student has one that came from it."""
        if self.work.state.has(Plane) and self.work.points.lineage == self._given_points().lineage:
            return self
        return self.at(self.reset_picture())

    def reset_picture(self) -> State:
        """Put the step's own picture back."""
        return self._with_given_scene().put(Focus(self.step.select), Feedback())

    def apply_changes(self, changes: dict[str, Any]) -> State:
        """Apply a challenge's `solution` or `near_miss` to the step's own scene."""
        state = self._with_given_scene()
        if moves := changes.get("moves"):
            data = state[Plane].points.data
            for index, x, y in moves:
                data = edits.move(data, index, x, y)
            state = with_data(state, data)
        return with_settings(state, changes.get("settings", ""))

    # The challenge

    def _checked_settings(self) -> dict[str, str]:
        return {name: str(self.work.settings.value(name)) for name in _CHECKED_SETTINGS}

    def record_attempt(self, changed: State) -> State:
        """Return the state in which the student has `changed` the picture, with an "attempt" if that begins one."""
        if self.step.challenge is None or self.answer.has("solved") or self.is_showing_solution:
            return changed
        after = self.at(changed)
        if after.work.points is self.work.points and after._checked_settings() == self._checked_settings():
            return changed
        earlier = of_kind(self.answer.since_restart, "attempt", "show solution")
        is_same_attempt = self.is_picture_changed and bool(earlier) and earlier[-1].kind == "attempt"
        if is_same_attempt or len(self.answer.actions) >= MAX_ACTIONS:
            return changed
        return after.record("attempt")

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
        picture = self._checked_settings()
        if self.work.points.is_edited_by_hand:
            picture["scene"] = link.packed(self.work.points)
        query = urlencode(picture)
        return self.record("solved", value=query if len(query) <= LONGEST_PICTURE else "")

    def is_solved_by(self, query: str) -> bool:
        """Whether a picture that `record_if_solved` recorded meets the challenge."""
        picture = dict(parse_qsl(query))
        settings = {name: picture[name] for name in _CHECKED_SETTINGS if name in picture}
        state = self.reset_picture()
        try:
            state = with_settings(state, urlencode(settings))
            if "scene" in picture:
                given = state[Plane].points
                source = given.source if isinstance(given.source, str | Recipe) else None
                data = link.unpacked(picture["scene"], source, most=MAX_DRAGGED).data
                state = with_data(state, replace(data, feature_names=given.data.feature_names))
            return self.at(state).passes()
        except InputError:
            return False
