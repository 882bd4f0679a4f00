"""Start the app's server, from a clone or an installed package, in any folder."""

import os
import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.addresses import LOOPBACK

_PACKAGE = Path(__file__).parents[2]
# In a wheel app.py and the pages lie inside the package; in a clone, beside it.
SITE_FOLDER = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent


def serve(host: str, port: int | None, open_browser: bool, public_names: Sequence[str] = ()) -> None:
    """Run the server until it is stopped. `public_names` are the host names under which a proxy offers it."""
    _check_address(host, port)
    names = [_host_name(each) for each in public_names]
    # The matrices are small and many users share the cores, so BLAS threads would only wait for each other.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    from ordinal_lab.hosts.streamlit import internals

    flags = [f"--server.address={host}", f"--server.headless={not open_browser}"]
    if port:
        flags.append(f"--server.port={port}")
    if names:
        flags += [f"--server.allowedHosts={name}" for name in (*LOOPBACK, *names)]
        # A proxy may put its own name in the Host header, and only the Origin then has the public one.
        flags += [f"--server.corsAllowedOrigins={name}" for name in names]
    elif host not in LOOPBACK:
        flags.append("--server.allowedHosts=*")  # others reach the server by names that it cannot know
    if host not in LOOPBACK:
        # Streamlit prints the address that it is given.
        flags.append(f"--browser.serverAddress={socket.gethostname() if host in ('0.0.0.0', '::') else host}")
    internals.run_command(["run", str(SITE_FOLDER / "app.py"), *flags], "ordinal-lab")


def _host_name(text: str) -> str:
    """Return the host name in a name or a whole address."""
    with suppress(ValueError):
        name = urlsplit(text if "//" in text else f"//{text}").hostname
        if name and re.fullmatch(r"[\w.:-]+", name):
            return name.encode("idna").decode()
    raise InputError(f"--public-name must be a host name such as lab.example.org, not {quoted(text)}.")


def _check_address(host: str, port: int | None) -> None:
    """Raise InputError unless a server can listen there."""
    if port is not None and not 0 < port < 65536:
        raise InputError(f"--port must be from 1 to 65535, not {port}.")
    try:
        socket.create_server((host, port or 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, UnicodeError, TypeError) as error:
        code = getattr(error, "errno", None) or 0
        reason = os.strerror(code) if code > 0 else "no such address"
        raise InputError(
            f"Cannot listen on {quoted(host)}, port {port or 8501}: {reason}. Choose another --port or --host."
        ) from None
