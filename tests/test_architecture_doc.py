"""The recipes in docs/architecture.md work as they are printed."""

import re

from ordinal_lab.engine.page import Site
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.figures import layers
from tests.helpers import opened, send
from tests.problems import ROOT


def defined_by_recipe(name):
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    [recipe] = [code for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL) if f"\n{name}" in code]
    namespace = {}
    exec(recipe, namespace)
    return namespace[name]


def test_the_layer_marks_the_objects_with_heavy_slacks_in_both_panels(monkeypatch):
    monkeypatch.setitem(layers.LAYERS, "heavy", defined_by_recipe("LAYER"))
    work = opened()
    work.state = work.state.set(type(work.context().settings), layers=frozenset({"heavy"}))
    marks = [trace for trace in work.refresh().figure["data"] if trace["meta"]["role"] == "heavy"]
    trained = trained_of(work.context())
    heavy = (trained.fit.slacks > 1).any(axis=1).sum()
    assert [(trace["name"], len(trace["x"])) for trace in marks] == [("slack above 1", heavy)] * 2


def test_the_page_has_a_picture_a_slider_and_menus():
    page = defined_by_recipe("SKETCH")
    work = Workspace(Site(page))
    context = send(work, "C", 50)
    view = work.refresh()
    assert (view.verdict.headline, view.controls[0]["name"]) == ("Equivalent", "C")
    assert [menu["name"] for menu in page.menus(context).sidebar] == ["data", "model", "layers"]
