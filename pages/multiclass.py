"""How does the margin idea handle classes that have no order?"""

from ordinal_lab.engine.page import or_none
from ordinal_lab.features.multiclass.training import chosen_model
from ordinal_lab.hosts.streamlit.forms.multiclass import results
from ordinal_lab.hosts.streamlit.forms.multiclass.code_table import code_table
from ordinal_lab.hosts.streamlit.forms.multiclass.controls import matrix_notices, model_controls
from ordinal_lab.hosts.streamlit.layout import stage_page
from ordinal_lab.hosts.streamlit.session import current_context

context = current_context()


def under_picture() -> None:
    model = or_none(chosen_model, context)
    code_table(context, model)
    if model and context.settings.shows("details"):
        results.held_out(context)
        results.numbers(context, model)


stage_page(context, {"classifier": model_controls}, under_picture, matrix_notices(context))
