"""One user's work. It takes events, and gives the view, the address and the job that follow from them."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from threading import RLock
from typing import NamedTuple

from ordinal_core.errors import InputError
from ordinal_lab.engine.addresses import AppAddress
from ordinal_lab.engine.controls import without_folded
from ordinal_lab.engine.history import History
from ordinal_lab.engine.page import Context, Event, Page, Query, Site, View
from ordinal_lab.engine.results import Results
from ordinal_lab.engine.tasks import PendingError, Runner
from ordinal_lab.engine.waiting import Subject, WaitingEvents
from ordinal_lab.state import link
from ordinal_lab.state.fields import Number
from ordinal_lab.state.files import File
from ordinal_lab.state.lasting import LastingEntries
from ordinal_lab.state.parts import Key, Part, State, declared, default
from ordinal_lab.state.points import source_points
from ordinal_lab.state.saved import BeingOpened, Losses, lost_file_notice
from ordinal_lab.state.scene import Focus, Plane, Sections, without_stale_choices
from ordinal_lab.state.shelves import with_old_source_shelved

TOO_LARGE_TO_SEND = "That was too large to send to the server, so nothing was changed."
TOO_LARGE_FOR_BROWSER = "This site opens files of up to 50 MB, so nothing was changed. The full app opens larger ones."


@contextmanager
def _ignoring_bad_events() -> Iterator[None]:
    """Drop an event that is malformed, or that was meant for a state which has since changed."""
    try:
        yield
    except (LookupError, TypeError, ValueError, OverflowError):
        logging.getLogger(__name__).debug("An event was dropped.", exc_info=True)


@dataclass(frozen=True)
class Refusal:
    """Why the last event, of this `type`, changed nothing."""

    type: str
    text: str


class _CachedView(NamedTuple):
    """A view, with all that it was made from, and with the context that lists the results which it lacked."""

    inputs: object
    view: View | None
    context: Context


class Workspace:
    """One user's state, undo history and cached results, and the page that they are on."""

    def __init__(self, site: Site, runner: Runner | None = None) -> None:
        self.site = site
        self.page = site.first
        self.app_address = AppAddress()
        self.state = State()
        self.results = Results(runner)
        self.history = History()
        self.lock = RLock()
        self.lasting = LastingEntries(site.parts)
        self.notices: tuple[str, ...] = ()  # shown until the user's next event, as is the refusal
        self.refusal: Refusal | None = None
        self.destination: str | None = None  # the route of a page that an event has asked the host to go to
        self.change_count = 0  # counts the changes that the browser's Back button should retrace
        self.times_cleared = 0  # counts presses of "Clear my work"
        self._is_first_address = True  # opening the first address is no step of Undo
        self._waiting = WaitingEvents()
        self._opening_plane: Plane | None = None  # the current page's own opening points, if they were put in
        self._cached_view: _CachedView | None = None

    def context(self, page: Page | None = None) -> Context:
        """Return the current state as a page sees it, by default the current page."""
        with self.lock:
            page = page or self.page
            state = self.state.within(page.scope(self.state))
            keys = page.keys(state)
            can_undo = self.history.can_undo(keys)
            can_redo = self.history.can_redo(keys)
            return Context(
                self.site, state, self.results, can_undo=can_undo, can_redo=can_redo, app_address=self.app_address
            )

    def visit(self, route: str) -> None:
        """Switch to the page at `route`. If that page has a handler for the event "visit", it is called."""
        with self.lock:
            page = self.site.pages[route]
            if self.destination == route:
                self.destination = None
            if page is self.page:
                return
            self.page = page
            self._clear_messages()
            self._swap_opening_points()
            self._normalise(page)
            if "visit" in page.events:
                self._apply(page, {"type": "visit"})

    def _clear_messages(self) -> None:
        self.notices = ()
        self.refusal = None

    def _swap_opening_points(self) -> None:
        """Show this page's own opening points in place of the last page's, until the user chooses or edits points."""
        if self.state[Plane] is self._opening_plane:
            self.state = self.state.without(self.state.key(Plane), self.state.key(Focus))
        self._opening_plane = None
        if self.page.opening_preset and not self.state.has(Plane):
            self._opening_plane = Plane(source_points(self.page.opening_preset))
            self._set_state(self.page, self.state.put(self._opening_plane))

    def open(self, route: str, query: Query) -> None:
        """Go to an address. What it does not name stays as it is, and Undo brings back what it replaced."""
        with self.lock:
            self.visit(route)
            if query and query != self.address():
                self._open_query(query)
            if query and self._is_first_address:
                self._opening_plane = None  # the user has brought these points, even if they are the page's own
            self._is_first_address = False

    def _open_query(self, query: Query) -> None:
        query = dict(query)
        own_C = self.page.own_C
        scene_names = query.keys() & (link.scene_names(self.site.scene_parts) - self.page.shadowed_names)
        if own_C and own_C not in query and scene_names == {"C"}:
            query[own_C] = query.pop("C")  # a C with nothing else of the scene is meant for a page that has its own
            scene_names = set()
        planes = [part.points for part in self.state.parts.values() if isinstance(part, Plane)]
        context = replace(self.context(), known=[*planes, *self.history.points()])
        state = context.state
        if scene_names:
            scene_query = {name: query[name] for name in scene_names}
            state, context.notices = link.from_query(self.state, scene_query, self.site.scene_parts, context.known)
            state = with_old_source_shelved(self.state, state)
        state = self.page.open_query(context.at(state.within(context.state.scope)), query)
        if self._is_first_address:
            self._set_state(self.page, state)
        else:
            self._commit(self.page, state)
        self.notices = tuple(context.notices)
        self.refusal = None

    def address(self) -> dict[str, str]:
        """Return the query of the link to this page. A page with parameters of its own leaves out the opening scene."""
        with self.lock:
            own = self.page.own_query(self.context())
            scene = link.to_query(self.state, self.site.scene_parts)
            if own and scene == link.to_query(State(), self.site.scene_parts):
                return own
            return own | {name: text for name, text in scene.items() if name not in self.page.shadowed_names}

    def handle(self, event: Event) -> None:
        """Handle an event, on the current page unless it names a `route`. One that fits no state is dropped."""
        with self.lock, _ignoring_bad_events():
            page = self.site.pages[event.get("route", self.page.route)]
            kind = event["type"]
            if kind == "stop":
                self._waiting.clear()
                self.results.stop()
            elif kind == "go on":  # resume a stopped job
                self.results.resume()
            elif kind == "address":
                self.open(page.route, event["query"])
            elif kind == "forget":  # the button "Clear my work"
                self.times_cleared += 1
                self.restore(State())
            elif kind == "dismiss":  # hide the notices of lost files
                self.state = self.state.put(Losses())
            elif kind == "too large":
                self.refusal = Refusal(kind, TOO_LARGE_FOR_BROWSER if self.site.runs_in_browser else TOO_LARGE_TO_SEND)
            else:
                self._handle_change(page, event)

    def _handle_change(self, page: Page, event: Event) -> None:
        """Handle Undo, Redo or one of the page's own events."""
        self._clear_messages()
        if not event.get("isPassing"):  # the steps of a playing slider are not worth going back through
            self.change_count += 1
        if event["type"] == "undo" and self._waiting:
            self._waiting.discard_newest()
        elif event["type"] == "undo":
            self._set_state(page, self.history.undo(self.state, page.keys(self.context(page).state)))
        elif event["type"] == "redo":
            self._set_state(page, self.history.redo(self.state, page.keys(self.context(page).state)))
        else:
            self._apply(page, event)

    def restore(self, state: State, losses: Iterable[str] = ()) -> None:
        """Start again from this state, with nothing to undo and nothing cached. `losses` say what it lacks."""
        with self.lock:
            unread = {key: part for key, part in state.parts.items() if isinstance(part, BeingOpened)}
            self.state = state.without(*unread)
            self.history = History()
            self.lasting = LastingEntries(self.site.parts)
            self.results.clear()
            self._waiting.clear()
            self._cached_view = None
            self._is_first_address = False
            self._clear_messages()
            self._add_losses(list(losses))
            self._normalise(self.page)
            for (scope, _), part in unread.items():
                route, _, kind = scope.partition(" ")
                if part.file and route in self.site.pages:
                    with _ignoring_bad_events():
                        self._normalise(self.site.pages[route])
                        self._apply(self.site.pages[route], {"type": kind, "value": part.file})

    def state_to_store(self) -> State:
        """Return the state together with the files that are still being read, so that a restart reads them again."""
        with self.lock:
            unread: dict[Key, Part] = {
                (f"{subject.route} {subject.type}", BeingOpened): BeingOpened(event["value"])
                for subject, event in self._waiting
                if isinstance(event.get("value"), File)
            }
            return State({**self.state.parts, **unread}) if unread else self.state

    def follow_storage(self, entries: Mapping[str, str | None], is_full_snapshot: bool = False) -> None:
        """Take in the browser's report of its lasting entries, and with it what the user has done in other tabs."""
        with self.lock:
            changes, losses = self.lasting.receive(entries, is_full_snapshot)
            self._add_losses(losses)
            if not changes:
                return
            parts = dict(self.state.parts)
            for change in changes:
                parts[change.key] = change.applied_to(parts.get(change.key) or default(change.key[1]))
                self.history.include(change)
            self.state = State(parts)
            self._normalise(self.page)

    def _add_losses(self, losses: list[str]) -> None:
        if losses:
            self.state = self.state.put(self.state[Losses].adding(losses))

    def _apply(self, page: Page, event: Event) -> None:
        """Apply a page's event. One that needs a slow result waits for it, and so do later ones of its type."""
        context = self.context(page)
        subject = Subject.of(page, event)
        if task := self._waiting.task_ahead_of(subject):
            self._waiting.put(subject, event, task)
            return
        try:
            state = _state_after(page, context, event)
        except PendingError as pending:
            self._waiting.put(subject, event, pending.task)
            return
        except InputError as error:
            self._waiting.discard(subject)
            self.refusal = Refusal(event["type"], str(error))
            return
        except Exception:
            self._waiting.discard(subject)  # or it would be tried again for ever
            raise
        self._waiting.discard(subject)
        before = context[Plane]
        after = state.within(context.state.scope)[Plane]
        if (after.points.lineage, after.pending) != (before.points.lineage, before.pending):
            # The user has chosen other data since, which a file that is still being read must not replace.
            self._waiting.discard_other_types(subject)
        if isinstance(file := event.get("value"), File) and state[Losses].notices:
            still_lost = [each for each in state[Losses].notices if each != lost_file_notice(file.name)]
            state = state.put(Losses(tuple(still_lost)))
        kind = page.settable.get(event["type"])
        is_slider = kind is not None and isinstance(declared(kind)[event["type"]].field, Number)
        self._commit(page, state, (context.state.scope, event["type"]) if is_slider else None)
        self.notices += tuple(context.notices)
        self.destination = next(iter(context.destinations), None)

    def _commit(self, page: Page, state: State, slider: object = None) -> None:
        """Set the state as a step that can be undone. Changes of one `slider` in a row are a single step."""
        self.history.record(self.state, state, slider)
        self._set_state(page, state)

    def _set_state(self, page: Page, state: State) -> None:
        """Set the state. Wherever its points are new, drop the choices that pointed into the old ones."""
        for (scope, kind), part in state.parts.items():
            if isinstance(part, Plane) and part is not self.state.parts.get((scope, kind)):
                state = without_stale_choices(self.state.within(scope), state.within(scope))
        self.state = state.within("")
        self._normalise(page)

    def _normalise(self, page: Page) -> None:
        """Let the page fill in and mend its state."""
        state = page.normalise(self.context(page))
        selected = state[Focus].selected
        if selected is not None and selected >= len(state[Plane].points.data):  # as when a stored file has gone missing
            state = state.put(Focus())
        self.state = state.within("")

    def preview(self, event: Event) -> View | None:
        """Return the view that an event would give. This changes nothing and starts no job."""
        with _ignoring_bad_events(), suppress(PendingError):
            page = self.page
            context = replace(self.context(), is_preview=True)
            if page.view:
                return page.view(context.at(_state_after(page, context, event)))
        return None

    def refresh(self) -> View | None:
        """Return the current view. Also start the job that the page needs next, and end any other."""
        with self.lock:
            if self.results.poll_job():
                self._normalise(self.page)
            self._retry_waiting_events()
            _, view, context = self._current_view()
            needed = [*self._waiting.tasks(), *context.pending]
            self.results.set_job(next(iter(needed or context.optional), None), is_optional=not needed)
            return view

    def _retry_waiting_events(self) -> None:
        for subject, event in self._waiting:
            with _ignoring_bad_events():
                if subject in self._waiting:
                    self._apply(self.site.pages[subject.route], event)
                    if subject not in self._waiting:
                        self.change_count += 1

    def _current_view(self) -> _CachedView:
        context = self.context()
        inputs = self.page, self.state.parts, self.results.version, context.can_undo, context.can_redo
        if self._cached_view is None or self._cached_view.inputs != inputs:
            view = self.page.view(context) if self.page.view else None
            with suppress(InputError, PendingError):
                self.page.needs(context)
            self._cached_view = _CachedView(inputs, view, context)
        return self._cached_view

    def rerun_key(self) -> object:
        """Return a value that changes whenever what the host has drawn around the stage is out of date."""
        with self.lock:
            context = self.context()
            messages = self.notices, self.refusal, self.destination
            if self.page.has_forms:
                history = context.can_undo, context.can_redo
                return self.page, messages, self.state.parts, history, self.results.host_version
            menus = self.page.menus(context)
            in_sight = [without_folded(place) for place in (menus.sidebar, menus.top, menus.below)]
            return self.page, messages, in_sight, menus.notices, menus.is_presented


def _state_after(page: Page, context: Context, event: Event) -> State:
    """Return the state that an event leads to. Without a handler it folds a section, or sets the setting it names."""
    name = event["type"]
    if name in page.events:
        return page.events[name](context, event)
    if name == "section":
        opened = [each for each in context[Sections].open if each != event["name"]]
        if event["value"]:
            opened.append(event["name"])
        return context.state.put(Sections().updated({"open": opened}, only_linked=False))
    return context.state.put(context[page.settable[name]].updated({name: event["value"]}, only_linked=False))
