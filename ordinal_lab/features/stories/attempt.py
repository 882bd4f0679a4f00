"""A student's work on one step. Each step has a scope of its own, so its points, settings and undo stay apart."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ordinal_core.errors import InputError
from ordinal_lab.engine.editing import with_data
from ordinal_lab.engine.page import Context
from ordinal_lab.features.stories import facts
from ordinal_lab.features.stories.catalogue import SETTINGS, Lesson, with_settings
from ordinal_lab.features.stories.facts import Facts
from ordinal_lab.features.stories.hand import handles_of
from ordinal_lab.state import edits, fields
from ordinal_lab.state.fields import Maybe, Switch
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.scene import Focus, Plane


@dataclass(frozen=True)
class Answer(Part):
    scoped: ClassVar[bool] = True

    guess: int | None = setting(None, Maybe(fields.INDEX), linked=False)
    solved: bool = setting(False, Switch(), linked=False)


def _is_by_hand(lesson: Lesson, part: int) -> bool:
    return lesson.steps[part].view.startswith("hand")


def scope_of(lesson: Lesson, part: int) -> str:
    """Steps in a row about the student's own line share it."""
    while part and _is_by_hand(lesson, part) and _is_by_hand(lesson, part - 1):
        part -= 1
    return f"lesson {lesson.name} {part + 1}"


class Attempt:
    """`work` is the picture as the student has left it. In a step about their own line, its points are the handles."""

    def __init__(self, context: Context, lesson: Lesson, part: int) -> None:
        self.lesson, self.part, self.step, self.by_hand = lesson, part, lesson.steps[part], _is_by_hand(lesson, part)
        self.work, self.scene = context.at(context.state.within(scope_of(lesson, part))), context.at(self.step.scene)
        self.given, self._answer_scope = Facts(self.scene), f"answer {lesson.name} {part + 1}"

    @property
    def answer(self) -> Answer:
        return self.work.state.within(self._answer_scope)[Answer]

    @property
    def guess(self) -> int | None:
        """None too if the lesson's file has lost the option that was chosen."""
        guess, question = self.answer.guess, self.step.question
        return guess if question and guess is not None and guess < len(question.options) else None

    def _with_answer(self, **changes: Any) -> State:
        return self.work.state.within(self._answer_scope).set(Answer, **changes).within(self.work.state.scope)

    @property
    def now(self) -> Facts:
        return Facts(self.scene, self.work.points.data.features) if self.by_hand else Facts(self.work)

    @property
    def is_done(self) -> bool:
        step = self.step
        return (step.question is None or self.guess is not None) and (step.challenge is None or self.answer.solved)

    def render(self, text: str) -> str:
        return facts.render(text, self.given, self.now)

    def right_option(self) -> int:
        assert self.step.question is not None
        return int(facts.evaluate(self.step.question.answer, self.given, self.given)) - 1

    def _described(self, is_answered: bool) -> list[Part]:
        """The scene that the text is about."""
        question = self.step.question
        scene = with_settings(self.step.scene, question.reveal if question and is_answered else "")
        return [scene[Plane], *(scene[kind] for kind in SETTINGS)]

    @property
    def has_strayed(self) -> bool:
        given, now = self.scene.points.data, self.work.points.data
        is_moved = not (np.array_equal(given.features, now.features) and np.array_equal(given.ranks, now.ranks))
        settings = self._described(self.guess is not None)[1:]
        return not self.by_hand and (is_moved or any(self.work[type(part)] != part for part in settings))

    def begun(self) -> State:
        """With the step's own scene, unless the student has one that came from it."""
        points = handles_of(self.scene.points) if self.by_hand else self.scene.points
        if self.work.state.has(Plane) and self.work.points.lineage == points.lineage:
            return self.work.state
        return self.work.state.put(*self._described(self.guess is not None), Plane(points), Focus(self.step.select))

    def answered(self, option: int) -> State:
        """The explanation is about the step's own points, so they come back."""
        options = self.step.question.options if self.step.question else []
        state = self._with_answer(guess=range(len(options)).index(option))
        return state if self.by_hand else state.put(*self._described(is_answered=True))

    def restored(self) -> State:
        return self.work.state if self.by_hand else self.work.state.put(*self._described(self.guess is not None))

    def passes(self) -> bool:
        """Whether the picture meets the challenge now. One that has lost what the check looks at does not."""
        if self.step.challenge is None:
            return False
        try:
            return bool(facts.evaluate(self.step.challenge.check, self.given, self.now))
        except InputError:
            if not self.work.points.is_edited:
                raise
            return False

    def marked(self) -> State:
        """A challenge stays solved, whatever happens to the picture afterwards."""
        return self._with_answer(solved=True) if not self.answer.solved and self.passes() else self.work.state

    def acted(self, actions: dict[str, Any]) -> State:
        """After a challenge's `solution` or `near_miss`, made on the step's own points."""
        data = self.work.points.original
        for index, x, y in actions.get("moves", ()):
            data = edits.move(data, index, x, y)
        return with_settings(with_data(self.work.state, data), actions.get("settings", ""))
