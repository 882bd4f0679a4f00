"""One user's work. It takes events, and gives the view, the address and the job that follow from them."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from threading import RLock
from typing import Any, NamedTuple

from ordinal_core.errors import InputError
from ordinal_lab.engine.controls import Control
from ordinal_lab.engine.history import History
from ordinal_lab.engine.page import Context, Event, Page, Query, Site, View
from ordinal_lab.engine.results import Results
from ordinal_lab.engine.tasks import PendingError, Runner, Task
from ordinal_lab.state import link
from ordinal_lab.state.fields import Number
from ordinal_lab.state.files import File
from ordinal_lab.state.lasting import LastingEntries
from ordinal_lab.state.parts import Key, Part, State, declared, default
from ordinal_lab.state.saved import BeingOpened, Losses, lost_file_notice
from ordinal_lab.state.scene import Focus, Plane, Sections, Settings
from ordinal_lab.state.shelves import shelving


@contextmanager
def _dropping_misfits() -> Iterator[None]:
    """An event can be malformed, or be meant for a state that has passed."""
    try:
        yield
    except (LookupError, TypeError, ValueError, OverflowError):
        logging.getLogger(__name__).debug("An event was dropped.", exc_info=True)


@dataclass(frozen=True)
class Refusal:
    """Why the last event, of this `type`, changed nothing."""

    type: str
    text: str


class _Subject(NamedTuple):
    """What an event is about. A new event replaces a waiting one with the same subject."""

    route: str
    type: str
    detail: tuple[object, ...]

    @classmethod
    def of(cls, page: Page, event: Event) -> "_Subject":
        return cls(page.route, event["type"], (event.get("name"), event.get("column")))


class Workspace:
    """`notices` and the `refusal` stand until the user's next event. `changes` counts those that Back should retrace.

    `destination` is a page that an event asked the host to go to. `times_cleared` counts "Clear my work".
    """

    def __init__(self, site: Site, runner: Runner | None = None) -> None:
        self.site, self.page, self.state = site, site.first, State()
        self.results, self.history, self.lock = Results(runner), History(), RLock()
        self.notices: tuple[str, ...] = ()
        self.refusal: Refusal | None = None
        self.destination: str | None = None
        self.changes = 0
        self.times_cleared = 0
        self.lasting = LastingEntries(site.parts)
        self._is_untouched = True  # the first address replaces nothing that Undo should bring back
        self._waiting: dict[_Subject, tuple[Event, Task[Any]]] = {}  # oldest first
        self._lent: dict[Key, Part] = {}  # the opening scene of the current page, if that has its own
        self._drawn: tuple[object, View | None, Context] | None = None

    def context(self, page: Page | None = None) -> Context:
        with self.lock:
            page = page or self.page
            state = self.state.within(page.scope(self.state))
            keys = page.keys(state)
            can_undo, can_redo = self.history.can_undo(keys), self.history.can_redo(keys)
            return Context(self.site, state, self.results, can_undo=can_undo, can_redo=can_redo)

    def visit(self, route: str) -> None:
        """Switch to the page at `route`. If that page has a handler for the event "visit", it is called."""
        with self.lock:
            page = self.site.pages[route]
            if self.destination == route:
                self.destination = None
            if page is self.page:
                return
            self.page, self.notices, self.refusal = page, (), None
            self._swap_opening_scene()
            self._settle(page)
            if "visit" in page.events:
                self._apply(page, {"type": "visit"})

    def _swap_opening_scene(self) -> None:
        """Take back the last page's own opening scene if it is unchanged, and put in this page's if it has one."""
        lent, self._lent = self._lent, {}
        if all(self.state.parts.get(key) is part for key, part in lent.items()):
            self.state = self.state.without(*lent)
        is_untouched = not self.state.has(Plane) and self.state[Settings] == Settings()
        if self.page.opening and is_untouched:
            self._lent = dict(self.page.opening(State()).parts)
            self.state = State({**self.state.parts, **self._lent})

    def open(self, route: str, query: Query) -> None:
        """Go to an address. What it does not name stays as it is, and Undo brings back what it replaced."""
        with self.lock:
            self.visit(route)
            if query and query != self.address():
                self._follow(query)
            self._is_untouched = False

    def _follow(self, query: Query) -> None:
        query, own_C = dict(query), self.page.own_C
        names = link.scene_names(self.site.scene_parts) - self.page.claimed
        if own_C and own_C not in query and query.keys() & names == {"C"}:
            query[own_C] = query.pop("C")  # a C with nothing else of the scene is meant for a page that has its own
        planes = [part.points for part in self.state.parts.values() if isinstance(part, Plane)]
        context = replace(self.context(), known=[*planes, *self.history.points()])
        state = context.state
        if query.keys() & names:
            state, context.notices = link.from_query(
                self.state,
                {name: query[name] for name in query.keys() & names},
                self.site.scene_parts,
                context.known,
            )
            state = shelving(self.state, state)
        state = self.page.open_query(context.at(state.within(context.state.scope)), query)
        if self._is_untouched:
            self._put(self.page, state)
        else:
            self._commit(self.page, state)
        self.notices, self.refusal = tuple(context.notices), None

    def address(self) -> dict[str, str]:
        """Beside a page's own parameters, the opening scene is left out."""
        with self.lock:
            own, scene = self.page.own_query(self.context()), link.to_query(self.state, self.site.scene_parts)
            if own and scene == link.to_query(State(), self.site.scene_parts):
                return own
            return own | {name: text for name, text in scene.items() if name not in self.page.claimed}

    def handle(self, event: Event) -> None:
        """An event that names a `route` is handled by that page. One that does not fit the state is dropped."""
        with self.lock, _dropping_misfits():
            page, kind = self.site.pages[event.get("route", self.page.route)], event["type"]
            if kind == "stop":
                self._waiting = {}
                self.results.stop()
            elif kind == "go on":
                self.results.go_on()
            elif kind == "address":
                self.open(page.route, event["query"])
            elif kind == "forget":
                self.times_cleared += 1
                self.restore(State())
            elif kind == "dismiss":
                self.state = self.state.put(Losses())
            elif kind == "too large":
                self.refusal = Refusal(kind, "That was too large to send to the server, so nothing was changed.")
            else:
                self.notices, self.refusal = (), None
                self.changes += not event.get("isPassing")
                if kind == "undo" and self._waiting:
                    self._waiting.popitem()
                elif kind in ("undo", "redo"):
                    self._put(page, getattr(self.history, kind)(self.state, page.keys(self.context(page).state)))
                else:
                    self._apply(page, event)

    def restore(self, state: State, losses: Iterable[str] = ()) -> None:
        """Start again from this state, with nothing to undo and nothing cached. `losses` say what it lacks."""
        with self.lock:
            unread = {key: part for key, part in state.parts.items() if isinstance(part, BeingOpened)}
            self.state, self.history, self._waiting, self._drawn = state.without(*unread), History(), {}, None
            self.notices, self.refusal = (), None
            self.lasting = LastingEntries(self.site.parts)
            self._is_untouched = False
            self.results.clear()
            self._add_losses(list(losses))
            self._settle(self.page)
            for (scope, _), part in unread.items():
                route, _, kind = scope.partition(" ")
                if part.file and route in self.site.pages:
                    with _dropping_misfits():
                        self._settle(self.site.pages[route])
                        self._apply(self.site.pages[route], {"type": kind, "value": part.file})

    def state_to_store(self) -> State:
        """Return the state together with the files that are still being read, so that a restart reads them again."""
        with self.lock:
            unread: dict[Key, Part] = {
                (f"{subject.route} {subject.type}", BeingOpened): BeingOpened(event["value"])
                for subject, (event, _) in self._waiting.items()
                if isinstance(event.get("value"), File)
            }
            return State({**self.state.parts, **unread}) if unread else self.state

    def follow_storage(self, entries: Mapping[str, str | None], is_complete: bool = False) -> None:
        """Take in the browser's report of its lasting entries, and with it what the user has done in other tabs."""
        with self.lock:
            changes, losses = self.lasting.receive(entries, is_complete)
            self._add_losses(losses)
            if not changes:
                return
            parts = dict(self.state.parts)
            for change in changes:
                parts[change.key] = change.applied_to(parts.get(change.key) or default(change.key[1]))
                self.history.include(change)
            self.state = State(parts)
            self._settle(self.page)

    def _add_losses(self, losses: list[str]) -> None:
        if losses:
            self.state = self.state.put(self.state[Losses].adding(losses))

    def _apply(self, page: Page, event: Event) -> None:
        """Handle an event. One that needs a slow result waits for it, and so do later ones of its type."""
        context, subject = self.context(page), _Subject.of(page, event)
        for other, (_, task) in self._waiting.items():
            if other == subject:
                break
            if (other.route, other.type) == (subject.route, subject.type):
                self._waiting[subject] = event, task
                return
        with_event = dict(self._waiting)
        self._waiting.pop(subject, None)
        try:
            state = self._outcome(page, context, event)
        except InputError as error:
            self.refusal = Refusal(event["type"], str(error))
            return
        except PendingError as pending:
            self._waiting = with_event | {subject: (event, pending.task)}  # it keeps its place in the queue
            return
        before, after = context[Plane], state.within(context.state.scope)[Plane]
        if (after.points.lineage, after.pending) != (before.points.lineage, before.pending):
            # The user has chosen other data since, which a file that is still being read must not replace.
            self._waiting = {
                other: each
                for other, each in self._waiting.items()
                if other.route != page.route or other.type == subject.type
            }
        if isinstance(file := event.get("value"), File) and state[Losses].notices:
            still_lost = [each for each in state[Losses].notices if each != lost_file_notice(file.name)]
            state = state.put(Losses(tuple(still_lost)))
        kind = page.settable.get(event["type"])
        is_slider = kind is not None and isinstance(declared(kind)[event["type"]].field, Number)
        self._commit(page, state, (context.state.scope, event["type"]) if is_slider else None)
        self.notices += tuple(context.notices)
        self.destination = next(iter(context.destinations), None)

    def _outcome(self, page: Page, context: Context, event: Event) -> State:
        name = event["type"]
        if name in page.events:
            return page.events[name](context, event)
        if name == "section":
            others = [each for each in context[Sections].open if each != event["name"]]
            opened = [*others, event["name"]] if event["value"] else others
            return context.state.put(Sections().updated({"open": opened}, only_linked=False))
        return context.state.put(context[page.settable[name]].updated({name: event["value"]}, only_linked=False))

    def _commit(self, page: Page, state: State, slider: object = None) -> None:
        self.history.record(self.state, state, slider)
        self._put(page, state)

    def _put(self, page: Page, state: State) -> None:
        for (scope, kind), part in state.parts.items():
            if isinstance(part, Plane) and part is not self.state.parts.get((scope, kind)):
                before, now = self.state.within(scope), state.within(scope)
                if now[Focus] is before[Focus] and before.has(Focus):
                    now = now.put(now[Focus].following(before[Plane].points, part.points))
                is_beyond = now[Settings].threshold >= len(part.points.data.rank_names)
                state = now.set(Settings, threshold=0) if is_beyond else now
        self.state = state.within("")
        self._settle(page)

    def _settle(self, page: Page) -> None:
        state = page.settle(self.context(page))
        is_lost = (state[Focus].selected or 0) >= max(1, len(state[Plane].points.data))  # if a kept file was missing
        self.state = (state.put(Focus()) if is_lost else state).within("")

    def preview(self, event: Event) -> View | None:
        """The view that an event would give. It changes nothing and starts no job."""
        with _dropping_misfits(), suppress(PendingError):
            page, context = self.page, replace(self.context(), is_preview=True)
            if page.view:
                return page.view(context.at(self._outcome(page, context, event)))
        return None

    def refresh(self) -> View | None:
        """The current view. It also starts the job that the page needs next, and ends any other."""
        with self.lock:
            if self.results.collect():
                self._settle(self.page)
            for key, (event, _) in list(self._waiting.items()):
                with _dropping_misfits():
                    if key in self._waiting:
                        self._apply(self.site.pages[key.route], event)
                        self.changes += key not in self._waiting
            context = self.context()
            inputs = self.page, self.state.parts, self.results.version, context.can_undo, context.can_redo
            if self._drawn is None or self._drawn[0] != inputs:
                view = self.page.view(context) if self.page.view else None
                with suppress(InputError, PendingError):
                    self.page.needs(context)
                self._drawn = inputs, view, context
            needed = [*(task for _, task in self._waiting.values()), *self._drawn[2].pending]
            self.results.want(next(iter(needed or self._drawn[2].optional), None), is_optional=not needed)
            return self._drawn[1]

    def rerun_key(self) -> object:
        """Return a value that changes whenever what the host has drawn around the stage is out of date."""
        with self.lock:
            context = self.context()
            messages = self.notices, self.refusal, self.destination
            if self.page.has_forms:
                return (
                    self.page,
                    messages,
                    self.state.parts,
                    context.can_undo,
                    context.can_redo,
                    self.results.host_version,
                )
            menus = self.page.menus(context)
            in_sight = [_in_sight(place) for place in (menus.sidebar, menus.top, menus.below)]
            return self.page, messages, in_sight, menus.notices, menus.is_presented


def _in_sight(controls: Iterable[Control]) -> list[Control]:
    """Return the controls without the contents of folded menus."""
    return [each | {"controls": []} if each["kind"] == "menu" and each["value"] is False else each for each in controls]
