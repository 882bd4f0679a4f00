"""A real nginx on loopback, with its own defaults."""

import shutil
from contextlib import contextmanager

import pytest

from tests import harness

# It knows no more types than the oldest servers, and so none for ".mjs" or ".wasm".
CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
  types {{ text/html html; text/css css; application/javascript js; }}
  default_type application/octet-stream;
  access_log access.log;
  {temporary}
  server {{
    listen 127.0.0.1:{port};
    location = /ready {{ return 200; }}
    {locations}
  }}
}}
"""


@contextmanager
def nginx(folder, locations):
    """Yields its port. Its requests are listed in the folder's access.log."""
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or pytest.skip("nginx is not on PATH")
    port = harness.free_port()
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, temporary=temporary, locations=locations))
    with harness.running([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        harness.wait_for_answer(f"http://127.0.0.1:{port}/ready", process)
        yield port
