"""How does the margin idea tag every word of a sentence at once?"""

from ordinal_lab.hosts.streamlit import messages, stage
from ordinal_lab.hosts.streamlit.forms.sequences import controls, results
from ordinal_lab.hosts.streamlit.navigation import open_page

context = open_page()
controls.tagging_controls(context)
hint = (
    "Find the technical terms by tagging all words at once. Try: type a sentence, or click a circle to ask “why not?” "
    "Two other models try it further down."
)
stage.lead(context, hint, lambda: controls.share_menu(context))
messages.notices(elsewhere=("train", "test"))
controls.sentence_box(context)
results.results(context)
