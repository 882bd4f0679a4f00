"""How often does TFM differ from FFM, does it matter, and what does FFM cost?"""

from ordinal_lab.features.experiments.page import Experiment
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.forms import experiments as ui
from ordinal_lab.hosts.streamlit.layout import form_page_top
from ordinal_lab.hosts.streamlit.session import current_context

context = current_context()
form_page_top(context, "Test the paper's claims on many seeded data sets. Each draw is one data set.")
messages.notices()
ui.experiment_controls(context[Experiment])
ui.results(context)
