"""How does the paper get from these points to this verdict?"""

from ordinal_lab.features.worked.page import SOURCES
from ordinal_lab.hosts.streamlit import stage
from ordinal_lab.hosts.streamlit.controls import scene_top
from ordinal_lab.hosts.streamlit.forms import worked as ui
from ordinal_lab.hosts.streamlit.navigation import open_page
from ordinal_lab.hosts.streamlit.share import scene_share_menu

context = open_page()
scene_top(context, SOURCES, lambda _: None, lambda: scene_share_menu(context))
with stage.beside_picture(context, share=0.43):
    ui.offers(context)
    stage.sheet()
