"""A story is a list of steps. Lessons, exercises, the lecture and a lecturer's decks are all stories."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

from ordinal_lab.features.plane.compared import Compared
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Settings

# The names of the stories that come from no file.
EXERCISES = "exercises"
OWN_DECK = "my-deck"
OPENED_DECK = "deck"

# The parts that hold the settings of a step's scene.
SETTINGS = Settings, Compared
VIEWS = ("picture", "tug", "compare", "compare tug", "loss", "object loss", "lift", "dual", "hand", "hand and optimum")
PANELS = ("both", "left", "right")
TOOLS = ("none", "move", "edit")
CONTROLS = ("strategy", "C", "kernel", "gamma", "threshold", "tug", "tilt", "bumps", "dual", "multiplier")
# The controls that belong to a view, and stand among its tools.
VIEW_CONTROLS = ("threshold", "tug", "tilt", "bumps", "dual", "multiplier")


@dataclass(frozen=True)
class Question:
    """A question with one right answer.

    `answer` is an expression. With `options` it gives the right one's number, from 1, and without them a number or a
    list of objects. `wrong` explains each option. `mistakes` pair an expression for a likely wrong answer with its
    explanation. `reveal` holds settings that are shown with the right answer.
    """

    ask: str
    answer: str
    because: str
    options: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    mistakes: list[tuple[str, str]] = field(default_factory=list)
    hint: str = ""
    reveal: str = ""


@dataclass(frozen=True)
class Challenge:
    """A task that the student solves by changing the picture until the expression `check` is true.

    `solution` and `near_miss` are changes that should pass and fail it. Each holds `settings`, and `moves` as
    [object, x, y].
    """

    task: str
    check: str
    hint: str
    solution: dict[str, Any]
    praise: str = ""
    near_miss: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Step:
    """One step of a story. docs/teaching.md describes the fields that a lesson file gives.

    `key` names the step in a student's work, wherever it stands in its lesson. `task_digest` changes with what the step
    asks, and `answer_digest` with its answer key: the right answer, the order of the options, and a challenge's check.
    A step that `is_literal` came by link or upload, so its text is shown as it is. A step with a `fault` shows only
    that message. `warnings` are likely mistakes in its file, which do not stop it from being played. A step that has
    `load` is a placeholder for the one that `load` returns, whose scene is slow to make.
    """

    key: str
    title: str
    text: str
    scene: State
    view: str = "picture"
    panels: str = "both"
    verdict: bool | str | None = None
    hold: tuple[str, ...] = ()
    tools: str = "move"
    controls: tuple[str, ...] = ()
    select: int | None = None
    numbered: bool = False
    errors: bool = False
    question: Question | None = None
    challenge: Challenge | None = None
    notes: str = ""
    minutes: float = 0
    is_literal: bool = False
    fault: str = ""
    warnings: tuple[str, ...] = ()
    task_digest: str = ""
    answer_digest: str = ""
    formerly: tuple[str | int, ...] = ()
    load: Callable[[], "Step"] | None = None

    @property
    def route(self) -> str:
        """The page, apart from Lessons, that can show this step's picture."""
        return "compare" if self.view.startswith("compare") else "playground"

    @property
    def is_by_hand(self) -> bool:
        """Whether the student places a line of their own in this step."""
        return self.view.startswith("hand")

    @property
    def has_task(self) -> bool:
        return bool(self.question or self.challenge)


@dataclass(frozen=True, eq=False)
class Story:
    """A named list of steps. One that `is_talk` is made to be presented, and is no part of the course."""

    name: str
    title: str
    steps: list[Step]
    is_talk: bool = False
    edition: int = 1


def with_settings(scene: State, query: str) -> State:
    """Return the scene with the settings that a link's query names."""
    return scene.put(*(scene[kind].updated(dict(parse_qsl(query))) for kind in SETTINGS))
