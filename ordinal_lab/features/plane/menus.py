"""The menus that the pages with a plane share: the data, the model, the layers, and Share."""

from collections.abc import Sequence

from ordinal_core.data.generators import Recipe
from ordinal_core.errors import quoted
from ordinal_core.optional import is_installed
from ordinal_lab.engine import controls
from ordinal_lab.engine.controls import Control, setting_control
from ordinal_lab.engine.page import Context, Menus, Page, or_none
from ordinal_lab.features.plane import decks
from ordinal_lab.features.plane.sources import Sources, upload_slot
from ordinal_lab.features.plane.views import has_two_ranks
from ordinal_lab.features.tables.file_controls import paste_section, table_controls
from ordinal_lab.features.tables.uploads import Slot
from ordinal_lab.figures.layers import LAYERS
from ordinal_lab.state import link
from ordinal_lab.state.parts import default
from ordinal_lab.state.points import NAME, Generated, Points
from ordinal_lab.state.presets import PRESETS, SEARCHES, TOPICS
from ordinal_lab.state.scene import Plane, Settings, is_shared
from ordinal_lab.state.shelves import UPLOAD, chosen_source

UNORDERED = (
    "These classes have no order, so this page takes them as listed, and its verdict means little. "
    "If they have one, give it under Upload."
)
STOP_PRESENTING = controls.button("present", "Stop presenting", False) | {"style": "tertiary"}
QR_CODE = controls.menu("qr", "QR code", [controls.form("qr code")]) | {"help": "Hand this scene to the room"}


def data_menu(context: Context, sources: Sources) -> Control:
    """Return the choice of a source, with the controls of the one that is chosen."""
    points = context.points
    chosen = chosen_source(context.state)
    kinds = sources.offered(context.state)
    shown = [controls.switch("source", "Data", chosen, {kind: kind for kind in kinds})]
    if chosen == UPLOAD:
        shown += _upload_controls(context, sources)
    elif isinstance(points.source, Recipe):
        shown += _recipe_controls(Generated.of(points.source))
    elif points.is_drawing:
        shown += _drawing_controls(points)
    elif points.source is None:
        shown.append(controls.note("These objects came from a link, a lesson or a scene file."))
    else:
        shown.append(_preset_control(str(points.source), sources))
    return controls.menu("data", "Data", shown)


def _upload_controls(context: Context, sources: Sources) -> list[Control]:
    upload = context[Plane].upload
    kinds = "CSV, text, Excel or ARFF"
    row = "object, with its features and its rank"
    if sources.purpose.queries:
        kinds = "A table with a query column, or LETOR"
        row = "document: its query, its features and its grade"
    slot = upload_slot(context.state)
    if slot.in_use and not slot.has_two_files:  # only its choices are unfinished
        slot = Slot(upload)
    shown = table_controls("upload", kinds, slot, "pending", can_remove=False)
    shown.append(paste_section(context, "upload"))
    if upload is None or upload.file is None:
        privacy = "The file goes only to the computer that runs this app."
        if context.site.runs_in_browser:
            privacy = "The file never leaves your browser."
        shown.append(controls.note(f"One row per {row}. {privacy} Until there is one, the picture keeps its points."))
    elif form := or_none(sources.form, context):
        from ordinal_lab.features.tables.form_controls import FormControls  # the reader is slow to import

        shown += FormControls(context, form, "upload").for_plane(sources.purpose)
    return shown


def _preset_control(current: str, sources: Sources) -> Control:
    """Return the list of presets, in order of topic. Its label is the topic of the current one."""
    topic = next((topic for topic, names in TOPICS.items() if current in names), None)
    names = [name for names in TOPICS.values() for name in names] if topic else sources.presets
    titles = {name: (PRESETS.get(name) or SEARCHES[name]).title for name in names}
    return controls.drop_down("preset", topic or "Example", current, titles)


def _recipe_controls(recipe: Generated) -> list[Control]:
    one_to_a_line = [setting_control(recipe, name) for name in ("generator", "n", "noise")]
    return [*one_to_a_line, controls.row(setting_control(recipe, "ranks"), setting_control(recipe, "seed"))]


def _drawing_controls(points: Points) -> list[Control]:
    across, up = points.data.feature_names
    shown = [
        controls.text_box("rename", "Name", points.name, NAME.longest),
        controls.row(
            controls.text_box("rename axis", "Across", across, NAME.longest, axis=0),
            controls.text_box("rename axis", "Up", up, NAME.longest, axis=1),
        ),
        controls.note("Ranks, lowest first"),
    ]
    for rank, name in enumerate(points.data.rank_names):
        box = controls.text_box("rename rank", f"Name of rank {rank + 1}", name, NAME.longest, rank=rank)
        remove = controls.button("remove rank", "Remove", rank=rank)
        is_needed = len(points.data.rank_names) <= 2
        shown.append(controls.row(box | {"hidesLabel": True}, remove | {"style": "tertiary", "isDisabled": is_needed}))
    return shown


def kernel_controls(settings: Settings) -> list[Control]:
    shown = [setting_control(settings, "kernel")]
    if settings.kernel != "linear":
        shown.append(setting_control(settings, "gamma"))
    if settings.kernel == "poly":
        shown.append(setting_control(settings, "degree"))
    return shown


def model_menu(context: Context, has_strategy: bool = False) -> Control:
    """Return the less common settings. The menu's title names a kernel or a solver that is not the usual one."""
    settings = context.settings
    shown = []
    if has_strategy and not has_two_ranks(context):
        shown.append(setting_control(settings, "strategy") | {"kind": "list"})
    shown += kernel_controls(settings)
    usual = default(Settings)
    if is_installed("cvxopt") or settings.solver != usual.solver:
        shown.append(setting_control(settings, "solver") | {"kind": "list"})
    unusual = [settings.value(name) for name in ("kernel", "solver") if settings.value(name) != usual.value(name)]
    title = f"Model: {', '.join(unusual)}" if unusual else "Model"
    return controls.menu("model", title, shown, context.is_open("model"))


def layers_menu(context: Context) -> Control:
    """Return a box to tick for each layer that applies to this scene."""
    shown = [
        controls.checkbox("layer", layer.label, layer.name in context.settings.layers, name=layer.name)
        for layer in LAYERS.values()
        if layer.applies(context.points, context.settings)
    ]
    return controls.menu("layers", "Layers", shown, context.is_open("layers"))


def share_menu(context: Context, page: Page, way_out: str, more: Sequence[Control] = ()) -> Control:
    """Return the link, the page's downloads and `more`. `way_out` says how to pass on points that no link holds."""
    points = context.points
    unlinked = link.why_unlinked(context.state)
    about = f"{unlinked}. {way_out}" if unlinked else "The address bar holds exactly what this page shows."
    shown = [controls.note(about), controls.form("link", not unlinked)]
    if points.is_own and points.is_editable and len(points.data) <= link.MAX_LINKED:
        shown.append(controls.checkbox("share", "Put my data in the link", is_shared(context.state, points)))
    shown.append(controls.row(*(controls.download_button(*each) for each in page.downloads(context).items())))
    shown += [*more, controls.form("my work")]
    return controls.menu("share", "Share: not in the link" if unlinked else "Share", shown)


def _scene_share_menu(context: Context, page: Page) -> Control:
    actions = [controls.button("present", "Present", True) | {"style": "primary", "closesMenu": True}]
    if "add to deck" in page.events:
        about = "Caption, arrange and present your deck under Teach"
        actions.insert(0, controls.button("add to deck", decks.button_label(context)) | {"help": about})
    opener = controls.file_opener("scene file", "Open a scene file") | {"closesMenu": True}
    more = [controls.row(*actions), setting_control(context.settings, "hide"), opener]
    return share_menu(context, page, "To pass this scene on, save its scene file.", more)


def work_controls(context: Context) -> list[Control]:
    """Return Undo, Redo and the menu My work, for a page that has no picture."""
    return [
        controls.button("undo", "Undo") | {"isDisabled": not context.can_undo},
        controls.button("redo", "Redo") | {"isDisabled": not context.can_redo},
        controls.menu("my-work", "My work", [controls.form("stored work")]),
    ]


def pending_notices(context: Context, sources: Sources) -> list[str]:
    """Return a notice if an upload does not give points yet."""
    pending = context[Plane].pending
    if pending is None or pending.file is None:
        return []
    form = or_none(sources.form, context)
    need = form.refusal if form and form.refusal else "The choices under Data say what it needs."
    return [f"{quoted(pending.name)} is not shown yet, so this is still the previous data. {need}"]


def points_editor(context: Context) -> list[Control]:
    if not (context.points.is_editable and context.settings.shows("editing")):
        return []
    editor = controls.form("points editor", context.points.tag)
    return [controls.menu("editor", "Edit the points in a table", [editor], context.is_open("editor"))]


def scene_menus(
    context: Context,
    page: Page,
    sources: Sources,
    model: Sequence[Control],
    top: Sequence[Control] = (),
    below: Sequence[Control] = (),
) -> Menus:
    """Return the menus of a page that shows the scene. `model` are its menus for the model, and `top` its links.

    While presenting, the menus that are not hidden stand in one row on top.
    """
    settings = context.settings
    is_ordinal = sources.purpose.needs_order
    data = [data_menu(context, sources)]
    layers = [layers_menu(context)] if is_ordinal else []
    notices = pending_notices(context, sources)
    if is_ordinal and not context.points.data.ordered:
        notices.append(UNORDERED)
    if not settings.is_presenting:
        return Menus([*data, *model, *layers], [*top, _scene_share_menu(context, page)], below, notices)
    shown: list[Control] = []
    for name, menus in (("strategy", model), ("data", data), ("layers", layers)):
        if settings.shows(name):
            shown += menus
    others = [each for each in context.site.pages.values() if each.view and Settings in each.parts]
    links = [controls.page_link(each.route, each.title) for each in others if not each.own_parts]
    shown = [each | {"value": None} for each in shown]  # on top, a menu is a button that opens it
    shown += [controls.menu("pages", "Pages", links), QR_CODE, STOP_PRESENTING]
    return Menus(top=shown, below=below, notices=notices, is_presented=True)
