"""The ghost: the scene from before a change, whose model stays in the picture."""

from dataclasses import dataclass
from typing import Any, ClassVar

from ordinal_core.arrays import Floats
from ordinal_core.data.generators import Recipe
from ordinal_lab.state import what_ifs
from ordinal_lab.state.fields import Field, Maybe, Text
from ordinal_lab.state.files import Files
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.points import Points
from ordinal_lab.state.saved_points import SavedPoints
from ordinal_lab.state.scene import Plane, Settings

# The entries of the menu that are not in the chain of what-ifs, and that features/plane/what_if.py carries out.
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

    `cause` names the what-if. `tag_after` is the tag of the points that it gave, or "" if those came from a link after
    further edits. A ghost that the user has `PINNED` keeps its strategy. Any other is trained with the page's method.
    """

    scoped: ClassVar[bool] = True

    points: Points | None = setting(None, Maybe(SavedPoints()), name="ghost_points", fit=True, linked=False)
    settings: Settings = setting(Settings(), _SavedSettings(), name="ghost_settings", fit=True, linked=False)
    cause: str = setting(PINNED, CAUSE, name="ghost_cause", fit=True, linked=False)
    tag_after: str = setting("", Text(40), name="ghost_result", fit=True, linked=False)

    @property
    def is_of_what_if(self) -> bool:
        return self.points is not None and self.cause != PINNED

    @property
    def stretch(self) -> Floats:
        """What the features have been multiplied by since."""
        return what_ifs.stretch_of([self.cause])


def _family(points: Points) -> str:
    """Return a key that two sets of points share if one can be the other's ghost."""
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
