"""Which step a tab is on, and the tab's feedback on that step."""

from dataclasses import dataclass
from typing import ClassVar

from ordinal_lab.state.fields import Number, Switch, Text
from ordinal_lab.state.parts import Part, setting


@dataclass(frozen=True)
class Place(Part):
    """`part` is the step, from 1. A step that is presented `is_revealed` once what it held back is shown."""

    lesson: str = setting("", Text(300), "Lesson", always=True)
    part: int = setting(1, Number(1, 9_999, whole=True), "Step", always=True)
    present: bool = setting(False, Switch(), name="is_presented", linked=False)
    is_revealed: bool = setting(False, Switch(), linked=False)


@dataclass(frozen=True)
class Feedback(Part):
    """What one tab has to say about a step's picture and its question.

    `solution_of` is the key of the step whose solution the picture was taken from. Such a picture earns nothing, in
    any step that shares it, and Undo brings the two back together. `unreadable` says why the last text that was typed
    was no answer.
    """

    scoped: ClassVar[bool] = True

    solution_of: str = setting("", Text(), fit=True, linked=False)
    unreadable: str = setting("", Text(300), linked=False)
