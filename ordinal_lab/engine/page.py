"""What a page tells the engine about itself, and what the engine hands to a page."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

from ordinal_core.errors import InputError
from ordinal_lab.engine.addresses import AppAddress
from ordinal_lab.engine.controls import Control, Download
from ordinal_lab.engine.results import Results
from ordinal_lab.engine.tasks import PendingError, Task
from ordinal_lab.figures.style import Figure
from ordinal_lab.models.explain import Verdict
from ordinal_lab.state.ghost import Ghost
from ordinal_lab.state.link import notices_of
from ordinal_lab.state.parts import AnyPart, Key, Part, State, declared, default, link_names
from ordinal_lab.state.points import Points
from ordinal_lab.state.saved import BeingOpened, Losses
from ordinal_lab.state.scene import Focus, Plane, Sections, Settings, Sharing

Value = TypeVar("Value")
Event = Mapping[str, Any]
Query = Mapping[str, str]


@dataclass(frozen=True)
class ErrorTable:
    """The errors beside the verdict.

    Each of the `rows` is a measure's name and then, for each of the `models`, its value in training and on new data.
    `alert` is the headline of a remark on the first model, if there is one.
    """

    models: Sequence[str]
    rows: Sequence[Sequence[str]]
    alert: str = ""
    help: str = ""


@dataclass(frozen=True)
class Note:
    """A sentence under the picture, with buttons."""

    verdict: Verdict
    offers: Sequence[dict[str, Any]] = ()


@dataclass
class View:
    """What the stage draws. A page makes a new one for each state, and fills it in step by step.

    Above the `figure` stand the `controls`, the menu `what_if`, the `verdict`, the `errors`, and the `offers`: buttons,
    each with its label and event. `editor` describes the tools for editing, and `tools` are controls that take their
    place. Under the figure stand the `notes`, the `hint` and the folded sections of `details`. `grid` shows which ranks
    each threshold listens to, `sheet` is a worked solution, and `story` is a step of a lesson.

    The plane keeps its zoom while `zoom_key` stays the same, and its lines glide to their new places when
    `transition_key` changes. `name` and `caption` go with a download of the figure.
    """

    verdict: Verdict | None
    figure: Figure
    offers: Sequence[dict[str, Any]] = ()
    errors: ErrorTable | None = None
    notes: Sequence[Note] = ()
    what_if: dict[str, Any] | None = None
    hint: str = ""
    controls: Sequence[dict[str, Any]] = ()
    editor: dict[str, Any] | None = None
    tools: Sequence[dict[str, Any]] = ()
    grid: dict[str, Any] | None = None
    sheet: Sequence[dict[str, Any]] = ()
    story: dict[str, Any] | None = None
    details: Sequence[dict[str, Any]] = ()
    zoom_key: str = ""
    transition_key: str = ""
    large: bool = False
    name: str = ""
    caption: str = ""


@dataclass
class Context:
    """What a page's functions get: the state in the page's scope, and a way to ask for slow results."""

    site: "Site"
    state: State
    results: Results
    is_preview: bool = False  # a preview is a moment of a drag, which must change nothing
    can_undo: bool = False
    can_redo: bool = False
    app_address: AppAddress = field(default_factory=AppAddress)
    known: Sequence[Points] = ()  # the points that a link may refer to: those in use, and those that Undo can reach
    notices: list[str] = field(default_factory=list)  # a handler adds what the user should be told
    destinations: list[str] = field(default_factory=list)  # a handler adds the route of a page to go to
    pending: list[Task[Any]] = field(default_factory=list)  # the slow tasks whose results were missing
    optional: list[Task[Any]] = field(default_factory=list)  # the same, for results that the view can do without
    preview_results: dict[Task[Any], Any] = field(default_factory=dict)
    remembered: dict[Hashable, Any] = field(default_factory=dict)  # what one view asks for many times

    def __getitem__(self, kind: type[AnyPart]) -> AnyPart:
        return self.state[kind]

    @property
    def points(self) -> Points:
        return self.state[Plane].points

    @property
    def settings(self) -> Settings:
        return self.state[Settings]

    @property
    def selected(self) -> int | None:
        return self.state[Focus].selected

    def is_open(self, section: str) -> bool:
        """Whether the folded section of this name is open."""
        return section in self.state[Sections].open

    def at(self, state: State) -> "Context":
        """Return the same context with another state."""
        return replace(self, state=state)

    def result(self, task: Task[Value]) -> Value:
        """Return a task's result, or raise PendingError while it is a job. A preview adds nothing to the cache."""
        try:
            if not self.is_preview:
                return self.results.get(task)
            if task not in self.preview_results:
                self.preview_results[task] = self.results.get(task, keep=False)
            return cast(Value, self.preview_results[task])
        except PendingError:
            self.pending.append(task)
            raise

    def partial_result(self, task: Task[Value]) -> Value | None:
        """Return as much of a task's result as there is. It is always a job, and comes after any other."""
        outcome = self.results.outcome(task)
        if outcome is None:
            self.optional.append(task)
        return cast(Value | None, outcome.value if outcome else self.results.partial(task))


def or_none(find: Callable[..., Value], *arguments: object) -> Value | None:
    """Call `find`, and return None if it has no result now. The verdict or the progress bar says why."""
    try:
        return find(*arguments)
    except (InputError, PendingError):
        return None


Handler = Callable[[Context, Event], State]


@dataclass(frozen=True)
class Menus:
    """What a host draws around the stage: controls in the `sidebar`, on `top` of the picture and `below` it.

    `notices` stand for as long as their cause does. While the page `is_presented`, a host hides its navigation.
    """

    sidebar: Sequence[Control] = ()
    top: Sequence[Control] = ()
    below: Sequence[Control] = ()
    notices: Sequence[str] = ()
    is_presented: bool = False

    @property
    def controls(self) -> list[Control]:
        return [*self.sidebar, *self.top, *self.below]


@dataclass(frozen=True)
class Layout:
    """Where the stage's pieces go. A piece `beside` the picture leaves it `picture_share` of the width.

    The picture is as tall as the window less `reserved_height` pixels, but at least `least_height`.
    """

    beside: str = ""
    picture_share: float = 1.0
    reserved_height: int = 212
    least_height: int = 400


@dataclass(frozen=True)
class Page:
    """All that the engine and the hosts know of a page.

    Its `route` is its path in an address, and the name of its script in pages/. The navigation bar shows its `title`,
    inside the menu `section` if it names one.

    What it shows:

    - `view` gives what the stage draws, `menus` what the host draws around that, and `layout` where they go.
      A page without a `view` is all in its menus.
    - `downloads` gives the files under Share, by their labels.
    - A page that `has_forms` also has Streamlit widgets of its own, which may show any part of the state.
      `needs` asks for the slow results that those read. The first one that is missing becomes the job.

    What it changes:

    - `parts` are what its Undo covers. Its events may change `other_parts` too.
    - An event whose type names a setting of its `parts` sets that, unless `events` has a handler for the type.
    - `scope` names the scope of its parts. `normalise` fills that in on the first visit, and mends settings that no
      longer fit the points.
    - `opening_preset` names the points to show in place of the app's opening ones, if the user has brought none.

    Its link:

    - `write_link` and `read_link` write and read its own parameters, where declaring them as settings is not enough.
    - `own_C` is the link name of its C, if that is not the scene's.
    - `shadowed_names` are link names of the scene that, on this page, are the page's own.
    - `room_link` gives the route and the query that its QR code holds, if those are not its own address.
    """

    route: str
    title: str
    parts: tuple[type[Part], ...]
    section: str = ""
    other_parts: tuple[type[Part], ...] = ()
    view: Callable[[Context], View] | None = None
    events: Mapping[str, Handler] = field(default_factory=dict)
    needs: Callable[[Context], object] = lambda _: None
    scope: Callable[[State], str] = lambda _: ""
    normalise: Callable[[Context], State] = lambda context: context.state
    write_link: Callable[[Context], dict[str, str]] | None = None
    read_link: Callable[[Context, Query], State] | None = None
    own_C: str = ""
    shadowed_names: frozenset[str] = frozenset()
    menus: Callable[[Context], Menus] = lambda _: Menus()
    layout: Layout = field(default_factory=Layout)
    downloads: Callable[[Context], Mapping[str, Download]] = lambda _: {}
    has_forms: bool = False
    opening_preset: str = ""
    room_link: Callable[[Context], tuple[str, Query]] | None = None

    @cached_property
    def own_parts(self) -> list[type[Part]]:
        return [kind for kind in self.parts if not kind.in_scene and link_names(kind)]

    @cached_property
    def settable(self) -> dict[str, type[Part]]:
        """Return the part of each setting that an event may name. The focus and the ghost have events of their own."""
        return {name: kind for kind in self.parts if kind not in (Focus, Ghost) for name in declared(kind)}

    def keys(self, state: State) -> list[Key]:
        """Return the keys of its parts, in the scope that `state` is in."""
        return [state.key(kind) for kind in self.parts]

    def own_query(self, context: Context) -> dict[str, str]:
        """Return the page's own link parameters."""
        if self.write_link:
            return self.write_link(context)
        return {name: text for kind in self.own_parts for name, text in context[kind].query().items()}

    def open_query(self, context: Context, query: Query) -> State:
        """Return the state with the page's own link parameters applied. Bad values become notices."""
        if self.read_link:
            return self.read_link(context, query)
        faults: list[str] = []
        named = [default(kind).updated(query, faults) for kind in self.own_parts if query.keys() & link_names(kind)]
        context.notices += notices_of(faults)
        return context.state.put(*named)


class Site:
    """The pages of one host. The first is the one that opens."""

    def __init__(self, *pages: Page, runs_in_browser: bool = False) -> None:
        self.pages = {page.route: page for page in pages}
        self.first = pages[0]
        self.runs_in_browser = runs_in_browser
        kinds = [kind for page in pages for kind in (*page.parts, *page.other_parts)]
        kinds += [Sharing, Sections, Losses, BeingOpened]
        self.parts = list(dict.fromkeys(kinds))
        self.scene_parts = [kind for kind in self.parts if kind.in_scene]
