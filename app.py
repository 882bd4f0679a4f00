"""Ordinal Lab. Start it with `make run` or `streamlit run app.py`."""

import streamlit as st

from ordinal_lab.hosts.streamlit import navigation, server

app = st.App(navigation.run_chosen_page, routes=server.routes(), middleware=server.MIDDLEWARE, lifespan=server.lifespan)
