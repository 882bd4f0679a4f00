"""What does this model do on these points, and is TFM right here?"""

from ordinal_lab.engine import explain
from ordinal_lab.features.playground import ui as numbers
from ordinal_lab.hosts.streamlit import messages, object_tables, session
from ordinal_lab.hosts.streamlit.controls import beside_controls, scene_controls
from ordinal_lab.hosts.streamlit.navigation import ensure_routed
from ordinal_lab.hosts.streamlit.share import share_menu
from ordinal_lab.hosts.streamlit.stage import fit_picture, or_none, stage

ensure_routed()
work = session.open_workspace()
scene_controls(work)


def picture_and_numbers() -> None:
    session.publish(work)
    trained = or_none(work.train)
    if not work.scene.settings.present:
        chosen = trained and work.selected is not None and explain.object_summary(trained, work.selected)
        messages.lead("Playground", chosen or work.scene.hint, lambda: share_menu(work, fit_picture, trained))
    messages.notices(work)
    stage(work)

    if trained and work.scene.settings.shows("details"):
        truncated = or_none(work.train, "tfm")
        numbers.selected_object(trained, truncated, work.selected)
        numbers.objective(trained)
        numbers.inequality(truncated)
        numbers.thresholds(trained)
        object_tables.objects_table(work, trained)
    object_tables.points_editor(work)


beside_controls(work, picture_and_numbers)
