"""How does the margin idea handle classes that have no order?"""

from ordinal_lab.features.multiclass.training import chosen_model
from ordinal_lab.features.multiclass.ui import results as multiclass
from ordinal_lab.features.multiclass.ui.code_table import code_table
from ordinal_lab.features.multiclass.ui.controls import model_controls
from ordinal_lab.hosts.streamlit import messages, object_tables, session
from ordinal_lab.hosts.streamlit.controls import scene_controls
from ordinal_lab.hosts.streamlit.navigation import ensure_routed
from ordinal_lab.hosts.streamlit.share import share_menu
from ordinal_lab.hosts.streamlit.stage import or_none, stage

ensure_routed()
work = session.open_workspace()
scene_controls(work, model_controls, ordinal=False)
session.publish(work)
settings, model = work.scene.settings, or_none(chosen_model, work)

if not settings.present:
    messages.lead("Multi-class", multiclass.hint(work, model), lambda: share_menu(work, multiclass.picture, None))
messages.notices(work)
stage(
    work,
    multiclass.picture,
    above=250 if settings.classifier == "cs" or settings.present else 400,
    least=360,
    noun="class",
    probe="Classify",
)
code_table(work, model)

if model and settings.shows("details"):
    multiclass.held_out(work)
    multiclass.numbers(work, model)
object_tables.points_editor(work)
