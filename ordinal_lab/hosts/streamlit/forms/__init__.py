"""The Streamlit widgets that only one page has."""
