"""Work survives a reload, a restart of the server and a long disconnection, and an abandoned job ends."""

import json
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from tests import harness
from tests.problems import FILES, ROOT, wait_until

CLEAN = (FILES / "clean.csv").read_text()
MODEL = (ROOT / "tests/formats/model-1.json").read_bytes()
KEPT_FILES = """() => new Promise((done) => { indexedDB.open("ordinal-lab").onsuccess = ({ target }) => {
  target.result.transaction("files").objectStore("files").count().onsuccess = (event) => done(event.target.result);
}; })"""


def with_edited_upload(tab):
    tab.pick("source", "Upload").upload("upload-file", "grades.csv", CLEAN).press("Reverse").drag(0, 5, 5)
    return tab.drawn("objects").tolist()


def type_hours(tab, value):
    hours = tab.page.get_by_role("spinbutton", name="hours")
    hours.fill(value)
    hours.press("Enter")
    return tab.settle().widget("prediction")


def test_a_restart_keeps_an_upload_its_edits_and_a_click_made_while_the_server_was_down(new_tab):
    with harness.serving() as first:
        tab = new_tab(url=first.url)
        edited = with_edited_upload(tab)
    expect(tab.status).to_contain_text("No connection")
    tab.page.get_by_role("button", name="FFM", exact=True).click()
    with harness.serving(port=first.port):
        expect(tab.verdict).to_contain_text("FFM:")
        assert tab.settle().drawn("objects").tolist() == edited
        expect(tab.status).to_be_hidden()
        expect(tab.sidebar).to_contain_text("grades")
        tab.drag(1, 6, 6)
        expect(tab.press("Reverse").page.locator(".legend2 .legend2text")).to_have_text(["low", "medium", "high"])
        assert tab.drawn("selected")[0] == pytest.approx([6, 6], abs=0.1)


def test_a_restart_keeps_the_table_the_opened_model_and_the_other_pages(new_tab):
    with harness.serving() as first:
        tab = new_tab("/ranking", url=first.url)
        tab.drag(0, 3, 1)
        documents = tab.drawn("objects").tolist()
        tab.press("Your data", "link").upload("table-file", "grades.csv", CLEAN).pick(
            "table-balanced", "Balance the ranks"
        )
        expect(type_hours(tab, "12")).to_contain_text("high")
        tab.unfold("Open a saved model").upload("model-file", "mine.json", MODEL)
    with harness.serving(port=first.port):
        expect(tab.status).to_be_hidden()
        expect(tab.settle().page.get_by_role("spinbutton", name="hours")).to_have_value("12")
        expect(type_hours(tab, "1")).to_contain_text("low")
    with harness.serving(port=first.port):
        expect(tab.reload().main).to_contain_text("13.8837")
        expect(tab.main).to_contain_text("mine")
        expect(tab.widget("table-balanced").locator("input")).to_be_checked()
        assert tab.open("/ranking").drawn("objects").tolist() == documents


@contextmanager
def asleep(tab):
    """The page's sockets close and cannot open again, as when a laptop's lid is shut."""
    tab.page.evaluate("() => { window.isAsleep = true; for (const socket of window.sockets) socket.close(); }")
    yield
    tab.page.evaluate("window.isAsleep = false")


SLEEPY_SOCKETS = """window.sockets = []; window.WebSocket = class extends WebSocket {
  constructor(url, ...rest) {
    super(window.isAsleep ? url.replace(/api.drag|_stcore/, "nowhere") : url, ...rest);
    sockets.push(this);
  }
};"""


def test_a_disconnection_longer_than_the_servers_memory_keeps_an_upload(new_tab, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "1")
    with harness.serving() as server:
        tab = new_tab(url=server.url)
        tab.page.add_init_script(SLEEPY_SOCKETS)
        edited = with_edited_upload(tab.reload())
        kept = json.loads(tab.page.evaluate("sessionStorage['ordinal-lab /']"))
        file = f"{server.url}/api/kept/{kept['token']}/{kept['files'][0]}"
        assert tab.page.request.get(file).ok
        with asleep(tab):
            wait_until(lambda: tab.page.request.get(file).status == 404)
            expect(tab.status).to_contain_text("No connection")
        expect(tab.status).to_be_hidden()
        assert tab.settle().drawn("objects").tolist() == edited
        expect(tab.unfold("Model").pick("kernel", "RBF").sidebar).to_contain_text("Model: rbf")
        assert tab.edit().press("Reset").drawn("objects").tolist() != edited


def test_a_reload_keeps_undo_a_duplicate_has_its_own_copy_and_clearing_leaves_nothing(new_tab):
    tab = new_tab()
    edited = with_edited_upload(tab)
    assert tab.reload().drawn("objects").tolist() == edited
    with tab.page.context.expect_page() as opened:
        tab.page.evaluate("window.open(location.href)")
    opened.value.get_by_role("button", name="Edit", exact=True).click()
    opened.value.get_by_role("button", name="Reset").click()
    expect(opened.value.get_by_role("button", name="Reset")).to_be_disabled()
    opened.value.close()
    assert tab.reload().drawn("objects").tolist() == edited
    assert tab.press("Undo").drawn("objects").tolist() != edited

    expect(tab.press("Share: not in the link").unfold("My work").page.get_by_test_id("stPopoverBody")).to_contain_text(
        "grades"
    )
    assert len(tab.press("Clear my work on every page").drawn("objects")) == 34
    assert (tab.page.evaluate(KEPT_FILES), "grades" in tab.page.evaluate("sessionStorage['ordinal-lab /']")) == (
        0,
        False,
    )
    assert len(tab.reload().drawn("objects")) == 34

    new_tab("/data").upload("table-file", "grades.csv", CLEAN)
    tab.press("Share").unfold("My work").press("Clear my work on every page")
    wait_until(lambda: tab.page.evaluate(KEPT_FILES) == 1)  # the other tab's


def test_a_job_can_be_stopped_and_ends_with_its_tab_while_another_user_drags(new_tab):
    with harness.serving() as server:
        workers = psutil.Process(server.pid).children
        heavy = new_tab("/?n=1333&strategy=ffm&solver=cvxopt", url=server.url, jobs=False)
        expect(heavy.status).to_contain_text("Training FFM")
        expect(heavy.press("Stop").verdict).to_contain_text("Stopped")
        wait_until(lambda: not workers())
        other = new_tab("/?C=50", url=server.url)
        heavy.press("Go on", jobs=False)
        wait_until(lambda: any(worker.memory_info().rss > 300e6 for worker in workers()))
        job = max(workers(), key=lambda worker: worker.memory_info().rss)  # the other is for the second user's C track
        other.drag(4, 3.9, 1.6, drop=False)
        expect(other.verdict).to_contain_text("Disorder")
        assert job in workers()
        heavy.page.goto("about:blank")
        wait_until(lambda: job not in workers())
