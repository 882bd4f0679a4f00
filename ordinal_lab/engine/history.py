"""Undo and redo. A step holds the parts that one event changed, and a page undoes only steps that touch its own."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from ordinal_lab.state.lasting import OutsideChange
from ordinal_lab.state.parts import Key, Part, State, default
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Plane

MAX_STEPS = 100
MAX_BYTES = 400 * 2**20

Step = Mapping[Key, Part]


def _part(state: State, key: Key) -> Part:
    return state.parts.get(key) or default(key[1])


def _sizes(step: Step) -> dict[int, int]:
    """Return the size in bytes of each array of coordinates and each file in the step, by its `id`."""
    planes = (part.points.data.features for part in step.values() if isinstance(part, Plane))
    contents = (file.content for part in step.values() for file in part.files)
    return {id(features): 2 * features.nbytes for features in planes} | {id(each): len(each) for each in contents}


def _latest(steps: list[Step], keys: Collection[Key]) -> int | None:
    """Return the index of the last step that touches any of these parts, or None."""
    for index in reversed(range(len(steps))):
        if not steps[index].keys().isdisjoint(keys):
            return index
    return None


@dataclass
class History:
    """The undo and redo stacks. A step holds the values that its parts had before the change."""

    past: list[Step] = field(default_factory=list)
    future: list[Step] = field(default_factory=list)
    _slider: object = None

    def record(self, before: State, after: State, slider: object = None) -> None:
        """Record an undo step if something changed that a model depends on.

        Consecutive moves of the same `slider` make a single step.
        """
        step = {}
        for key, new in after.parts.items():
            old = _part(before, key)
            if new is not old and new.for_fit != old.for_fit:
                step[key] = old
        if not step:
            return
        self.future = [each for each in self.future if each.keys().isdisjoint(step)]
        if slider is None or slider != self._slider:
            self.past = [*self.past[1 - MAX_STEPS :], step]
            if sum(_sizes(step).values()) > MAX_BYTES / MAX_STEPS:
                self._trim()
        self._slider = slider

    def include(self, change: OutsideChange) -> None:
        """Apply another tab's change to every step, so that Undo takes back only what was done in this tab."""
        for steps in (self.past, self.future):
            for place, step in enumerate(steps):
                if change.key in step:
                    steps[place] = {**step, change.key: change.applied_to(step[change.key])}

    def can_undo(self, keys: Collection[Key]) -> bool:
        return _latest(self.past, keys) is not None

    def can_redo(self, keys: Collection[Key]) -> bool:
        return _latest(self.future, keys) is not None

    def undo(self, state: State, keys: Collection[Key]) -> State:
        return self._restore_latest(state, keys, self.past, self.future)

    def redo(self, state: State, keys: Collection[Key]) -> State:
        return self._restore_latest(state, keys, self.future, self.past)

    def _restore_latest(self, state: State, keys: Collection[Key], source: list[Step], target: list[Step]) -> State:
        """Apply the last step of `source` that touches `keys`, and push its reverse onto `target`."""
        self._slider = None
        place = _latest(source, keys)
        if place is None:
            return state
        # A part that another page has changed since stays as it is, and waits for that page's Undo.
        later = {key for each in source[place + 1 :] for key in each}
        step = {key: part for key, part in source[place].items() if key not in later}
        remainder = {key: part for key, part in source[place].items() if key in later}
        if remainder:
            source[place] = remainder
        else:
            del source[place]
        target.append({key: _part(state, key) for key in step})
        restored = {key: _part(state, key).with_fit_of(part) for key, part in step.items()}
        return State({**state.parts, **restored}, state.scope)

    def points(self) -> Iterator[Points]:
        """Yield every version of the points that undo or redo can reach."""
        for step in (*reversed(self.past), *reversed(self.future)):
            yield from (part.points for part in step.values() if isinstance(part, Plane))

    def _trim(self) -> None:
        """Forget the oldest steps once they hold too much. A file that several steps name counts once."""
        held: dict[int, int] = {}
        for place in reversed(range(len(self.past))):
            held |= _sizes(self.past[place])
            if sum(held.values()) > MAX_BYTES:
                del self.past[: min(place + 1, len(self.past) - 1)]
                return
