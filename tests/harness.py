"""A loopback server and a Chromium to drive it, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, BrowserType, Page, sync_playwright

ROOT = Path(__file__).parents[1]
APP = (sys.executable, "-m", "ordinal_lab", "--no-browser", "--port")
FILES = (sys.executable, "-m", "http.server", "--bind", "127.0.0.1")
VIEWPORT = (1366, 768)
PUBLIC_NAME = "lab.test"
# Only that name is known, and leads to this machine, so no request can leave it.
_QUIET = (
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    f"--host-resolver-rules=MAP {PUBLIC_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.*",
)

OBJECT_PIXEL = """([index, axis]) => {
  const plot = document.querySelector(":is(.st-key-picture, .site-chart) .ol-plot");
  const box = plot.getBoundingClientRect();
  const x = plot._fullLayout[`xaxis${axis}`], y = plot._fullLayout[`yaxis${axis}`];
  for (const trace of plot.data) {
    if (trace.meta.role !== "objects" || (trace.xaxis ?? "x") !== `x${axis}`) continue;
    const at = trace.customdata.indexOf(index);
    if (at >= 0) return [box.left + x._offset + x.l2p(trace.x[at]), box.top + y._offset + y.l2p(trace.y[at])];
  }
}"""


@dataclass(frozen=True)
class Server:
    url: str
    pid: int

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])


_used_ports: list[int] = []


def free_port(host: str = "127.0.0.1") -> int:
    """Return a free port, if possible one that was used before, whose scripts a browser has cached and compiled."""
    for wanted in [*_used_ports, 0]:
        with suppress(OSError), socket.create_server((host, wanted)) as probe:
            port: int = probe.getsockname()[1]
            if wanted == 0:
                _used_ports.append(port)
            return port
    raise OSError(f"No port is free on {host}.")


@contextmanager
def running(command: Sequence[str | Path], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Run a command until the block ends, and then end it with all its children."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        with suppress(psutil.Error):
            for each in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
                with suppress(psutil.Error):
                    each.kill()
        process.wait()


def wait_for_answer(url: str, process: subprocess.Popen[bytes]) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(2400):
        if process.poll() is not None:
            raise RuntimeError(f"The server ended with status {process.returncode}.")
        try:
            direct.open(url, timeout=5).close()
            return
        except OSError:
            time.sleep(0.025)


@contextmanager
def serving(
    command: Sequence[str] = APP, folder: Path = ROOT, port: int = 0, host: str = "127.0.0.1"
) -> Iterator[Server]:
    """Run `command` with the port, by default a free one, as its last argument, until the block ends."""
    port = port or free_port(host)
    health, log = ("", subprocess.DEVNULL) if command == FILES else ("_stcore/health", None)
    url = f"http://{host}:{port}"
    with running([*command, str(port)], cwd=folder, stderr=log) as process:
        wait_for_answer(f"{url}/{health}", process)
        yield Server(url, process.pid)


def chromium_path() -> str | None:
    """Return the Chromium that CHROMIUM names, or one on PATH. The build without a window starts tabs fastest."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch(browser_type: BrowserType, *flags: str) -> Browser:
    return browser_type.launch(executable_path=chromium_path(), args=[*_QUIET, *flags])


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright, launch(playwright.chromium, *flags) as browser:
        yield browser


def object_pixel(page: Page, index: int, axis: str = "") -> tuple[float, float]:
    """Return where an object is drawn: in the plane, or with `axis="2"` in the second panel."""
    left, top = page.evaluate(OBJECT_PIXEL, [index, axis])
    return left, top
