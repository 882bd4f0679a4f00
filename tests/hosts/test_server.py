"""The guards of a real server on loopback, and what it frees when a tab closes."""

import asyncio
import gc
import hashlib
import json
import secrets
import socket
import subprocess
import sys
import urllib.error
import urllib.request
import weakref

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from ordinal_lab.hosts.streamlit import guards
from ordinal_lab.hosts.streamlit.conversation import SocketConversation
from ordinal_lab.hosts.streamlit.server import _keep_forgetting
from ordinal_lab.hosts.streamlit.tabs import Tab, Tabs
from ordinal_lab.state.files import LARGEST_STORED
from tests import harness
from tests.helpers import ManualRunner, opened
from tests.problems import wait_until
from tests.socket_user import unpacked, visiting

# Streamlit's look-ups of this machine's addresses are replaced, so that no test can reach outside.
_STAND_INS = """
import gc, os, pathlib, sys, threading, time
from streamlit import net_util
asked = pathlib.Path(sys.argv.pop(1))
net_util._make_blocking_http_get = lambda url, timeout=5: asked.write_text(url) and None
net_util.get_internal_ip = lambda: "127.0.0.1"
"""
# A thread leaves a file named by the number of sessions and workspaces that are in memory.
_COUNTING = """
counting, collect = threading.Lock(), gc.collect
def collect_between_counts(*arguments):  # a count holds every object, so a collection during it would free nothing
    with counting:
        collect(*arguments)
gc.collect = collect_between_counts
def count_sessions():
    while not gc.get_freeze_count():  # the server freezes what exists at its start, which hides it from this count
        time.sleep(0.05)
    while True:
        with counting:
            names = [type(each).__name__ for each in gc.get_objects()]
        found = names.count("Workspace") + max(0, names.count("AppSession") - 1)  # Streamlit's loop holds its last one
        asked.with_name(f"sessions-{found}").touch()
        time.sleep(0.3)
threading.Thread(target=count_sessions, daemon=True).start()
os.environ["STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL"] = "1"
"""
_START = "from ordinal_lab.cli import main; main()"
WITH_STAND_INS = _STAND_INS + _START


@pytest.fixture(scope="module")
def asked(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "asked"


@pytest.fixture(scope="module")
def server(asked):
    script = _STAND_INS + _COUNTING + _START
    with harness.serving([sys.executable, "-c", script, str(asked), "--no-browser", "--port"]) as running:
        yield running


def socket_to(server, path=None, host="127.0.0.1", **options):
    """It always goes to loopback: `host` only fills in the header."""
    line = socket.create_connection(("127.0.0.1", server.port))
    path = path or f"api/drag?token={secrets.token_hex(20)}"
    return connect(f"ws://{host}:{server.port}/{path}", sock=line, proxy=None, max_size=None, **options)


def status_of(server, path, method="GET", content=None, **headers):
    request = urllib.request.Request(f"{server.url}/{path}", content, headers, method=method)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return response.status
    except urllib.error.HTTPError as error:
        return error.code


def greeted(line, **more):
    line.send(json.dumps({"hello": {"route": "playground", **more}}))
    return unpacked(line.recv(30))["view"]["verdict"]["headline"]


@pytest.mark.parametrize("path", [None, "_stcore/stream"])
@pytest.mark.parametrize("options", [{"host": "other.invalid"}, {"origin": "http://other.invalid"}, {"origin": "null"}])
def test_a_foreign_host_or_origin_is_refused_without_asking_the_internet(server, asked, path, options):
    with pytest.raises(InvalidStatus, match="403"):
        socket_to(server, path, **options)
    assert not asked.exists()


def test_the_apps_own_origin_is_served_but_only_with_a_token(server):
    with socket_to(server, origin=server.url) as line:
        assert greeted(line) == "Disorder"
    with pytest.raises(InvalidStatus, match="403"):
        socket_to(server, "api/drag?token=1")


@pytest.mark.parametrize(
    "message",
    ["[" + "1," * 10_500_000 + "1]", '{"event":' + "[" * 50_000, '{"event": {"type"', "[1]", b"{}"],
    ids=["21 MB", "deep", "cut short", "no object", "binary"],
)
def test_a_message_that_the_stage_cannot_have_sent_closes_only_its_own_socket(server, message):
    with socket_to(server) as line, socket_to(server) as other:
        line.send(message)
        with pytest.raises(ConnectionClosed, match="1008"):
            line.recv(30)
        assert greeted(other) == "Disorder"


@pytest.mark.parametrize("text", ["1," * 200_000, "[" * 17 + "]" * 17])
def test_size_and_nesting_are_checked_before_parsing(monkeypatch, text):
    monkeypatch.setattr(guards, "json", None)
    assert guards.parse_message(text) is None


@pytest.mark.parametrize("typed", ["[" * 60, '{"' * 30, '\\"[' * 20, "\\" * 3 + "[" * 20, "[" * 20 + "\\"])
def test_brackets_inside_a_string_are_only_text(typed):
    message = {"event": {"type": "answer", "value": typed, "more": typed}}
    assert guards.parse_message(json.dumps(message)) == message
    assert guards.parse_message(json.dumps(message).replace('"answer"', "[" * 15 + "]" * 15)) is None


def test_an_event_that_is_sent_again_after_a_lost_connection_counts_once(server):
    path, counts = f"api/drag?token={secrets.token_hex(20)}", []
    for _ in range(2):
        with socket_to(server, path) as line:
            line.send(json.dumps({"hello": {"route": "playground"}}))
            view = unpacked(line.recv(30))["view"]
            line.send(json.dumps({"event": {"type": "remove", "index": 0, "number": 1}}))
            traces = unpacked(line.recv(30)).get("view", view)["figure"]["data"]
            counts.append(sum(len(trace["hovertext"]) for trace in traces if "hovertext" in trace) // 2)
    assert counts == [33, 33]


def test_handing_back_is_guarded_too(server):
    token = secrets.token_hex(20)
    path = f"api/kept/{token}/{hashlib.sha256(b'{}').hexdigest()}"
    with socket_to(server, f"api/drag?token={token}") as line:
        assert status_of(server, path, "PUT", b"{}", Origin="http://other.invalid") == 403
        assert status_of(server, path, "PUT", b"not of that digest") == 400
        assert status_of(server, path, "PUT", bytes(LARGEST_STORED + 1)) == 413
        assert status_of(server, path, "PUT", b"{}") == 204
        assert greeted(line, stored={"tab": "[" * 100_000}) == "Disorder"
        assert status_of(server, path, "PUT", b"{}") == 409
    assert status_of(server, path.replace(token, secrets.token_hex(20)), "PUT", b"{}") == 404


def test_a_refused_event_is_acknowledged_so_that_it_is_not_sent_again(server):
    with socket_to(server) as line:
        greeted(line)
        line.send('{"event":{"number":7,"type":"C","value":' + "[" * 50 + "]" * 50 + "}}")
        assert unpacked(line.recv(30))["acknowledged"] == 7


def test_kept_work_as_large_as_a_browser_can_hold_is_restored(server):
    parts = [["", "Settings", {"C": 50}], ["", "Predicting", {"typed": ['é"[' * 300_000] * 4}]]
    kept = json.dumps({"format": "ordinal-lab work", "version": 1, "parts": parts}, ensure_ascii=False)
    assert len(kept.encode()) > 5 * 2**20
    with socket_to(server) as line:
        assert greeted(line, stored={"tab": kept}) == "Equivalent"


def test_a_closed_tab_leaves_nothing_in_the_memory_of_a_quiet_server(server, asked):
    async def visit():
        async with visiting(server.url) as user:
            await user.send("section", name="numbers", value=True)
            await user.rerun()
            await asyncio.to_thread(wait_until, lambda: any(asked.parent.glob("sessions-[1-9]*")))

    wait_until(lambda: any(asked.parent.glob("sessions-*")))
    asyncio.run(visit())
    asked.with_name("sessions-0").unlink(missing_ok=True)
    wait_until(asked.with_name("sessions-0").exists)


def test_a_job_that_is_left_to_finish_does_not_keep_a_closed_tabs_work_in_memory():
    tabs = Tabs()
    tabs.workers = runner = ManualRunner()
    SocketConversation(tabs.find_or_open("token")).answer([{"hello": {"route": "playground"}}])
    [job] = runner.silent
    workspace = weakref.ref(tabs.by_token["token"].workspace)
    assert tabs.expire(-1)
    gc.collect()
    assert workspace() is None
    job.notify()  # as its thread does at the end


def test_memory_is_handed_back_while_a_page_is_still_importing_arrow():
    script = """
import sys, threading
from ordinal_lab.hosts.streamlit import server
assert "pyarrow" not in sys.modules
threading.Thread(target=__import__, args=["pyarrow"]).start()
while "pyarrow" not in sys.modules:
    pass
server._return_freed_memory()
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=harness.ROOT, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr


def test_closed_tabs_are_still_forgotten_after_a_failure(monkeypatch, caplog):
    outcomes = [RuntimeError("once"), asyncio.CancelledError()]

    async def forget(_):
        raise outcomes.pop(0)

    monkeypatch.setattr("ordinal_lab.hosts.streamlit.server._forget_closed_tabs", forget)
    monkeypatch.setattr("streamlit.get_option", lambda _: 1)
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(_keep_forgetting())
    assert "could not be freed" in caplog.text


@pytest.mark.parametrize("query", ["n=10000&kernel=rbf&gamma=100", "n=1333&strategy=ffm&solver=cvxopt"])
def test_three_changes_leave_one_process_and_closing_the_tab_leaves_none(server, query):
    workers = psutil.Process(server.pid).children

    async def change_C():
        async with visiting(server.url, query=query) as user:
            for C in (2, 3, 5):
                before = workers()
                await user.send("C", value=C)
                await asyncio.to_thread(wait_until, lambda before=before: len(workers()) == 1 and workers() != before)

    asyncio.run(change_C())
    wait_until(lambda: not workers())


def test_only_small_events_on_the_page_that_was_last_drawn_are_answered_on_the_event_loop():
    conversation = SocketConversation(Tab(opened("data")))
    conversation.answer([{"hello": {"route": "data"}}])
    assert conversation.is_quick([{}, {"preview": {"type": "move"}}])
    assert not conversation.is_quick([{"event": {"type": "undo"}}])
    conversation.tab.workspace.visit("playground")
    assert not conversation.is_quick([{}])


def test_a_fault_in_a_view_leaves_the_points_and_undo(monkeypatch):
    monkeypatch.setattr("ordinal_lab.models.explain.verdict", lambda _: 1 / 0)
    view = unpacked(SocketConversation(Tab(opened())).answer([{"hello": {}}])[0])["view"]
    assert ("Undo your last change" in view["verdict"]["reason"], "undo" in view["editor"]["history"]) == (True, True)


def page_under(server, host):
    request = urllib.request.Request(server.url, headers={"Host": host, "Accept": "text/html"})
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return response.status, ""
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def test_a_page_under_an_unknown_name_says_what_to_set(server, asked):
    status, text = page_under(server, "lab.invalid:8443")
    assert (status, text.splitlines()[-1]) == (403, "ordinal-lab --public-name lab.invalid")
    assert page_under(server, "localhost:8501") == (200, "")
    assert not asked.exists()


def test_a_public_name_is_served_and_others_are_still_refused(tmp_path):
    flags = ["--public-name", "https://Lab.invalid/user/ann/", "--no-browser", "--port"]
    with harness.serving([sys.executable, "-c", WITH_STAND_INS, str(tmp_path / "asked"), *flags]) as server:
        for host in ("lab.invalid", "127.0.0.1"):  # a proxy may keep the Host header, or put in its own
            with socket_to(server, host=host, origin="https://lab.invalid") as line:
                assert greeted(line) == "Disorder"
        for options in ({"host": "other.invalid"}, {"origin": "http://other.invalid"}):
            with pytest.raises(InvalidStatus, match="403"):
                socket_to(server, **options)
        assert page_under(server, "other.invalid")[0] == 403
        assert psutil.Process(server.pid).net_connections()[0].laddr.ip == "127.0.0.1"
    assert not (tmp_path / "asked").exists()


@pytest.mark.parametrize("name", ["*", "", "a b", "[", "a..b"])
def test_a_public_name_that_is_none_is_refused(run, name):
    status, _, message = run("--public-name", name)
    assert (status, "must be a host name" in message) == (2, True)
