"""During a drag our own painter stands in for Plotly, so Plotly's picture of the same scene is its oracle."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from tests.browser.driver import PLOT

PANELS = f"""() => {{ const box = {PLOT}.getBoundingClientRect(), {{ l, t, w, h }} = {PLOT}._fullLayout._size;
  return {{ x: box.left + l, y: box.top + t, width: w, height: h }}; }}"""


def panels(tab):
    """Blurred, since the two may differ by a pixel and in where their dashes begin."""
    shot = tab.page.screenshot(clip=tab.page.evaluate(PANELS), scale="css", style=".ol-handle, .hoverlayer {opacity:0}")
    return np.asarray(Image.open(BytesIO(shot)).convert("RGB").filter(ImageFilter.BoxBlur(5)), dtype=float)


@pytest.mark.parametrize(
    ("link", "options"),
    [
        ("/?n=60&ranks=8", {}),
        ("/?preset=disorder", {"color_scheme": "dark", "device_scale_factor": 1.5}),
        ("/?n=1000&strategy=ffm", {"color_scheme": "dark", "device_scale_factor": 2}),
        ("/compare?n=60&kernel=rbf", {}),
    ],
)
def test_the_picture_during_a_drag_is_the_picture_after_the_drop(new_tab, link, options):
    tab = new_tab(link, **options)
    left, top = tab.pixel(1)
    tab.page.mouse.move(left, top)
    tab.page.mouse.down()
    tab.page.mouse.move(left - 40, top + 30)
    expect(tab.page.locator(".st-key-picture .ol-overlay")).to_be_visible()
    painted = panels(tab)
    tab.page.mouse.up()
    expect(tab.page.locator(".st-key-picture .ol-overlay")).to_be_hidden()
    difference = np.abs(painted - panels(tab.settle())).max(axis=2)
    # Leaving out the margins alone would exceed this. WebGL shades a crowd's markers a little differently.
    assert (difference > 12).mean() < (0.03 if "n=1000" in link else 0.005)
