"""Firefox and WebKit as Debian builds them, which Playwright cannot drive. Each gets the same few commands."""

import itertools
import json
import os
import re
import shutil
import subprocess
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

from tests import harness
from tests.problems import wait_until

# Firefox may look up no name, so none of its own services can reach outside.
FIREFOX_SETTINGS = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.connectivity-service.enabled": False,
    # A test's page lives for seconds, so optimising its code would cost more than it saves.
    "javascript.options.wasm_optimizingjit": False,
    "javascript.options.ion": False,
}


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not on PATH")


def mouse(steps):
    return [{"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": steps}]


class Firefox:
    """Speaks WebDriver BiDi, which Firefox serves itself."""

    def __init__(self, socket):
        self.socket = socket
        self.numbers = itertools.count(1)
        self.command("session.new", capabilities={})
        self.context = self.command("browsingContext.getTree")["contexts"][0]["context"]
        self.command("browsingContext.setViewport", context=self.context, viewport={"width": 1366, "height": 768})

    def command(self, method, **parameters):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (answer := json.loads(self.socket.recv(120))).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def evaluate(self, expression):
        found = self.command(
            "script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True
        )
        assert found["type"] == "success", found["exceptionDetails"]["text"]
        return found["result"]

    def value_of(self, expression):
        return json.loads(self.evaluate(f"(async () => JSON.stringify((await ({expression})) ?? null))()")["value"])

    def go(self, url):
        self.command("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def reload(self):
        self.command("browsingContext.reload", context=self.context, wait="complete")

    def use_mouse(self, *steps):
        self.command("input.performActions", context=self.context, actions=mouse(steps))

    def choose_file(self, selector, path):
        element = {"sharedId": self.evaluate(f"document.querySelector({json.dumps(selector)})")["sharedId"]}
        self.command("input.setFiles", context=self.context, element=element, files=[str(path)])


class WebKit:
    """Speaks classic WebDriver, to WebKitWebDriver."""

    def __init__(self, url):
        self.url = url
        session = self.command("session", capabilities={"alwaysMatch": {"timeouts": {"script": 120_000}}})
        self.url += f"/session/{session['sessionId']}"
        self.command("window/rect", width=1366, height=850)

    def command(self, path, **parameters):
        request = urllib.request.Request(f"{self.url}/{path}", json.dumps(parameters).encode())
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=150) as response:
                return json.load(response)["value"]
        except urllib.error.HTTPError as error:
            raise AssertionError(error.read()) from None

    def value_of(self, expression):
        return self.command("execute/sync", script=f"return ({expression})", args=[])

    def go(self, url):
        self.command("url", url=url)

    def reload(self):
        self.command("refresh")

    def use_mouse(self, *steps):
        self.command("actions", actions=mouse(steps))

    def choose_file(self, selector, path):
        [element] = self.command("element", using="css selector", value=selector).values()
        self.command(f"element/{element}/value", text=str(path))


@contextmanager
def firefox(folder):
    settings = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in FIREFOX_SETTINGS.items()]
    (folder / "user.js").write_text("\n".join(settings))
    log = folder / "log"
    command = [program("firefox-esr", "firefox"), "--headless", "--profile", folder, "--remote-debugging-port", "0"]
    with log.open("w") as output, harness.running(command, stderr=output, env=os.environ | {"HOME": str(folder)}):
        wait_until(lambda: "listening on ws://" in log.read_text())
        address = re.search(r"ws://\S+", log.read_text())[0]
        with connect(f"{address}/session", proxy=None, max_size=None) as socket:
            yield Firefox(socket)


@contextmanager
def webkit(folder):
    port = harness.free_port()
    command = [program("xvfb-run"), "-a", "-s", "-screen 0 1400x900x24", program("WebKitWebDriver"), f"--port={port}"]
    environment = os.environ | {"HOME": str(folder), "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
    environment |= {"JSC_useOMGJIT": "0", "JSC_useFTLJIT": "0"}  # as for Firefox, no optimising compilers
    with harness.running(command, stderr=subprocess.DEVNULL, env=environment) as process:
        harness.wait_for_answer(f"http://127.0.0.1:{port}/status", process)
        yield WebKit(f"http://127.0.0.1:{port}")
