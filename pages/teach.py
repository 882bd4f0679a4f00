"""How do I carry a lecture and a class with this?"""

from ordinal_lab.features.stories.catalogue import catalogue
from ordinal_lab.features.stories.teach import Teaching
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.bound import control
from ordinal_lab.hosts.streamlit.forms.stories import decks, homework
from ordinal_lab.hosts.streamlit.layout import form_page_top
from ordinal_lab.hosts.streamlit.session import current_context

context = current_context()
form_page_top(context, "Present a lecture, build your own, and set homework.")
control(context[Teaching], "task", label_visibility="collapsed", width="content")
messages.notices(catalogue().notices, elsewhere=("deck file", "collect"))
if context[Teaching].task == "deck":
    decks.lectures(context)
    decks.own_deck(context)
elif context[Teaching].task == "homework":
    homework.set_homework(context)
else:
    homework.collect_hand_ins(context)
