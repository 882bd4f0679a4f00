"""How does the margin idea order search results?"""

from ordinal_lab.engine.page import or_none
from ordinal_lab.features.ranking.settings import Choices
from ordinal_lab.features.ranking.training import model_of
from ordinal_lab.hosts.streamlit.forms.ranking import results
from ordinal_lab.hosts.streamlit.forms.ranking.controls import model_controls, test_file_controls
from ordinal_lab.hosts.streamlit.forms.ranking.ranked_lists import ranked_lists
from ordinal_lab.hosts.streamlit.layout import stage_page
from ordinal_lab.hosts.streamlit.session import current_context

context = current_context()


def under_picture() -> None:
    if model := or_none(model_of, context):
        ranked_lists(model, context[Choices].focused(model.data), context.selected)
        results.comparison(context)
        results.numbers(context, model)
    results.talk_examples(context)


forms = {"ranking model": model_controls, "test file": test_file_controls}
stage_page(context, forms, under_picture, refused_in_forms=("test", "test choice"))
