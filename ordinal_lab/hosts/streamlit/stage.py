"""The verdict and the editable picture."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.engine import explain
from ordinal_lab.engine.explain import Verdict
from ordinal_lab.engine.trained import object_name
from ordinal_lab.engine.training import TooFewRanksError
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.figures import style
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import Look
from ordinal_lab.figures.picture import picture
from ordinal_lab.figures.style import Figure
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.component import chart
from ordinal_lab.hosts.streamlit.live import Preview
from ordinal_lab.state.presets import PRESETS
from ordinal_lab.state.scene import MOST_DRAGGED
from ordinal_lab.text import shortened

Model = TypeVar("Model")
PICTURE = "picture"
TEST_POINTS = 500


@dataclass(frozen=True)
class Shown:
    """What a page puts on the stage. `offer` is a button beside the verdict: its label and event.

    What builds it also runs during a drag, outside Streamlit, so it may use nothing but the workspace.
    """

    verdict: Verdict
    figure: Figure
    offer: dict[str, Any] | None = None


def frame_of(work: Workspace) -> Frame:
    points = work.scene.points
    landmarks = np.array(PRESETS[points.source].landmarks if isinstance(points.source, str) else ())
    return Frame.around(points.scaling, points.original.features, points.data.features, landmarks)


def look_of(work: Workspace) -> Look:
    return Look(work.scene.settings.layers, work.selected, work.is_trial)


def or_none(train: Callable[..., Model], *arguments: object) -> Model | None:
    """None where the stage explains why there is no model."""
    try:
        return train(*arguments)
    except InputError:
        return None


def fit_picture(work: Workspace) -> Shown:
    scene, source = work.scene, work.scene.points.source
    trained = work.train()
    fresh = source.fresh(TEST_POINTS) if isinstance(source, Recipe) and "test" in scene.settings.layers else None
    verdict = Verdict("warning", "Not certified", trained.fit.doubt) if trained.fit.doubt else explain.verdict(trained)
    other = "ffm" if trained.strategy == "tfm" else "tfm"
    offer = {"label": f"Show {other.upper()}'s answer", "event": {"type": "strategy", "value": other}}
    hidden = not scene.settings.shows("strategy")
    return Shown(
        verdict, picture(trained.data, trained, frame_of(work), look_of(work), fresh), None if hidden else offer
    )


def refused(error: InputError) -> Verdict:
    few = isinstance(error, TooFewRanksError)
    return Verdict("neutral" if few else "alarm", "Nothing to train yet" if few else "Cannot train", str(error))


def show(work: Workspace, build: Callable[[Workspace], Shown]) -> Shown:
    try:
        return build(work)
    except InputError as error:
        return Shown(refused(error), picture(work.scene.points.data, None, frame_of(work), look_of(work)))


def stage(
    work: Workspace,
    build: Callable[[Any], Shown] = fit_picture,
    above: int = 220,
    move_only: bool = False,
    view: object = None,
    least: int = 400,
    **toolbar: object,
) -> None:
    """`above` is the height in pixels of everything else that should be in the window; the picture takes the rest.

    The picture is framed afresh when `view` changes. `toolbar` may name the `noun` for a rank, and a `probe` tool.
    """
    shown, present = show(work, build), work.scene.settings.present
    preview = session.kept("preview", Preview)
    preview.draw = partial(draft, work, build)
    chart(
        shown.figure,
        PICTURE,
        height=f"clamp({least}px, 100vh - {above - (36 if present else 0)}px, min(1100px, 54vw))",
        description="The objects and the model. The tables below give the same in numbers.",
        handle=work.handle,
        view=(work.view, view),
        large=present,
        verdict=vars(shown.verdict),
        offer=shown.offer,
        editor=_editor(work) | {"moveOnly": move_only} | toolbar,
        preview=preview.url,
    )


def draft(work: Workspace, build: Callable[[Workspace], Shown], index: int, x: float, y: float) -> dict[str, Any]:
    shown = show(work.trial(index, x, y), build)
    return {"figure": shown.figure, "verdict": vars(shown.verdict)}


def _editor(work: Workspace) -> dict[str, Any]:
    """What the toolbar shows."""
    points, settings, index = work.scene.points, work.scene.settings, work.selected
    names = points.data.rank_names
    locked = not settings.shows("editing")
    history = {
        "undo": bool(work.past),
        "redo": bool(work.future),
        "reset": points.is_edited,
        "clear": len(points.data) > 0 and points.data.features.shape[1] == 2,
    }
    return {
        "enabled": points.is_editable and not locked,
        "why": "" if locked else f"Editing needs two features and at most {MOST_DRAGGED:,} points.",
        "noun": "rank",
        "isEmpty": len(points.data) == 0,
        "ranks": [
            {
                "name": shortened(name, 24),
                "colour": style.rank_colour(rank, len(names)),
                "symbol": style.rank_symbol(rank),
            }
            for rank, name in enumerate(names)
        ],
        "selected": None
        if index is None
        else {
            "index": index,
            "name": object_name(points.data, index).capitalize(),
            "rank": int(points.data.ranks[index]),
        },
        "history": None if locked else history,
    }
