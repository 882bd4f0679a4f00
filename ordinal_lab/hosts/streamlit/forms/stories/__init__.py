"""The Streamlit widgets of the lessons and of the teacher's page."""
