"""A student's work on one step. Each step has a scope of its own, so its points, settings and undo stay apart."""

from dataclasses import replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

import numpy as np

from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.engine.editing import with_data
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.stories import facts
from ordinal_lab.features.stories.facts import Facts
from ordinal_lab.features.stories.hand import handles_of
from ordinal_lab.features.stories.progress import MOST_TRIES, TRY, Answer, Place, answer_to, with_answer
from ordinal_lab.features.stories.quiz import Quiz
from ordinal_lab.features.stories.story import SETTINGS, Story, with_settings
from ordinal_lab.state import edits, link
from ordinal_lab.state.parts import Part, State
from ordinal_lab.state.scene import Focus, Plane

# The settings that a check can look at.
_PROVED = ("strategy", "C", "kernel", "gamma", "degree", "threshold", "tug")


def scope_of(story: Story, part: int, is_presented: bool) -> str:
    """Steps in a row about the student's own line share it. What is presented stays apart from what is studied."""
    while part and story.steps[part].is_by_hand and story.steps[part - 1].is_by_hand:
        part -= 1
    return f"{'presented' if is_presented else 'lesson'} {story.steps[part].key}"


class Attempt:
    """`work` is the picture as the student has left it. In a step about their own line, its points are the handles."""

    def __init__(self, context: Context, story: Story, part: int) -> None:
        self.story, self.part, self.step, self.place = story, part, story.steps[part], context[Place]
        self.work = context.at(context.state.within(scope_of(story, part, self.place.present)))
        self.scene = context.at(self.step.scene)
        self.given = Facts(self.scene)

    def at(self, state: State) -> "Attempt":
        return Attempt(self.work.at(state), self.story, self.part)

    @property
    def answer(self) -> Answer:
        """Presenting neither shows nor changes the presenter's own answers."""
        if self.place.present:
            return Answer(shown=self.place.is_revealed, is_showing=self.place.is_revealed)
        return answer_to(self.work.state, self.step.key)

    def noted(self, **changes: Any) -> State:
        return self.work.state if self.place.present else with_answer(self.work.state, self.step.key, **changes)

    @cached_property
    def quiz(self) -> Quiz:
        assert self.step.question is not None
        return Quiz(self.step.question, self.given)

    @property
    def now(self) -> Facts:
        return Facts(self.scene, self.work.points.data.features) if self.step.is_by_hand else Facts(self.work)

    @cached_property
    def is_answered(self) -> bool:
        """Rightly, and by the student."""
        return self.step.question is not None and any(
            or_none(self.quiz.is_right, text) for text in self.answer.tries[-1:]
        )

    @property
    def is_open(self) -> bool:
        """Whether a question still waits for its answer."""
        return self.step.question is not None and not (self.is_answered or self.answer.shown)

    @property
    def holds_back(self) -> bool:
        """Whether a presented step has something that the next key reveals."""
        return self.place.present and not self.place.is_revealed and bool(self.step.hold or self.step.has_task)

    @property
    def is_solved(self) -> bool:
        return (self.step.question is None or self.is_answered) and (self.step.challenge is None or self.answer.solved)

    def render(self, text: str) -> str:
        return text if self.step.is_literal else facts.render(text, self.given, self.now)

    def _described(self) -> list[Part]:
        """The scene that the text is about."""
        question, points = self.step.question, self.scene.points
        scene = with_settings(self.step.scene, question.reveal if question and not self.is_open else "")
        return [Plane(handles_of(points) if self.step.is_by_hand else points), *(scene[kind] for kind in SETTINGS)]

    @property
    def has_strayed(self) -> bool:
        given, now = self.work.points.original, self.work.points.data
        is_moved = not (np.array_equal(given.features, now.features) and np.array_equal(given.ranks, now.ranks))
        return is_moved or any(self.work[type(part)].for_fit != part.for_fit for part in self._described()[1:])

    def begun(self) -> "Attempt":
        """With the step's own scene, unless the student has one that came from it."""
        points = handles_of(self.scene.points) if self.step.is_by_hand else self.scene.points
        if self.work.state.has(Plane) and self.work.points.lineage == points.lineage:
            return self
        return self.at(self.restored())

    def restored(self) -> State:
        state = self.noted(is_showing=False) if self.answer.is_showing else self.work.state
        return state.put(*self._described(), Focus(self.step.select))

    def answered(self, text: object) -> State:
        """The first attempt is always kept. The explanation is about the step's own points, so they come back."""
        if not self.is_open:
            return self.work.state
        try:
            self.quiz.read(typed := TRY.read("An answer", text))
        except InputError as error:
            return self.noted(unread=str(error))
        after = self.at(self.noted(tries=(*self.answer.tries[: MOST_TRIES - 1], typed), unread=""))
        return after.work.state if after.is_open or self.step.is_by_hand else after.restored()

    def shown(self) -> State:
        """With the answer to its question, or else the solution of its challenge."""
        if self.place.present:
            after = self.at(self.work.state.set(Place, is_revealed=True))
        else:
            after = self.at(self.noted(shown=True, is_showing=not self.is_open, unread=""))
        if self.is_open:
            return after.work.state if self.step.is_by_hand else after.restored()
        return after.acted(self.step.challenge.solution) if self.step.challenge else after.work.state

    def passes(self) -> bool:
        """Whether the picture meets the challenge now. One that has lost what the check looks at does not."""
        if self.step.challenge is None:
            return False
        try:
            return bool(facts.evaluate(self.step.challenge.check, self.given, self.now))
        except InputError:
            if not self.has_strayed:
                raise
            return False

    def marked(self) -> State:
        """A challenge stays solved, whatever happens to the picture afterwards."""
        if self.answer.solved or self.answer.is_showing or self.place.present or not self.passes():
            return self.work.state
        points, settings = self.work.points, self.work.settings
        proof = {name: str(settings.value(name)) for name in _PROVED}
        proof |= {"scene": link.packed(points)} if points.is_edited and len(points.data) <= link.MOST_LINKED else {}
        return self.noted(solved=True, proof=urlencode(proof))

    def proves(self, proof: dict[str, str]) -> bool:
        """Whether the picture that `marked` recorded meets the challenge."""
        state = self.restored()
        try:
            state = with_settings(state, urlencode({name: proof[name] for name in _PROVED if name in proof}))
            if "scene" in proof:
                given = state[Plane].points
                found = link.unpacked(
                    proof["scene"], given.source if isinstance(given.source, str | Recipe) else None
                ).data
                state = with_data(state, replace(found, feature_names=given.data.feature_names))
            return self.at(state).passes()
        except InputError:
            return False

    def acted(self, actions: dict[str, Any]) -> State:
        """After a challenge's `solution` or `near_miss`, made on the step's own scene."""
        state = self.work.state.put(*self._described())
        data = state[Plane].points.data
        for index, x, y in actions.get("moves", ()):
            data = edits.move(data, index, x, y)
        return with_settings(with_data(state, data) if actions.get("moves") else state, actions.get("settings", ""))
