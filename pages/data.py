"""How well does it do on my table?"""

from ordinal_lab.engine.page import or_none
from ordinal_lab.features.data.page import edited_form_of, form_of, plan_of, table_slot
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.forms.data import answer, setup, use
from ordinal_lab.hosts.streamlit.layout import form_page_top
from ordinal_lab.hosts.streamlit.session import current_context

context = current_context()
form = or_none(form_of, context)
plan = plan_of(context)
edited_form = or_none(edited_form_of, context)
form_page_top(context, "Bring a table with a ranked column, and see how well the other columns predict it.")
messages.notices(setup.pending_notices(context), elsewhere=setup.FILE_EVENTS)
answer.in_brief(context, form, plan)
setup.plan_controls(context, edited_form)
setup.table_source(context, edited_form)
if edited_form:
    setup.column_choices(context, edited_form)
analysis = answer.shown_analysis(context)
if form and analysis:
    answer.older_table_note(context)
    answer.errors(analysis, plan)
    answer.projected_view(context, analysis.trained)
    answer.probabilities(analysis)
    answer.weights(analysis, form, plan)
    answer.misplaced_rows(analysis.trained, form.table)
use.predictions(context, form)
if form and analysis:
    use.take_away(context, form, analysis, plan)
    if table_slot(context.state).pending is None:  # the choice of axes would go to the pending table
        use.to_playground(context, form)
