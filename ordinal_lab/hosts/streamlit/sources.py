"""Switching between ready-made and uploaded data, without losing the edits to either."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.session import remembered
from ordinal_lab.state.scene import own_points

UPLOAD = "Upload"


@contextmanager
def source_switch(
    work: Workspace, key: str, options: Sequence[str], actual: Callable[[], str], load: Callable[[str], None]
) -> Iterator[str]:
    """Gives the chosen source to the block that shows its controls. `load` opens one that is not the upload.

    `actual` names the source of the workspace's points, which the block may change.
    """
    # Choosing Upload changes nothing until a file is read, so the choice is kept beside the scene.
    chosen = remembered(key, work.scene.points.original, lambda: [actual()])

    def choose(kind: str) -> None:
        chosen[0] = kind
        if kind not in (UPLOAD, actual()):
            load(kind)

    bound(st.segmented_control, "Data", "source", chosen[0], choose, options=options, required=True, width="stretch")
    yield chosen[0]
    remembered(key, work.scene.points.original, lambda: chosen)  # the block may have loaded the upload


@dataclass
class Applied:
    """What an upload last put into a workspace: the `choice` of table and columns, and the data that it gave."""

    choice: object = None
    standardize: bool = True
    original: Dataset | None = None

    def load(self, work: Workspace, choice: object, data: Dataset, standardize: bool) -> None:
        points = own_points(data, standardize)
        self.choice, self.standardize, self.original = choice, standardize, points.original
        work.load(points)

    def resume(self, work: Workspace, choice: object, standardize: bool, is_away: bool) -> bool:
        """Whether these points are there already, with their edits. `is_away` brings them back from other data."""
        if choice != self.choice or self.original is None:
            return False
        if standardize != self.standardize:
            self.standardize = standardize
            work.revise(self.original, scaling=Scaling.learn(self.original.features, standardize))
            work.view += 1
        if is_away and (points := work.latest(self.original)):
            work.load(points)
            return True
        return not is_away
