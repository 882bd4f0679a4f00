import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from ordinal_core import OrdinalSVM
from tests import harness
from tests.problems import bands

NAMES = ["low", "medium", "high"]


def upload_bands(tab):
    X, y = bands(45, n_ranks=3, noise=0.9)
    X = X * [10, 0.5] + [100, 3]
    rows = [f"{a!r},{b!r},{NAMES[rank]}" for (a, b), rank in zip(X.tolist(), y, strict=True)]
    tab.pick("source", "Upload").upload("upload-file", "bands.csv", "\n".join(["size,depth,grade", *rows]))
    expect(tab.main).to_contain_text("Your data")
    return X, y


def test_the_first_screen_shows_tfm_going_wrong_without_scrolling(new_tab):
    tab = new_tab()
    expect(tab.verdict).to_contain_text("Disorder: h₂ and h₃ have crossed, so “good” is never predicted")
    box = tab.page.locator(".ol-stage").bounding_box()
    assert box["y"] + box["height"] <= 768
    assert len(tab.drawn("objects")) == len(tab.drawn("objects", "x2")) == 34
    assert len(tab.drawn("disorder"))
    across, up = np.subtract(tab.pixel_at(2, 2), tab.pixel_at(1, 1))
    assert across == pytest.approx(-up, rel=1e-3)
    tab.press("FFM")
    expect(tab.verdict).to_contain_text("FFM:")
    assert len(tab.drawn("disorder")) == 0


def test_an_upload_is_drawn_as_the_model_under_each_strategy(new_tab):
    tab = new_tab()
    X, y = upload_bands(tab)
    tab.unfold("The numbers").unfold("Model")

    def standardised(points):
        return (points - X.mean(axis=0)) / X.std(axis=0)

    for label in ("FFM", "TFM", "Auto"):
        tab.choose("strategy", label)
        model = OrdinalSVM(label.lower()).fit(standardised(X), y)
        expect(tab.main).to_contain_text(f"{model.objective_:.4f}")
        margins = np.add.outer(model.thresholds_, [-1, 1]).ravel()
        for role, levels in (("hyperplanes", model.thresholds_), ("margins", margins)):
            assert_allclose(model.project(standardised(tab.drawn(role))), levels.repeat(2), atol=1e-9)
        assert_allclose(tab.drawn("hyperplanes", "x2")[:, 0], model.thresholds_.repeat(2))
        rings = np.vstack([tab.drawn("shifted"), tab.drawn("on-margin")])
        assert_allclose(np.unique(rings, axis=0), np.unique(X[model.support_], axis=0))
    expect(tab.verdict).to_contain_text("Auto fell back to FFM")


def test_a_refused_file_names_its_cause_and_keeps_the_scene(new_tab):
    tab = new_tab().pick("source", "Upload")
    sidebar = tab.page.locator("[data-testid=stSidebar]")
    for content, message in [(b"\x89PNG\r\n\x1a\n" + bytes(99), "a picture"), ("a,b,y\n1,2,x\n3,5,x", "single rank")]:
        tab.upload("upload-file", "data.csv", content)
        expect(sidebar).to_contain_text(message)
        assert len(tab.drawn("objects")) == 34


def test_an_upload_enters_the_link_only_when_asked_and_survives_a_change_of_page(new_tab):
    tab = new_tab()
    upload_bands(tab)
    assert "scene=" not in tab.page.url
    expect(tab.main).to_contain_text("Share: not in the link")
    expect(new_tab(tab.page.url).main).to_contain_text("does not hold the points")
    tab.drag(0, 100, 3)
    before = tab.drawn("objects")
    tab.press("TFM vs FFM", "link").press("Playground", "link")
    assert_allclose(tab.drawn("objects"), before)
    tab.press("Share: not in the link").pick("share", "Put my data in the link")
    assert_allclose(new_tab(tab.page.url).drawn("hyperplanes", "x2"), tab.drawn("hyperplanes", "x2"))


def test_layers_can_be_switched(new_tab):
    tab = new_tab("/?n=40&seed=3")
    tab.unfold("Layers")
    tab.pick("layer-margins", "Margins").pick("layer-test", "Test points")
    assert len(tab.drawn("margins")) == 0
    assert len(tab.drawn("test")) == 500
    assert len(tab.drawn("test-errors"))
    expect(tab.page.get_by_role("group", name="Errors")).to_contain_text(re.compile(r"on new data \d+%"))


@pytest.mark.parametrize("route", ["compare", "worked", "data", "multiclass", "sequences", "ranking"])
def test_a_deep_link_works_as_a_fresh_servers_first_request(new_tab, route):
    with harness.serving() as fresh:
        tab = new_tab(f"/{route}?preset=disorder", url=fresh.url)
        expect(tab.page.get_by_role("link", name="Playground").first).to_be_visible()
        assert f"/{route}" in tab.page.url
        tab.press("Playground", "link")
        expect(tab.verdict).to_contain_text("h₁ and h₂ have crossed, so rank 1 is never predicted")
