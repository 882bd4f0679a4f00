"""One user's work: the scene, its undo history, and the selected object."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from ordinal_core.data.dataset import Dataset
from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.engine.trained import Trained
from ordinal_lab.engine.training import Trainer
from ordinal_lab.state import edits, fields
from ordinal_lab.state.scene import Points, Scene, source_points

Value = TypeVar("Value")
MOST_UNDO_STEPS = 100
MOST_REMEMBERED_OBJECTS = 1_000_000


@dataclass
class Workspace:
    """`view` changes whenever the plane should be framed afresh. `notices` wait to be shown once.

    `probe` is a clicked place where there is no object.
    """

    scene: Scene
    selected: int | None = None
    probe: tuple[float, float] | None = None
    is_trial: bool = False
    view: int = 0
    notices: list[str] = field(default_factory=list)
    past: deque[Points] = field(default_factory=lambda: deque(maxlen=MOST_UNDO_STEPS))
    future: list[Points] = field(default_factory=list)
    _trainer: Trainer = field(default_factory=Trainer)
    _results: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def train(self, strategy: str | None = None) -> Trained:
        return self._trainer(self.scene, strategy)

    def result(self, name: str, inputs: object, make: Callable[[], Value]) -> Value:
        """Under each name, what was made for the latest `inputs` on these points."""
        key = self.scene.points.data, self.scene.points.scaling, inputs
        known = self._results.get(name)
        if known is None or known[0] != key:
            known = self._results[name] = key, make()
        value: Value = known[1]
        return value

    def trial(self, index: int, x: float, y: float) -> Self:
        """A throwaway copy with one object moved, for one moment of a drag."""
        points = self.scene.points
        if not (points.is_editable and 0 <= index < len(points.data)):
            raise IndexError(index)
        scene = self.scene.with_data(edits.move(points.data, index, x, y))
        return replace(self, scene=scene, selected=index, probe=None, is_trial=True, _trainer=Trainer(), _results={})

    def set(self, **settings: object) -> None:
        self.scene = self.scene.with_settings(**settings)

    def open(self, scene: Scene) -> None:
        """Show another scene. Undo brings the old points back."""
        if scene.points is not self.scene.points:
            self._remember()
            self._show(scene.points)
        self.scene = scene

    def load(self, points: Points) -> None:
        self.open(replace(self.scene, points=points))

    @property
    def steps(self) -> tuple[Points, ...]:
        """The current points, and then all that undo and redo can reach."""
        return self.scene.points, *reversed(self.past), *reversed(self.future)

    def latest(self, original: Dataset) -> Points | None:
        """The newest state of the points that were loaded as `original`, if undo still has one."""
        return next((points for points in self.steps if points.original is original), None)

    def revise(self, original: Dataset, **changes: Any) -> None:
        """Change those points at every step of the undo history, so that undo never takes the change back."""
        for steps in (self.past, self.future):
            for i, points in enumerate(list(steps)):
                if points.original is original:
                    steps[i] = replace(points, **changes)
        if self.scene.points.original is original:
            self.scene = replace(self.scene, points=replace(self.scene.points, **changes))

    def undo(self) -> None:
        if self.past:
            self.future.append(self.scene.points)
            self._show(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.scene.points)
            self._show(self.future.pop())

    def handle(self, event: Mapping[str, Any]) -> None:
        """Apply one event of the canvas. One that no longer fits the points is dropped."""
        try:
            self._handle(event["type"], event)
        except InputError as error:
            self.notices.append(str(error))
        except (KeyError, TypeError, IndexError):
            return

    def _handle(self, kind: str, event: Mapping[str, Any]) -> None:
        points, data = self.scene.points, self.scene.points.data
        index = None if event.get("index") is None else range(len(data))[event["index"]]
        if kind in ("undo", "redo"):
            getattr(self, kind)()
        elif kind == "select":
            self.selected, self.probe = index, None
        elif kind == "probe":
            self.selected, self.probe = None, edits.position(event["x"], event["y"])
        elif kind in fields.SETTINGS:
            self.set(**fields.read_fields(fields.SETTINGS, {kind: event["value"]}))
        elif kind == "reset":
            self.load(replace(points, data=points.original))
        elif kind == "generate":
            self.load(source_points(Recipe(n_ranks=5)))
        elif kind == "clear":
            self.load(replace(points, data=edits.clear(data)))
        elif not points.is_editable:
            return
        elif kind == "new rank":
            self.load(replace(points, data=edits.add_rank(data)))
        elif kind == "add":
            rank = range(len(data.rank_names))[event["rank"]]
            self.load(replace(points, data=self._with_object(event["x"], event["y"], rank)))
            self.selected = None
        elif index is None:
            return
        elif kind == "remove":
            self.load(replace(points, data=edits.remove(data, index)))
        elif kind == "rank":
            self.load(replace(points, data=edits.set_rank(data, index, range(len(data.rank_names))[event["rank"]])))
        elif kind == "move":
            self.load(replace(points, data=edits.move(data, index, event["x"], event["y"])))
            self.selected, self.probe = index, None

    def _with_object(self, x: float, y: float, rank: int) -> Dataset:
        return edits.add(self.scene.points.data, x, y, rank)

    def _remember(self) -> None:
        self.past.append(self.scene.points)
        self.future.clear()
        while len(self.past) > 1 and sum(len(points.data) for points in self.past) > MOST_REMEMBERED_OBJECTS:
            self.past.popleft()

    def _show(self, points: Points) -> None:
        before = self.scene.points
        if points.original is not before.original:
            self.view, self.probe = self.view + 1, None
        if points.original is not before.original or len(points.data) != len(before.data):
            self.selected = None
        self.scene = replace(self.scene, points=points)
