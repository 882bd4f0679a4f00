"""axe-core, on the markup that is ours. `make check` installs it."""

import pytest

from tests.problems import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
RUN = """async () => {
  const { violations, passes } = await axe.run({ include: ['[class^="ol-"]'] }, { resultTypes: ["violations"] });
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return [passes.length, serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`))];
}"""


def faults(tab):
    if not AXE.exists():
        pytest.skip("axe-core is not installed; run npm install")
    if not tab.page.evaluate("Boolean(window.axe)"):
        tab.page.evaluate(AXE.read_text(encoding="utf-8"))
    passed, found = tab.page.evaluate(RUN)
    assert passed > 0
    return found


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_playground_in_each_of_its_states(new_tab, theme):
    tab = new_tab("/?preset=one_outlier", color_scheme=theme)
    assert faults(tab.click(tab.pixel(2)).unfold("The numbers")) == []
    assert faults(tab.edit().press("Verdict map").unfold("Layers")) == []
    assert faults(tab.press("Show why").resize(390, 664)) == []
    assert faults(tab.press("Share").press("Save picture…")) == []


@pytest.mark.parametrize(
    "path",
    [
        *(
            "/compare?threshold=2&n=40&ranks=9",
            "/?lift=1&kernel=rbf",
            "/lessons?lesson=dual&part=6",
            "/worked?preset=disorder",
            "/lessons?lesson=exercises",
            "/lessons?lesson=lecture&part=15&present=1",
            "/teach?task=homework",
            "/data",
            "/ranking",
        ),
        *("/multiclass?classifier=ecoc", "/sequences", "/experiments?verdicts_draws=20"),
    ],
)
def test_the_other_pages(new_tab, path):
    tab = new_tab(path)
    assert faults(tab) == faults(tab.resize(390, 664)) == []
