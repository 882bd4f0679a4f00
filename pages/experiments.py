"""How often does TFM fail, and what does FFM cost?"""

from ordinal_lab.features.experiments.page import Experiment
from ordinal_lab.hosts.streamlit import messages, stage
from ordinal_lab.hosts.streamlit.forms import experiments as ui
from ordinal_lab.hosts.streamlit.navigation import open_page

context = open_page()
stage.lead(context, "Test the paper's claims on many seeded data sets. Each draw is one data set.")
messages.notices()
ui.experiment_controls(context[Experiment])
ui.results(context)
