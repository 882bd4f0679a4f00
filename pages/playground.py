"""What does this model do on these points, and is TFM right here?"""

from ordinal_lab.hosts.streamlit.layout import stage_page
from ordinal_lab.hosts.streamlit.session import current_context

stage_page(current_context())
