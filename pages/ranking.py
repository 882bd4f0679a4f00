"""How does the margin idea order search results?"""

from ordinal_lab.features.ranking.training import model_of
from ordinal_lab.features.ranking.ui import results as ranking
from ordinal_lab.features.ranking.ui.controls import open_search, search_controls, share_menu
from ordinal_lab.features.ranking.ui.ranked_lists import ranked_lists
from ordinal_lab.hosts.streamlit import messages, object_tables, session
from ordinal_lab.hosts.streamlit.navigation import ensure_routed
from ordinal_lab.hosts.streamlit.stage import or_none

ensure_routed()
search = open_search()
work = session.open_workspace()
tested = search_controls(search)
session.publish(work, **search.to_query())
model = or_none(model_of, search)

messages.lead("Search ranking", ranking.hint(search, model), lambda: share_menu(search, model))
messages.notices(search)
ranking.search_stage(search)

if model:
    ranked_lists(model, search.focus, search.selected)
    ranking.comparison(search, tested)
    ranking.numbers(search, model)
ranking.talk_examples(search)
object_tables.points_editor(search)
