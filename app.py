"""Ordinal Lab. Start it with `make run` or `streamlit run app.py`."""

import streamlit as st

from ordinal_lab.hosts.streamlit import navigation, server

if __name__ == "__main__":  # Streamlit runs this file for each page view
    navigation.route()
else:  # and imports it once, to start the server
    app = st.App(__file__, routes=server.routes(), lifespan=server.lifespan)
