"""How does the margin idea handle classes that have no order?"""

from ordinal_lab.engine.page import or_none
from ordinal_lab.features.multiclass.page import SOURCES
from ordinal_lab.features.multiclass.settings import Classifier
from ordinal_lab.features.multiclass.training import chosen_model
from ordinal_lab.hosts.streamlit import object_tables, stage
from ordinal_lab.hosts.streamlit.controls import scene_top
from ordinal_lab.hosts.streamlit.forms.multiclass import results
from ordinal_lab.hosts.streamlit.forms.multiclass.code_table import code_table
from ordinal_lab.hosts.streamlit.forms.multiclass.controls import matrix_notices, model_controls
from ordinal_lab.hosts.streamlit.navigation import open_page
from ordinal_lab.hosts.streamlit.share import scene_share_menu

context = open_page()
model = or_none(chosen_model, context)
scene_top(context, SOURCES, model_controls, lambda: scene_share_menu(context), matrix_notices(context))
has_matrix = context[Classifier].classifier != "cs" and not context.settings.present
stage.picture(context, above=420 if has_matrix else 286, least=360)
code_table(context, model)
if model and context.settings.shows("details"):
    results.held_out(context)
    results.numbers(context, model)
object_tables.points_editor(context)
