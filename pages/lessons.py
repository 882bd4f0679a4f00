"""Teach me, and check that I understood."""

from ordinal_lab.features.stories.progress import Place
from ordinal_lab.hosts.streamlit import messages, stage
from ordinal_lab.hosts.streamlit.forms.stories import frame
from ordinal_lab.hosts.streamlit.navigation import open_page

context = open_page()
if context[Place].present:
    messages.notices()
    stage.story()
    stage.picture(context, above=0, least=260, isCompact=True)
    frame.presenter_row(context)
else:
    frame.reader_row(context)
    messages.notices()
    with stage.beside_picture(context, share=0.62, above=240):
        stage.story()
