"""How often does TFM fail, and what does FFM cost?"""

from ordinal_lab.features.experiments import ui as experiments
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.navigation import ensure_routed

ensure_routed()
messages.lead("Experiments", "Test the paper's claims on many seeded data sets. Each draw is one data set.")
experiments.chosen_experiment()()
