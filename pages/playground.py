"""What does this model do on these points, and is TFM right here?"""

from ordinal_lab.features.playground.page import SOURCES
from ordinal_lab.hosts.streamlit import object_tables, stage
from ordinal_lab.hosts.streamlit.controls import scene_top
from ordinal_lab.hosts.streamlit.forms import playground as ui
from ordinal_lab.hosts.streamlit.navigation import open_page
from ordinal_lab.hosts.streamlit.share import scene_share_menu

context = open_page()
scene_top(
    context, SOURCES, lambda _: stage.grid(), lambda: scene_share_menu(context, has_model_file=True), is_first=True
)
stage.picture(context)
if context.settings.shows("details"):
    ui.numbers(context)
object_tables.points_editor(context)
