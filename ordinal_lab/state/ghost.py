"""The ghost: the scene from before a change, whose model stays in the picture."""

from dataclasses import dataclass
from typing import Any, ClassVar

from ordinal_core.arrays import Floats
from ordinal_core.data.generators import Recipe
from ordinal_lab.state import what_ifs
from ordinal_lab.state.fields import Field, Maybe, Text
from ordinal_lab.state.files import Files
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.points import Points, SavedPoints
from ordinal_lab.state.scene import Plane, Settings

# The causes of a ghost, beside the what-ifs that can be replayed.
PINNED = "pinned"
SUPPORT_ONLY = "support"
NEW_SAMPLE = "sample"
MORE_OBJECTS = "more"
OTHER_CAUSES = (PINNED, SUPPORT_ONLY, NEW_SAMPLE, MORE_OBJECTS)


class _SavedSettings(Field):
    def save(self, value: Settings, files: Files) -> Any:
        return value.save(files)

    def load(self, name: str, saved: Any, files: Files) -> Settings:
        return Settings.load(saved, files)


class _Cause(Field):
    def read(self, name: str, value: Any) -> str:
        if value in OTHER_CAUSES:
            return str(value)
        return str(what_ifs.CHAIN.item.read(name, value))


CAUSE = _Cause()


@dataclass(frozen=True)
class Ghost(Part):
    """The `points` and `settings` from before a change. Without points there is no ghost.

    `cause` names the what-if, and `result` is the tag of the points that it gave. A ghost that the user has `PINNED`
    keeps its strategy. Any other is trained with the method that the page shows.
    """

    scoped: ClassVar[bool] = True

    points: Points | None = setting(None, Maybe(SavedPoints()), name="ghost_points", fit=True, linked=False)
    settings: Settings = setting(Settings(), _SavedSettings(), name="ghost_settings", fit=True, linked=False)
    cause: str = setting(PINNED, CAUSE, name="ghost_cause", fit=True, linked=False)
    result: str = setting("", Text(40), name="ghost_result", fit=True, linked=False)

    @property
    def stretch(self) -> Floats:
        """What the features have been multiplied by since."""
        return what_ifs.stretch_of([self.cause])


def _family(points: Points) -> str:
    """Return what all points have in common that can share a picture: their generator, or else their lineage."""
    return points.source.generator if isinstance(points.source, Recipe) else points.lineage


def ghost_of(state: State) -> Ghost | None:
    """Return the ghost, if there is one that belongs to the points on screen."""
    ghost = state[Ghost]
    if ghost.points is None or _family(ghost.points) != _family(state[Plane].points):
        return None
    return ghost


def with_ghost_of(before: State, after: State, cause: str) -> State:
    """Return the state `after` a change, with the scene from `before` it as its ghost."""
    return after.put(Ghost(before[Plane].points, before[Settings].for_fit, cause, after[Plane].points.tag))


def without_ghost(state: State) -> State:
    return state if state[Ghost].points is None else state.put(Ghost())
