"""How does the margin idea order search results?"""

from ordinal_lab.engine.page import or_none
from ordinal_lab.features.ranking.settings import Choices
from ordinal_lab.features.ranking.training import model_of
from ordinal_lab.hosts.streamlit import object_tables, stage
from ordinal_lab.hosts.streamlit.forms.ranking import results
from ordinal_lab.hosts.streamlit.forms.ranking.controls import search_top
from ordinal_lab.hosts.streamlit.forms.ranking.ranked_lists import ranked_lists
from ordinal_lab.hosts.streamlit.navigation import open_page

context = open_page()
model = or_none(model_of, context)
search_top(context)
stage.picture(context, above=380, least=380)
if model:
    ranked_lists(model, context[Choices].focused(model.data), context.selected)
    results.comparison(context)
    results.numbers(context, model)
results.talk_examples(context)
object_tables.points_editor(context)
