"""What the static site shows around the stage, as controls that are made from the settings' declarations."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ordinal_core.data.generators import Recipe
from ordinal_lab.engine.controls import Control, switch
from ordinal_lab.engine.page import Context, Page, or_none
from ordinal_lab.features.compare.page import COMPARE, swept
from ordinal_lab.features.plane import decks
from ordinal_lab.features.plane.compared import Compared
from ordinal_lab.features.plane.sources import Sources
from ordinal_lab.features.stories.page import LESSONS
from ordinal_lab.features.worked import page as worked
from ordinal_lab.models.methods import METHODS
from ordinal_lab.state import link
from ordinal_lab.state.deck import OwnDeck
from ordinal_lab.state.fields import Choice, Number
from ordinal_lab.state.parts import Part, declared
from ordinal_lab.state.points import Generated
from ordinal_lab.state.presets import PRESETS, TOPICS
from ordinal_lab.state.scene import LAYERS, is_shared
from ordinal_lab.state.scene_file import scene_file
from ordinal_lab.state.shelves import UPLOAD, chosen_source
from ordinal_lab.state.tables import points_csv
from ordinal_lab.text import file_name

Downloads = dict[str, tuple[str, Callable[[], bytes | str]]]


def _field(kind: str, event: str, label: str, value: object = None, **details: object) -> Control:
    return {"name": event, "kind": kind, "label": label, "value": value, "details": details}


def _control(part: Part, name: str) -> Control:
    setting, value = declared(type(part))[name], part.value(name)
    if isinstance(setting.field, Choice) or (isinstance(setting.field, Number) and setting.field.steps):
        kind = "list" if isinstance(setting.field, Choice) else "slider"
        return switch(name, setting.label, value, setting.field.options(value)) | {"kind": kind, "is_titled": True}
    return _field("text", name, setting.label, value)


def _data(context: Context) -> list[Control]:
    points, sources = context.points, Sources()
    kinds = [kind for kind in sources.offered(context.state) if kind != UPLOAD]
    made = [switch("source", "Data", chosen_source(context.state), {kind: kind for kind in kinds})]
    if points.preset:
        titles = {name: f"{topic}: {PRESETS[name].title}" for topic, names in TOPICS.items() for name in names}
        made.append(switch("preset", "Preset", points.source, titles) | {"kind": "list"})
    elif isinstance(points.source, Recipe):
        made += [_control(Generated.of(points.source), name) for name in declared(Generated)]
    elif points.is_drawing:
        axes = zip(("Across", "Up"), points.data.feature_names, strict=True)
        made.append(_field("text", "rename", "Name", points.name))
        made += [_field("text", "rename axis", label, name, axis=i) for i, (label, name) in enumerate(axes)]
        for rank, name in enumerate(points.data.rank_names):
            made.append(_field("text", "rename rank", f"Rank {rank + 1}", name, rank=rank))
            made.append(_field("button", "remove rank", f"Remove rank {rank + 1}", rank=rank))
    return made


def _model(context: Context, page: Page) -> list[Control]:
    settings, chosen = context.settings, context[Compared]
    names = ["kernel", *["gamma"] * (settings.kernel != "linear"), *["degree"] * (settings.kernel == "poly")]
    if page is not COMPARE:
        return [_control(settings, name) for name in names]
    own = {name for side in (chosen.left, chosen.right) for name in METHODS[side].own} - {"step"}
    return [_control(chosen, "left"), _control(chosen, "right"), *(_control(settings, name) for name in [*own, *names])]


def downloads(context: Context, page: Page) -> Downloads:
    if page is LESSONS:
        return {}
    made: Downloads = {
        "Save scene file": ("scene.json", partial(scene_file, context.state, context.site.scene_parts)),
        "Points CSV": ("points.csv", partial(points_csv, context.points.weighted)),
    }
    if (deck := context[OwnDeck].deck).slides:
        made["Save deck file"] = (f"{file_name(deck.title) or 'deck'}.json", deck.to_bytes)
    return made | (worked.documents(context) if page is worked.WORKED else {})


def _remark(context: Context, page: Page) -> str:
    if page is COMPARE and (found := or_none(swept, context)):
        return str(found.summary)
    return (page is worked.WORKED and worked.too_large(context)) or ""


def menus(context: Context, page: Page) -> dict[str, Any]:
    """`unlinked` says why the address does not hold the points."""
    if page is LESSONS:
        return {"menus": {}, "sharing": [], "offers": [], "downloads": [], "unlinked": None, "remark": ""}
    layers = [
        _field("check", "layer", label, name in context.settings.layers, name=name) for name, label in LAYERS.items()
    ]
    sharing = [_field("check", "share", "Put my data in the link", is_shared(context.state, context.points))]
    if not context.points.is_own:
        sharing = []
    if "add to deck" in page.events:
        sharing.append(_field("button", "add to deck", decks.button_label(context)))
    remark, offer = _remark(context, page), _field("button", "preset", "Work out a small scene", worked.SMALL_SCENE)
    shown = {
        "Data": ("data", _data(context)),
        "Model": ("strategy", _model(context, page)),
        "Layers": ("layers", layers),
    }
    return {
        "menus": {title: controls for title, (name, controls) in shown.items() if context.settings.shows(name)},
        "sharing": sharing,
        "downloads": list(downloads(context, page)),
        "unlinked": link.why_unlinked(context.state),
        "remark": remark,
        "offers": [offer] if remark and page is worked.WORKED else [],
    }
