"""Handing the scene to the room as a QR code."""

import io

from ordinal_lab.engine import controls
from ordinal_lab.engine.controls import Control
from ordinal_lab.engine.workspace import Workspace

# A longer code is too fine to be read from the back of a room.
LONGEST_LINK = 1_200
WIDTH = 420


def qr_controls(work: Workspace) -> list[Control]:
    """Return the link to the page's scene as a QR code, or say why the room could not use one."""
    route, query = work.page.room_link(work.context()) if work.page.room_link else (work.page.route, work.address())
    if work.app_address.warning:
        return [controls.paragraph(work.app_address.warning)]
    if "unlinked" in query:
        advice = "Put them there under Share, or pass on their scene file."
        return [controls.paragraph(f"These points are not in the link. {advice}")]
    path = "" if route == work.site.first.route else route
    link = work.app_address.link(path, {name: text for name, text in query.items() if name != "present"})
    if len(link) > LONGEST_LINK:
        first = controls.paragraph("This scene's link is too long for a QR code. Pass it on as text:")
    else:
        first = controls.image(_qr_code(link), "A QR code of the link below", WIDTH)
    return [first, controls.link_to_copy("room-link", link)]


def _qr_code(link: str) -> str:
    """Return the code as SVG."""
    import segno

    output = io.BytesIO()
    segno.make(link, error="l", micro=False).save(output, "svg", light="white", omitsize=True, xmldecl=False)
    return output.getvalue().decode()
