"""The scene: the points, the ordinal model's settings, and what is in focus."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from ordinal_core import limits
from ordinal_lab.state import fields
from ordinal_lab.state.fields import COORDINATE, Choice, Maybe, Number, Several, Subset, Switch, Text
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.points import Points, source_points
from ordinal_lab.state.presets import OPENING
from ordinal_lab.state.saved_points import SavedPoints
from ordinal_lab.state.upload import Upload, Uploaded

STRATEGY_NAMES = {"tfm": "TFM", "ffm": "FFM", "auto": "Auto", "explicit": "Explicit"}
STRATEGY_CAPTIONS = {
    "tfm": "Truncated fixed margin: a threshold listens only to its two ranks.",
    "ffm": "Full fixed margin: every threshold listens to every object.",
    "auto": "Solves TFM, checks Theorem 3, and solves FFM only if needed.",
    "explicit": "TFM, with the thresholds forced into order.",
}
# The layers, in the order of the menu and the legend, and whether each is on by default. Each is described and drawn
# by the module of its name in figures/layers/.
LAYERS = {
    "regions": True,
    "hyperplanes": True,
    "margins": True,
    "intervals": False,
    "direction": False,
    "support": True,
    "slacks": False,
    "disorder": True,
    "violators": True,
    "errors": False,
    "test": False,
}
DEFAULT_LAYERS = frozenset(name for name, is_default in LAYERS.items() if is_default)
TUG_PHASES = {"own": "Its own two ranks", "all": "Add the ignored", "turned": "Turn to FFM"}
CONTROLS = {
    "strategy": "Strategy",
    "C": "C",
    "data": "Data",
    "layers": "Layers",
    "editing": "Editing and dragging",
    "details": "Numbers",
}
KERNEL = Choice({"linear": "Linear", "rbf": "RBF", "poly": "Polynomial"})
MAX_OWN_MOVES = 20
C_LABEL = "C, the price of slack"
_GAMMAS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 30, 100)
_AUTOMATIC: dict[float, str] = {0: "automatic"}


class _Layers(Subset):
    """The layers that are on. Released links and files may also name "map", which is no layer any more."""

    def read(self, name: str, value: Any) -> frozenset[str]:
        return super().read(name, value) - {"map"}


def about_C(norm: str, scale: str) -> str:
    """Return the help text of C, for an objective with this `norm`. `scale` relates it to scikit-learn's C."""
    return (
        f"The model minimises {norm} + C × (sum of slacks). A small C buys wide margins by tolerating objects "
        f"inside them; a large C gives a hard margin wherever one exists. This C is {scale}."
    )


@dataclass(frozen=True)
class Settings(Part):
    """The settings of the ordinal model and of its picture.

    `threshold` is the one whose tug of war is shown, from 1, with 0 for none, and `tug` is the phase of that tug of
    war. `loss` is the object whose loss is drawn, with −1 for none. `step` is how many of PRank's corrections are made,
    with −1 for all.

    The `lift` is seen at a `tilt` and an `angle`, in degrees, and its surface is the sum of so many `bumps`, with −1
    for all. `dual` is the step of the dual's climb that is shown, with −1 for none. `own_moves` are the student's steps
    from there, as four numbers each: the fields of `ordinal_core.ordinal.ascent.Move`.
    """

    scoped: ClassVar[bool] = True
    in_scene: ClassVar[bool] = True

    strategy: str = setting(
        "tfm", Choice(STRATEGY_NAMES), "Strategy", fit=True, always=True, captions=STRATEGY_CAPTIONS
    )
    C: float = setting(1.0, fields.C, C_LABEL, fit=True, always=True, help=about_C("a·a", "twice scikit-learn's"))
    solver: str = setting(
        "auto",
        Choice({"auto": "Structured (fast)", "cvxopt": "cvxopt (the paper's dual)"}),
        "Solver",
        fit=True,
        help="Both find the same model. The dense dual is as the paper prints it, and far slower.",
    )
    layers: frozenset[str] = setting(DEFAULT_LAYERS, _Layers((*LAYERS, "map")), "Layers")
    is_presenting: bool = setting(False, Switch(), name="present")
    hidden: frozenset[str] = setting(frozenset(), Subset(CONTROLS), "Hide while presenting", name="hide")
    threshold: int = setting(0, Number(0, limits.RANKS - 1, whole=True), "Threshold")
    tug: str = setting("own", Choice(TUG_PHASES), "From TFM to FFM")
    loss: int = setting(-1, Number(-1, fields.INDEX.high, whole=True), "Object whose loss is drawn")
    lift: bool = setting(False, Switch(), "Lift: the score as height")
    tilt: int = setting(60, Number(0, 90, whole=True, steps=range(0, 91, 2)), "Tilt, in degrees")
    angle: int = setting(-20, Number(-180, 180, whole=True), "Angle")
    bumps: int = setting(-1, Number(-1, fields.INDEX.high, whole=True), "Bumps")
    dual: int = setting(-1, Number(-1, 1_000_000, whole=True), "Step of the dual's climb")
    own_moves: tuple[float, ...] = setting((), Several(Number(-1e12, 1e12), 4 * MAX_OWN_MOVES), "Steps by hand")
    kernel: str = setting(
        "linear",
        KERNEL,
        "Kernel",
        fit=True,
        help="A kernel bends the boundaries into curves. Sum of margins and PRank stay linear.",
    )
    gamma: float = setting(0.0, Number(0, 1e6, steps=_GAMMAS, labels=_AUTOMATIC), "γ: larger bends more", fit=True)
    degree: int = setting(3, Number(1, 10, whole=True, steps=range(1, 11)), "Degree", fit=True)
    margins_C: float = setting(
        0.0,
        Number(0, fields.C.high, steps=(0, *fields.C_STEPS[8:25]), labels=_AUTOMATIC),
        "C of sum of margins",
        fit=True,
        help="This method needs a C of its own: too small and it is unbounded, too large and a = 0.",
    )
    step: int = setting(-1, Number(-1, 1_000_000, whole=True), "Corrections", fit=True)

    def with_plain_picture(self) -> "Settings":
        """Return the settings without any of the pictures that take the plane's place."""
        return replace(self, threshold=0, loss=-1, lift=False, bumps=-1, dual=-1, own_moves=())

    def shows(self, control: str) -> bool:
        """Whether this control of `CONTROLS` is on screen. A presenter may hide it."""
        return not (self.is_presenting and control in self.hidden)


@dataclass(frozen=True)
class Plane(Part):
    """The points on a page. `pending` is an upload that does not give points yet, and waits to replace them."""

    scoped: ClassVar[bool] = True

    points: Points = setting(source_points(OPENING), SavedPoints(), fit=True, linked=False)
    pending: Upload | None = setting(None, Maybe(Uploaded()), fit=True, linked=False)

    @property
    def upload(self) -> Upload | None:
        return self.pending or self.points.upload


@dataclass(frozen=True)
class Focus(Part):
    """What the user is looking at: the `selected` object, or the `probe`, a clicked place where there is no object.

    An object that `is_clicked`, and not only dragged, is explained. One that `has_map` has its verdict map. Raising
    `zoom_key` fits the view to the points afresh. `pull` is how far the chosen threshold is held above its optimum,
    which lasts only for a preview.
    """

    scoped: ClassVar[bool] = True

    selected: int | None = setting(None, Maybe(fields.INDEX), linked=False)
    probe: tuple[float, float] | None = setting(None, Maybe(Several(COORDINATE, 2)), linked=False)
    zoom_key: int = setting(0, fields.INDEX, name="framing", linked=False)
    is_clicked: bool = setting(False, Switch(), linked=False)
    has_map: bool = setting(False, Switch(), linked=False)
    pull: float = setting(0.0, COORDINATE, linked=False)

    def after_change(self, before: Points, after: Points) -> "Focus":
        """Return the focus after the points have changed. The selection ends once objects have come or gone."""
        if after.lineage != before.lineage:
            return replace(self, selected=None, probe=None)
        return replace(self, selected=None) if len(after.data) != len(before.data) else self


def without_stale_choices(before: State, after: State) -> State:
    """Return the state `after` a change of points, less the selection, threshold and loss that meant other things.

    Choices that came together with the new points, as from a link, stay.
    """
    old = before[Plane].points
    new = after[Plane].points
    if after[Focus] is before[Focus] and before.has(Focus):
        after = after.put(after[Focus].after_change(old, new))
    settings = after[Settings]
    came_with_points = settings is not before[Settings]
    is_merged = new.lineage == old.lineage and len(new.data.rank_names) < len(old.data.rank_names)
    if settings.threshold >= len(new.data.rank_names) or (settings.threshold and is_merged and not came_with_points):
        after = after.set(Settings, threshold=0)
    is_renumbered = new.lineage != old.lineage or len(new.data) != len(old.data)
    if settings.loss >= 0 and is_renumbered and not came_with_points:
        after = after.set(Settings, loss=-1)
    return after


@dataclass(frozen=True)
class Sharing(Part):
    """The lineages of the user's own points that may be in links. Undo never changes it."""

    lineages: tuple[str, ...] = setting((), Several(Text(), 100), linked=False)


def is_shared(state: State, points: Points) -> bool:
    """Whether links may hold these points. The user's own data needs their permission."""
    return not points.is_own or points.lineage in state[Sharing].lineages


def with_sharing(state: State, points: Points, shared: bool) -> State:
    """Return the state with the permission to put these points into links given or withdrawn."""
    others = tuple(lineage for lineage in state[Sharing].lineages if lineage != points.lineage)
    return state.put(Sharing((*others[-99:], points.lineage) if shared and points.is_own else others))


@dataclass(frozen=True)
class Sections(Part):
    """The folded sections that are open. Nothing is computed for the others."""

    open: tuple[str, ...] = setting((), Several(Text(40), 40), linked=False)
