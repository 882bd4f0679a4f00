"""How does the margin idea tag every word of a sentence at once?"""

from ordinal_lab.features.sequences.ui import results as sequences
from ordinal_lab.features.sequences.ui.controls import open_tagging, sentence_box, share_menu, tagging_controls
from ordinal_lab.hosts.streamlit import messages, session
from ordinal_lab.hosts.streamlit.navigation import ensure_routed

ensure_routed()
tagging = open_tagging()
work = session.open_workspace()
tagging_controls(tagging)
session.publish(work, **tagging.to_query())

hint = (
    "Find the technical terms by tagging all words at once. Try: type a sentence, or click a circle to ask “why not?”"
)
messages.lead("Sequences", hint, lambda: share_menu(tagging))
messages.notices(tagging)
sentence_box(tagging)
sequences.results(tagging)
