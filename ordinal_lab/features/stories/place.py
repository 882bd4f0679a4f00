"""Which step a tab is on, and the tab's feedback on that step."""

from dataclasses import dataclass
from typing import ClassVar

from ordinal_lab.state.fields import Number, Switch, Text
from ordinal_lab.state.parts import Part, setting


@dataclass(frozen=True)
class Place(Part):
    """The story and step that a tab is on. `part` is the step's number, from 1.

    A presented step `is_revealed` once what it held back has been shown.
    """

    lesson: str = setting("", Text(300), "Lesson", always=True)
    part: int = setting(1, Number(1, 9_999, whole=True), "Step", always=True)
    present: bool = setting(False, Switch(), name="is_presented", linked=False)
    is_revealed: bool = setting(False, Switch(), linked=False)


@dataclass(frozen=True)
class Feedback(Part):
    """What one tab knows about a step's picture and the last typed answer.

    `solution_of` is the key of the step whose shown solution the picture came from. Such a picture solves no step that
    shares it. It is a `fit` setting so that Undo restores it together with the picture. `unreadable` says why the last
    text that was typed could not be read as an answer.
    """

    scoped: ClassVar[bool] = True

    solution_of: str = setting("", Text(), fit=True, linked=False)
    unreadable: str = setting("", Text(300), linked=False)
