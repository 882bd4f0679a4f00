"""The events that change where a plane's points come from: a preset, a generator, a drawing or a file."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ordinal_core.data.dataset import Dataset
from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, Event, Handler
from ordinal_lab.features.plane import editing, rename_events
from ordinal_lab.features.tables import uploads
from ordinal_lab.features.tables.purpose import PLANE, Purpose
from ordinal_lab.features.tables.uploads import Slot
from ordinal_lab.state import edits, scene_file
from ordinal_lab.state.fields import Choice, Switch
from ordinal_lab.state.ghost import Ghost, without_ghost
from ordinal_lab.state.link import defaults_for
from ordinal_lab.state.parts import Part, State, declared, default
from ordinal_lab.state.points import Generated, Points, blank_drawing, own_points, source_points, stretched
from ordinal_lab.state.presets import PRESETS
from ordinal_lab.state.scene import LAYERS, Plane, Settings, with_sharing
from ordinal_lab.state.shelves import DRAW, GENERATE, OPENED, PRESET, UPLOAD, kind_of, shelf_of, with_old_source_shelved
from ordinal_lab.state.upload import Upload

if TYPE_CHECKING:
    from ordinal_lab.features.tables.forms import Form


def upload_slot(state: State) -> Slot:
    return Slot(state[Plane].points.upload, state[Plane].pending)


def _same_objects(one: Dataset, other: Dataset) -> bool:
    """Whether two data sets differ in nothing but the order of their ranks."""
    if set(one.rank_names) != set(other.rank_names):
        return False
    other = replace(edits.reorder_ranks(other, one.rank_names), ordered=one.ordered)
    return all(np.array_equal(value, getattr(other, name)) for name, value in vars(one).items())


def _notices_of_lost_edits(state: State, points: Points) -> list[str]:
    """Return a notice if these points replace edited ones of their kind, whether those are shown or on their shelf."""
    kind = kind_of(points)
    replaced = state[Plane].points
    way_back = "Undo brings back the edited ones."
    if kind_of(replaced) != kind:
        replaced = shelf_of(state, kind)[Plane].points
        way_back = f"To get the edited ones back, press Undo, and then choose {kind} under Data."
    if kind != DRAW and replaced.is_edited and replaced.lineage != points.lineage:  # a new drawing has its own notice
        lost = "edits" if replaced.is_edited_by_hand else "what-ifs"
        return [f"These are new points, without your {lost}. {way_back}"]
    return []


@dataclass(frozen=True)
class Sources:
    """The sources of points that a page offers, and the events that switch between them.

    The settings of the part `model` that are named in `tied` belong to the points that they were set for, and come and
    go with them. `borrow` gives a table that is open on another page, for Upload to start from.
    """

    kinds: tuple[str, ...] = (PRESET, GENERATE, DRAW, UPLOAD)
    presets: Collection[str] = tuple(PRESETS)
    model: type[Part] = Settings
    tied: tuple[str, ...] = ("C",)
    purpose: Purpose = PLANE
    borrow: Callable[[State], Upload | None] = lambda state: state[uploads.Tables].table

    def offered(self, state: State) -> list[str]:
        """Return the kinds of source to choose from. Points opened from a link or a file are one more kind."""
        has_opened = kind_of(state[Plane].points) == OPENED or shelf_of(state, OPENED).has(Plane)
        return [*self.kinds, OPENED] if has_opened else list(self.kinds)

    def form(self, context: Context) -> "Form | None":
        """Return the form of the current upload, or None if there is no file."""
        upload = context[Plane].upload
        return uploads.form(context, upload, self.purpose) if upload and upload.file else None

    @property
    def events(self) -> dict[str, Handler]:
        events: dict[str, Handler] = {
            "source": self._switch,
            "preset": self._choose_preset,
            "layer": _switch_layer,
            "share": _switch_sharing,
            **uploads.events("upload", self.purpose, upload_slot, self.read),
        }
        if GENERATE in self.kinds:
            events |= dict.fromkeys(declared(Generated), self._generate)
        if DRAW in self.kinds:
            events |= rename_events.EVENTS | {"clear": self._blank}
        if self.model is Settings:
            events["scene file"] = partial(_open_scene_file, self)
        return events

    def _choose_preset(self, context: Context, event: Event) -> State:
        name = Choice(self.presets).read("preset", event["value"])
        return self.show(context, source_points(name))

    def _tied(self, part: Part) -> dict[str, Any]:
        return {name: getattr(part, name) for name in self.tied}

    def show(self, context: Context, points: Points) -> State:
        """Replace the points. A preset brings its own settings, which leave with it; those that the user chose stay."""
        state = context.state
        before = context.points
        context.notices += _notices_of_lost_edits(state, points)
        if state[Ghost].is_of_what_if or before.chain or not isinstance(points.source, Recipe):
            state = without_ghost(state)  # a pinned one shows what a generator's settings do
        if points.preset:
            changes = self._tied(defaults_for(self.model, points))
        else:
            brought = before.preset.settings if before.preset else {}
            changes = {
                name: getattr(default(self.model), name)
                for name, value in brought.items()
                if getattr(state[self.model], name) == value
            }
        return with_old_source_shelved(
            state, _without_loss(state).put(Plane(points)).set(self.model, **changes), self.model
        )

    def _switch(self, context: Context, event: Event) -> State:
        """Change to another kind of source, and bring back the points that it last had."""
        state = context.state
        kind = Choice(self.offered(context.state)).read("source", event["value"])
        if kind == kind_of(context.points):
            return (
                state if kind == UPLOAD else with_old_source_shelved(state, state.set(Plane, pending=None), self.model)
            )
        if (shelf := shelf_of(state, kind)).has(Plane) and kind_of(shelf[Plane].points) == kind:
            return with_old_source_shelved(
                state, state.put(shelf[Plane]).set(self.model, **self._tied(shelf[self.model])), self.model
            )
        if kind == UPLOAD:
            return self.read(context, shelf[Plane].pending or self.borrow(state))
        if kind == DRAW:
            return self._blank(context, event)
        return self.show(context, source_points(next(iter(self.presets)) if kind == PRESET else Recipe()))

    def _blank(self, context: Context, event: Event) -> State:
        """Empty the drawing but for its names, or start a new drawing if the points are not one."""
        if context.points.is_drawing:
            return editing.EVENTS["clear"](context, event)
        shelf = shelf_of(context.state, DRAW)
        points = blank_drawing()
        if shelf.has(Plane) and len(shelf[Plane].points.data):
            context.notices.append("This is a new drawing. To go back to your earlier one, press Undo and choose Draw.")
        return with_sharing(self.show(context, points), points, True)

    def _generate(self, context: Context, event: Event) -> State:
        source = context.points.source
        current = Generated.of(source) if isinstance(source, Recipe) else Generated()
        return self.show(context, source_points(current.updated({event["type"]: event["value"]}).recipe))

    def read(self, context: Context, upload: Upload | None) -> State:
        """Show the upload's points, or else keep it pending. Edits stay if it gives the same objects as before."""
        form = uploads.form(context, upload, self.purpose) if upload and upload.file else None
        if form is None or form.data is None:
            return context.state.set(Plane, pending=upload or Upload())
        points = own_points(form.data, form.upload.standardize, form.upload)
        before = context.points
        if not (before.upload and _same_objects(before.original, points.original)):
            return self.show(context, points)
        original = points.original
        if original.rank_names == before.original.rank_names and original.ordered == before.original.ordered:
            points = replace(points, data=before.data, original=before.original, are_replayed=before.are_replayed)
        elif before.is_edited:
            if not set(original.rank_names) <= set(before.data.rank_names):  # as after a merge
                return self.show(context, points)
            reordered = edits.reorder_ranks(before.data, original.rank_names)
            points = replace(points, data=replace(reordered, ordered=original.ordered))
        scaling = stretched(points.scaling, before.stretch)
        return context.state.put(Plane(replace(points, scaling=scaling, lineage=before.lineage, chain=before.chain)))


def _without_loss(state: State) -> State:
    """Close the picture of an object's loss, since other points have other objects."""
    return state.set(Settings, loss=-1) if state[Settings].loss >= 0 else state


def _switch_layer(context: Context, event: Event) -> State:
    name = Choice(LAYERS).read("layer", event["name"])
    layers = context.settings.layers - {name}
    if Switch().read("layer", event["value"]):
        layers |= {name}
    return context.state.set(Settings, layers=layers)


def _switch_sharing(context: Context, event: Event) -> State:
    return with_sharing(context.state, context.points, Switch().read("share", event["value"]))


def _open_scene_file(sources: Sources, context: Context, event: Event) -> State:
    file = uploads.file_of(event)
    try:
        uploads.expect_saved(file, "scene")
        opened = scene_file.open_scene_file(context.state, file.content, context.site.scene_parts)
        return with_old_source_shelved(context.state, opened, sources.model)
    except InputError as error:
        raise uploads.not_opened(file, error) from None
