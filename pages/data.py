"""How well does it do on my table?"""

from ordinal_lab.features.data.ui import answer as data_answer
from ordinal_lab.features.data.ui import setup as data_setup
from ordinal_lab.features.data.ui import use as data_use
from ordinal_lab.hosts.streamlit import messages, session
from ordinal_lab.hosts.streamlit.navigation import ensure_routed
from ordinal_lab.hosts.streamlit.table_form import current_upload

ensure_routed()
work = session.open_workspace()
session.publish(work)
upload = current_upload()

messages.lead("Your data", "Bring a table with a ranked column, and see how well the other columns predict it.")
messages.notices(work)
plan = data_setup.plan_controls(upload)
data_setup.table_source(upload)
prepared = data_setup.column_choices(upload)
analysis = data_answer.run_analysis(prepared, plan) if prepared else None

if prepared and analysis:
    data_answer.errors(analysis, plan)
    data_answer.projected_view(analysis.trained)
    data_answer.weights(analysis.trained)
    data_answer.violating_rows(analysis.trained, prepared.rows.table)
data_use.predictions(prepared, analysis.trained if analysis else None)
if prepared and analysis:
    data_use.take_away(upload, prepared, analysis.trained, plan)
    data_use.to_playground(work, upload, prepared, plan, analysis.trained.C)
