"""Where cvxopt has no wheel, only its own solver is missing."""

import subprocess
import sys

SCRIPT = """
import sys
sys.modules["cvxopt"] = sys.modules["pycrfsuite"] = None
import importlib, pkgutil, ordinal_lab
for module in pkgutil.walk_packages(ordinal_lab.__path__, "ordinal_lab."):
    if module.name.startswith(("ordinal_lab.features", "ordinal_lab.cli", "ordinal_lab.hosts.worker")):
        importlib.import_module(module.name)
from ordinal_core import OrdinalSVM
from ordinal_core.errors import InputError
X, y = [[0], [2]], [0, 1]
print(OrdinalSVM(C=10).fit(X, y).thresholds_)
try:
    OrdinalSVM(solver="cvxopt").fit(X, y)
except InputError as error:
    print(error)
"""


def test_every_page_loads_and_the_dense_dual_says_what_to_install():
    lines = subprocess.run(
        [sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert lines[0] == "[1.]"
    assert "pip install cvxopt" in lines[1]
