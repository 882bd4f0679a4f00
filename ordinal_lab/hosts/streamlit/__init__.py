"""The Streamlit app: its server, and the widgets that several pages share."""
