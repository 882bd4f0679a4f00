import subprocess
import sys
import threading

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from numpy.testing import assert_allclose
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import ordinal_lab
from ordinal_core import MulticlassSVM, OrdinalSVM, PRank, SumOfMarginsSVM
from tests.problems import CASES, ROOT, bands, wait_until
from tests.socket_user import unpacked


def drawn(figure, role, axis):
    traces = [trace for trace in figure.data if trace.meta["role"] == role and (trace.xaxis or "x") == axis]
    points = np.array([point for trace in traces for point in zip(trace.x, trace.y, strict=True)], float)
    return points[~np.isnan(points[:, 0])]


@pytest.mark.parametrize("d", [1, 2, 6])
@pytest.mark.parametrize("model", [OrdinalSVM("tfm"), OrdinalSVM(kernel="rbf"), SumOfMarginsSVM(), PRank()], ids=str)
def test_the_plot_puts_each_object_at_its_score(model, d):
    X, y = bands(40, d=d, n_ranks=3)
    for rows in (slice(None), slice(7)):
        figure = ordinal_lab.plot(model.fit(X, y), X[rows], y[rows])
        assert_allclose(np.sort(drawn(figure, "objects", "x2")[:, 0]), np.sort(model.project(X[rows])), atol=1e-4)


def test_the_hyperplanes_lie_at_the_thresholds():
    X, y = bands(40, n_ranks=3)
    pipeline = make_pipeline(StandardScaler(), OrdinalSVM()).fit(X * 50, y)
    scores = pipeline[-1].project(drawn(ordinal_lab.plot(pipeline, X * 50, y), "hyperplanes", "x"))
    assert_allclose(np.unique(scores.round(3)), pipeline[-1].thresholds_, atol=2e-3)


def test_mistakes_are_named():
    X, y = bands(20, d=3, n_ranks=2)
    for call, words in [
        (lambda: ordinal_lab.plot(MulticlassSVM().fit(X, y), X, y), "MulticlassSVM on one or two features"),
        (lambda: ordinal_lab.plot(OrdinalSVM().fit(X, y), X, y + 5), "not trained on"),
        (lambda: ordinal_lab.explore(X, y), "X has 3"),
        (lambda: ordinal_lab.explore(c=1), "no setting 'c'"),
        (lambda: ordinal_lab.load_preset("nothing"), "crossing"),
        (lambda: ordinal_lab.generate(ranks=1), "ranks"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()


def test_python_reads_what_the_widget_shows():
    case = CASES["disorder"]
    live = ordinal_lab.explore(case["X"], case["y"], strategy="tfm", C=case["C"])
    assert_allclose(live.model.thresholds_, case["tfm"]["thresholds"])
    events = [{"type": "strategy", "value": "ffm"}, {"type": "move", "index": 0, "x": -1, "y": 2}]
    for event in events:
        live._workspace.handle(event)
    assert (live.model.strategy, live.X.iloc[0].tolist(), live.y.tolist()) == ("ffm", [-1, 2], case["y"])


def test_a_jobs_result_comes_in_answer_to_the_widget_and_never_from_another_thread(monkeypatch):
    """Colab drops whatever a background thread sends."""
    live = ordinal_lab.explore(*bands(1500, n_ranks=3), kernel="rbf")
    sent = []
    monkeypatch.setattr(live, "send", lambda _, buffers: sent.append((threading.current_thread(), unpacked(*buffers))))
    live._receive({"view": "a", "message": {"hello": True}})
    assert sent[-1][1]["job"]

    def has_no_job():
        live._receive({"view": "a", "message": {}})
        return not sent[-1][1]["hasJob"]

    wait_until(has_no_job)
    figure = [update["view"] for _, update in sent if update.get("view")][-1]["figure"]
    assert "hyperplanes" in {trace["meta"]["role"] for trace in figure["data"]}
    assert {thread for thread, _ in sent} == {threading.current_thread()}


def test_a_diagnosis_prints_as_a_short_table():
    X, y = bands(2000, noise=2)
    diagnosis = OrdinalSVM("tfm").fit(X, y).diagnosis_
    lines = str(diagnosis).splitlines()
    assert (len(lines), lines[0]) == (10, f"Theorem 3: {diagnosis.verdict}")
    assert int(lines[4].split()[0]) == diagnosis.excess.argmax()


def test_a_script_never_imports_streamlit():
    script = "import sys, ordinal_lab as lab, ordinal_core; X, y = lab.generate(); lab.explore(X, y); "
    script += "lab.plot(ordinal_core.OrdinalSVM().fit(X, y), X, y); sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


def test_the_example_notebook_runs():
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": str(ROOT)}}).execute()
    shown = [cell.outputs[-1]["data"] for cell in notebook.cells if cell.cell_type == "code"]
    assert shown[0]["text/plain"].startswith("Theorem 3: disordered")
    assert "application/vnd.plotly.v1+json" in shown[1]
    assert "application/vnd.jupyter.widget-view+json" in shown[3]
