"""The page's Streamlit widgets."""
