"""Where do TFM and FFM differ, and which objects cause it?"""

from ordinal_lab.engine.page import or_none
from ordinal_lab.features.compare.page import SOURCES
from ordinal_lab.features.plane.compared import comparison
from ordinal_lab.hosts.streamlit import stage
from ordinal_lab.hosts.streamlit.controls import scene_top
from ordinal_lab.hosts.streamlit.forms.compare import methods, results
from ordinal_lab.hosts.streamlit.navigation import open_page
from ordinal_lab.hosts.streamlit.share import scene_share_menu

context = open_page()
pair = or_none(comparison, context)
scene_top(context, SOURCES, methods.method_controls, lambda: scene_share_menu(context))
stage.picture(context)
if pair and context.settings.shows("details"):
    results.sweep_over_C(context)
    results.comparison_numbers(pair)
