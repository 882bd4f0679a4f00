"""Each thing that the host relies on in Streamlit and that Streamlit does not document."""

import asyncio
import re
import socket
from pathlib import Path

import pytest
import streamlit
import uvicorn
from streamlit import config, net_util
from streamlit.testing.v1 import AppTest
from streamlit.web.server.starlette.starlette_server import _bind_socket

from ordinal_lab.hosts.streamlit import internals

HOST = Path(internals.__file__).parent
PACKAGE = HOST.parents[1]


def test_no_other_python_file_reaches_into_streamlit():
    documented = r"streamlit(\.typing|\.delta_generator)?"
    for path in PACKAGE.rglob("*.py"):
        if path.name != "internals.py":
            text = path.read_text(encoding="utf-8")
            modules = re.findall(r"^\s*(?:from|import) (streamlit\S*)", text, re.MULTILINE)
            assert all(re.fullmatch(documented, module) for module in modules), path
            assert "st.runtime" not in text, path
            assert "from streamlit import" not in text, path


def test_only_two_files_name_streamlits_elements():
    files = [path for pattern in ("*.py", "*.js", "*.css") for path in PACKAGE.rglob(pattern)]
    naming = {path.name for path in files if re.search(r"data-test|stApp", path.read_text(encoding="utf-8"))}
    assert naming == {"internals.js", "frame.css"}


def test_every_element_that_they_name_is_in_streamlits_front_end():
    ours = (HOST / "frame.css").read_text(encoding="utf-8") + (HOST / "static/internals.js").read_text(encoding="utf-8")
    names = {*re.findall(r'data-testid="([^"]+)"', ours), *re.findall(r"\[(data-[\w-]+)=", ours)}
    scripts = (Path(streamlit.__file__).parent / "static").rglob("*.js")
    theirs = "".join(path.read_text(encoding="utf-8") for path in scripts)
    assert len(names) > 15
    assert [name for name in names if not re.search(f"[\"'`]{name}[\"'`]", theirs)] == []


def test_a_script_has_a_session_and_a_runtime_and_its_rerun_is_recognised():
    def script():
        import streamlit as st

        from ordinal_lab.hosts.streamlit import internals

        if "seen" not in st.session_state:
            try:
                st.rerun()
            except BaseException as error:
                st.session_state["seen"] = internals.is_rerun_request(error)
                raise
        st.session_state["ids"] = internals.session_id(), internals.runtime_id()

    app = AppTest.from_function(script).run()
    assert app.session_state["seen"] is True
    assert all(app.session_state["ids"])
    assert (internals.session_id(), internals.is_rerun_request(ValueError())) == ("", False)


def test_an_upload_is_released_from_the_sessions_files():
    def script():
        import streamlit as st
        from streamlit.proto.Common_pb2 import FileURLs
        from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
        from streamlit.runtime.scriptrunner import get_script_run_ctx
        from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadedFileRec

        from ordinal_lab.hosts.streamlit import internals

        run = get_script_run_ctx()
        files = run.uploaded_file_mgr
        assert isinstance(files, MemoryUploadedFileManager)
        record = UploadedFileRec("id", "a.csv", "text/csv", b"a,b")
        files.add_file(run.session_id, record)
        before = len(files.get_files(run.session_id, ["id"]))
        internals.release_upload(UploadedFile(record, FileURLs()))
        st.session_state["counts"] = before, len(files.get_files(run.session_id, ["id"]))

    assert AppTest.from_function(script).run().session_state["counts"] == (1, 0)


@pytest.fixture
def lookups(monkeypatch):
    """Stand-ins for Streamlit's look-ups of this machine's addresses. It lists the requests that would have left."""
    asked = []
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, timeout=5: asked.append(url))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "192.0.2.7")
    monkeypatch.setattr(net_util, "get_external_ip", net_util.get_external_ip)  # so that it is put back afterwards
    return asked


def test_the_rule_for_origins_asks_the_internet_nothing(lookups):
    internals.forbid_address_lookup()
    assert "localhost" in config.get_option("server.allowedHosts")
    assert internals.is_origin_allowed("http://localhost:8501", "localhost:8501")
    assert not internals.is_origin_allowed("http://other.invalid", "localhost:8501")
    assert not internals.is_origin_allowed(None, "other.invalid")
    assert lookups == []
    assert internals.local_network_address() == "192.0.2.7"


def test_connections_to_the_socket_that_streamlit_binds_send_without_delay(monkeypatch):
    monkeypatch.setattr(uvicorn.Server, "startup", uvicorn.Server.startup)  # so that it is put back afterwards
    options = []

    async def answer(scope, receive, send):
        (connection,) = server.server_state.connections
        options.append(connection.transport.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))
        server.should_exit = True
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    def import_app():
        internals.send_without_delay()
        return answer

    async def serve_one_request(listener):
        serving = asyncio.create_task(server.serve([listener]))
        while not (server.started or serving.done()):
            await asyncio.sleep(0.01)
        with socket.create_connection(listener.getsockname()) as client:
            client.sendall(b"GET / HTTP/1.0\r\n\r\n")
            await serving

    # As under `streamlit run`, the socket is bound before the app is imported.
    server = uvicorn.Server(uvicorn.Config(import_app, factory=True, lifespan="off", log_config=None))
    with _bind_socket("127.0.0.1", 0, 1) as listener:
        asyncio.run(serve_one_request(listener))
    assert [bool(option) for option in options] == [True]


def test_the_command_runs_in_this_process(capsys):
    with pytest.raises(SystemExit, match="0"):
        internals.run_command(["--version"], "ordinal-lab")
    assert streamlit.__version__ in capsys.readouterr().out
