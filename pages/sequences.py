"""How does the margin idea tag every word of a sentence at once?"""

from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.forms.sequences import controls, results
from ordinal_lab.hosts.streamlit.layout import form_page_top
from ordinal_lab.hosts.streamlit.session import current_context

context = current_context()
controls.tagging_controls(context)
hint = (
    "Find the technical terms by tagging all words at once. Try: type a sentence, or click a circle to ask “why not?” "
    "Two other models try it further down."
)
form_page_top(context, hint, [controls.share_menu(context)])
messages.notices(elsewhere=("train", "test"))
controls.sentence_box(context)
results.results(context)
