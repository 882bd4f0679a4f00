"""How well does it do on my table?"""

from ordinal_lab.engine.page import or_none
from ordinal_lab.features.data.page import form_of, plan_of
from ordinal_lab.features.data.ui import answer, setup, use
from ordinal_lab.hosts.streamlit import messages, stage
from ordinal_lab.hosts.streamlit.navigation import open_page

context = open_page()
form, plan = or_none(form_of, context), plan_of(context)
stage.lead(context, "Bring a table with a ranked column, and see how well the other columns predict it.")
messages.notices(elsewhere=setup.FILE_EVENTS)
setup.plan_controls(context, form)
setup.table_source(context, form)
if form:
    setup.column_choices(form)
analysis = answer.shown_analysis(context)
if form and analysis:
    answer.errors(analysis, plan)
    answer.projected_view(context, analysis.trained)
    answer.probabilities(analysis)
    answer.weights(analysis, form, plan)
    answer.misplaced_rows(analysis.trained, form.table)
use.predictions(context, form)
if form and analysis:
    use.take_away(form, analysis, plan)
    use.to_playground(form)
