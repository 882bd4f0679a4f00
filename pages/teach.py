"""How do I carry a lecture and a class with this?"""

from ordinal_lab.hosts.streamlit.layout import stage_page
from ordinal_lab.hosts.streamlit.session import current_context

stage_page(current_context())
