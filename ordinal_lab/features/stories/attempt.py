"""A student's work on one step."""

from dataclasses import replace
from typing import Any

from ordinal_core.errors import InputError
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.stories import facts
from ordinal_lab.features.stories.catalogue import Step, settings_of
from ordinal_lab.features.stories.facts import Facts
from ordinal_lab.features.stories.hand import handles_scene
from ordinal_lab.state import edits
from ordinal_lab.state.scene import Scene


class Attempt:
    """In a step about the student's own line, `work` holds its handles, and goes on from `earlier`'s."""

    def __init__(self, step: Step, earlier: "Attempt | None" = None) -> None:
        self.step, self.given, self.by_hand = step, Facts(step.scene), step.view.startswith("hand")
        self.work = Workspace(handles_scene(step.scene) if self.by_hand else step.scene, step.select)
        if self.by_hand and earlier and earlier.by_hand:
            self.work = earlier.work
        self.guess: int | None = None
        self.solved = False

    @property
    def now(self) -> Facts:
        return Facts(self.step.scene, self.work.scene.points.data.features) if self.by_hand else Facts(self.work.scene)

    @property
    def is_done(self) -> bool:
        return (self.step.question is None or self.guess is not None) and (self.step.challenge is None or self.solved)

    def render(self, text: str) -> str:
        return facts.render(text, self.given, self.now)

    def right_option(self) -> int:
        assert self.step.question is not None
        return int(facts.evaluate(self.step.question.answer, self.given, self.given)) - 1

    def answer(self, option: int) -> None:
        assert self.step.question is not None
        self.guess = option
        self.restore()

    @property
    def _described(self) -> Scene:
        """The scene that the text is about."""
        revealed = self.step.question.reveal if self.step.question and self.guess is not None else ""
        return self.step.scene.with_settings(**settings_of(revealed))

    @property
    def has_strayed(self) -> bool:
        scene = self.work.scene
        return not self.by_hand and (scene.points.is_edited or scene.settings != self._described.settings)

    def restore(self) -> None:
        if not self.by_hand:
            self.work.open(self._described)

    def passes(self) -> bool:
        """Whether the picture meets the challenge now. One that has lost what the check looks at does not."""
        assert self.step.challenge is not None
        try:
            passed = bool(facts.evaluate(self.step.challenge.check, self.given, self.now))
        except InputError:
            if not self.work.scene.points.is_edited:
                raise
            passed = False
        self.solved |= passed
        return passed

    def act(self, actions: dict[str, Any]) -> None:
        """Make a challenge's `solution` or `near_miss`, starting from the step's own points."""
        points = self.work.scene.points
        data = points.original
        for index, x, y in actions.get("moves", ()):
            data = edits.move(data, index, x, y)
        self.work.load(replace(points, data=data))
        self.work.set(**settings_of(actions.get("settings", "")))
