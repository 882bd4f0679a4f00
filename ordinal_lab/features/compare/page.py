"""TFM vs FFM: two methods on the same points."""

from ordinal_lab.engine import controls
from ordinal_lab.engine.controls import Control, setting_control
from ordinal_lab.engine.details import TABLE_EVENTS, TableView
from ordinal_lab.engine.page import Context, Event, Menus, Page, View, or_none
from ordinal_lab.features.compare.details import sections
from ordinal_lab.features.compare.sweeping import Sweeping, set_C_by_click
from ordinal_lab.features.plane import decks, editing, error_charts, error_summary, ghosts, menus, tug, what_if
from ordinal_lab.features.plane.c_slider import C_slider
from ordinal_lab.features.plane.compared import Compared, comparison, comparison_with_forces, tug_in
from ordinal_lab.features.plane.downloads import scene_downloads
from ordinal_lab.features.plane.sources import Sources
from ordinal_lab.features.plane.views import has_two_ranks, with_editor
from ordinal_lab.models.methods import METHODS
from ordinal_lab.models.trained import Model, Online
from ordinal_lab.state.deck import OwnDeck
from ordinal_lab.state.fields import Switch
from ordinal_lab.state.ghost import Ghost
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Focus, Plane, Settings

SOURCES = Sources()
_TWO_METHODS = "The same points under two methods. Drag one, and watch both answers move."
_TFM_AND_FFM = (
    "The same points under the truncated (TFM) and the full (FFM) fixed margin strategy. Prefer TFM if only the exact "
    "rank counts, and FFM if a far miss costs more than a near one. On one small scene, either can win at both."
)


def _player(models: tuple[Model, ...]) -> list[Control]:
    """Return the control that plays PRank's corrections, if one of the models is PRank."""
    online = next((model for model in models if isinstance(model, Online)), None)
    if online is None or online.steps == 0:
        return []
    return [controls.player("step", online.name, online.step, online.steps)]


def _methods(context: Context) -> list[str]:
    return [context[Compared].left, context[Compared].right]


def _overlay(context: Context, event: Event) -> State:
    return context.state.set(Compared, view="overlaid" if Switch().read("overlaid", event["value"]) else "side")


def _view(context: Context) -> View:
    chosen = context[Compared]
    view = with_editor(context, comparison_with_forces)
    view.what_if = what_if.menu(context, _methods(context))  # an open menu's job comes first
    if not (context.is_preview or view.tools):
        view.notes = ghosts.notes(context, chosen.left, chosen.right)
    error_summary.add_errors(context, view, _methods(context), has_remark=not view.tools)
    if context.is_preview:
        return view
    pair = or_none(comparison, context)
    is_tfm_and_ffm = {chosen.left, chosen.right} == {"tfm", "ffm"} and not has_two_ranks(context)
    hint = view.hint or (_TFM_AND_FFM if is_tfm_and_ffm else _TWO_METHODS)
    if pair and context.selected is not None and not view.tools:
        hint = pair.object_summary(context.selected)
    models = (pair.left, pair.right) if pair else ()
    overlay = controls.checkbox("overlay", "Overlaid", chosen.view == "overlaid")
    view.hint = hint
    view.controls = [overlay, *C_slider(context, *models), *_player(models)]
    view.grid = tug.grid(context, [chosen.left, chosen.right])
    if pair and context.settings.shows("details"):
        view.details = sections(context, pair)
    return view


def _menus(context: Context) -> Menus:
    chosen = context[Compared]
    own_settings = dict.fromkeys([*METHODS[chosen.left].own, *METHODS[chosen.right].own])
    shown = [controls.row(setting_control(chosen, "left"), setting_control(chosen, "right"))]
    shown += [setting_control(context.settings, name) for name in own_settings if name != "step"]  # see `_player`
    methods = controls.menu("methods", "Methods", shown)
    return menus.scene_menus(context, COMPARE, SOURCES, [methods, menus.model_menu(context)])


COMPARE = Page(
    "compare",
    "TFM vs FFM",
    (Plane, Ghost, Focus, Settings, Compared, Sweeping),
    other_parts=(OwnDeck, TableView),
    view=_view,
    menus=_menus,
    downloads=lambda context: scene_downloads(context, _view),
    events={
        **editing.EVENTS,
        **error_charts.EVENTS,
        **what_if.events(_methods),
        **SOURCES.events,
        **TABLE_EVENTS,
        **decks.deck_events("compare"),
        "overlay": _overlay,
        "sweep click": set_C_by_click,
        "threshold": tug.choose,
        "pull": tug.pull_handler(tug_in, has_score_axis=False),
    },
    needs=SOURCES.form,
)
