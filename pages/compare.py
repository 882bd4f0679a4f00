"""Where do TFM and FFM differ, and which objects cause it?"""

from ordinal_lab.features.compare.ui import methods
from ordinal_lab.features.compare.ui import results as compare
from ordinal_lab.hosts.streamlit import messages, session
from ordinal_lab.hosts.streamlit.controls import scene_controls
from ordinal_lab.hosts.streamlit.navigation import ensure_routed
from ordinal_lab.hosts.streamlit.share import share_menu
from ordinal_lab.hosts.streamlit.stage import or_none, stage

ensure_routed()
work = session.open_workspace()
scene_controls(work, methods.method_controls)
if not methods.is_playing():
    session.publish(work)
pair = or_none(compare.comparison, work)

if not work.scene.settings.present:
    hint = "The same points under two methods. Drag one, and watch both answers move."
    chosen = pair and work.selected is not None and pair.object_summary(work.selected)
    messages.lead("TFM vs FFM", chosen or hint, lambda: share_menu(work, compare.comparison_picture, None))
messages.notices(work)
compare.view_controls(work, pair)
stepping = methods.prank_controls(work, pair)
stage(work, compare.comparison_picture, above=260 + 62 * stepping)

if pair and work.scene.settings.shows("details"):
    compare.sweep_over_C(work)
    compare.comparison_numbers(pair)
methods.play_on(work, pair)
