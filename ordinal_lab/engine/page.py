"""What a page tells the engine about itself, and what the engine hands to a page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

from ordinal_core.errors import InputError
from ordinal_lab.engine.results import Results
from ordinal_lab.engine.tasks import PendingError, Task
from ordinal_lab.figures.style import Figure
from ordinal_lab.models.explain import Verdict
from ordinal_lab.state.link import ignored
from ordinal_lab.state.parts import AnyPart, Key, Part, State, declared, default, link_names
from ordinal_lab.state.points import Points
from ordinal_lab.state.saved import BeingOpened, Losses
from ordinal_lab.state.scene import Focus, Plane, Sections, Settings, Sharing

Value = TypeVar("Value")
Event = Mapping[str, Any]
Query = Mapping[str, str]


@dataclass(frozen=True)
class View:
    """What the stage draws. `offers` are buttons beside the verdict, each with its label and event.

    `editor` is what the toolbar shows, and `tools` are controls beside it. `grid` shows which ranks each threshold
    listens to, `sheet` is a worked solution, and `story` a step of one.
    The plane keeps its zoom while `zoom_key` stays the same, and its lines glide to their new places when
    the `transition_key` changes. `name` and `caption` go with a download of the figure.
    """

    verdict: Verdict | None
    figure: Figure
    offers: Sequence[dict[str, Any]] = ()
    hint: str = ""
    controls: Sequence[dict[str, Any]] = ()
    editor: dict[str, Any] | None = None
    tools: Sequence[dict[str, Any]] = ()
    grid: dict[str, Any] | None = None
    sheet: Sequence[dict[str, Any]] = ()
    story: dict[str, Any] | None = None
    zoom_key: str = ""
    transition_key: str = ""
    large: bool = False
    name: str = ""
    caption: str = ""


@dataclass
class Context:
    """One state, in a page's scope, with the results that go with it. A trial is a moment of a drag.

    The `known` points are those that undo can reach. A handler can add `notices`, and name a page in `destinations`.
    """

    site: "Site"
    state: State
    results: Results
    is_preview: bool = False
    can_undo: bool = False
    can_redo: bool = False
    known: Sequence[Points] = ()
    notices: list[str] = field(default_factory=list)
    destinations: list[str] = field(default_factory=list)
    pending: list[Task[Any]] = field(default_factory=list)
    optional: list[Task[Any]] = field(default_factory=list)
    tried: dict[Task[Any], Any] = field(default_factory=dict)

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
        return section in self.state[Sections].open

    def at(self, state: State) -> "Context":
        return replace(self, state=state)

    def result(self, task: Task[Value]) -> Value:
        """A trial's results are kept only for its own moment, so that a drag does not flush the cache."""
        try:
            if self.is_preview and task not in self.tried:
                self.tried[task] = self.results.get(task, keep=False)
            return cast(Value, self.tried[task]) if self.is_preview else self.results.get(task)
        except PendingError:
            self.pending.append(task)
            raise

    def partial_result(self, task: Task[Value]) -> Value | None:
        """For what only the stage shows and nothing waits for. It is always a job, and comes after any other."""
        outcome = self.results.outcome(task)
        if outcome is None:
            self.optional.append(task)
        return cast(Value | None, outcome.value if outcome else self.results.partial(task))


def or_none(find: Callable[..., Value], *arguments: object) -> Value | None:
    """None while there is no result. The verdict or the progress bar says why."""
    try:
        return find(*arguments)
    except (InputError, PendingError):
        return None


Handler = Callable[[Context, Event], State]


@dataclass(frozen=True)
class Page:
    """`parts` are what the page can change, and so what its Undo covers.

    - `other_parts` are those that its events change too, but that its Undo leaves alone.
    - An event whose type names one of their settings sets it, unless `events` has a handler for that type.
    - `needs` asks for the slow results that the host shows beside the `view`. The first missing one is the job.
    - `settle` fills in a scope on the first visit, and mends settings that no longer fit the points.
    - `link` and `follow` write and read the page's own link parameters, if declaring them is not enough.
    - `own_C` is the link name of the page's C, if that is not the scene's.
    - `claimed` are link names of the scene that, on this page, are the page's own.
    - `outline` gives what the host's widgets depend on, if that is less than everything. Otherwise it gives None.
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
    settle: Callable[[Context], State] = lambda context: context.state
    link: Callable[[Context], dict[str, str]] | None = None
    follow: Callable[[Context, Query], State] | None = None
    own_C: str = ""
    claimed: frozenset[str] = frozenset()
    outline: Callable[[Context], object] = lambda _: None

    @cached_property
    def own_parts(self) -> list[type[Part]]:
        return [kind for kind in self.parts if not kind.in_scene and link_names(kind)]

    @cached_property
    def settable(self) -> dict[str, type[Part]]:
        """The part of each setting that an event may name. The focus is not among them: its index needs a check."""
        return {name: kind for kind in self.parts if kind is not Focus for name in declared(kind)}

    def keys(self, state: State) -> list[Key]:
        """Of its parts, in the scope that `state` is in."""
        return [state.key(kind) for kind in self.parts]

    def own_query(self, context: Context) -> dict[str, str]:
        if self.link:
            return self.link(context)
        return {name: text for kind in self.own_parts for name, text in context[kind].query().items()}

    def open_query(self, context: Context, query: Query) -> State:
        if self.follow:
            return self.follow(context, query)
        faults: list[str] = []
        named = [default(kind).updated(query, faults) for kind in self.own_parts if query.keys() & link_names(kind)]
        context.notices += ignored(faults)
        return context.state.put(*named)


class Site:
    """All pages. The first is the one that opens."""

    def __init__(self, *pages: Page) -> None:
        self.pages, self.first = {page.route: page for page in pages}, pages[0]
        kinds = [kind for page in pages for kind in (*page.parts, *page.other_parts)]
        kinds += [Sharing, Sections, Losses, BeingOpened]
        self.parts = list(dict.fromkeys(kinds))
        self.scene_parts = [kind for kind in self.parts if kind.in_scene]
