"""The packages that need a compiler where they have no wheel are asked for only where they have one."""

import pytest
from packaging.requirements import Requirement

from tests.problems import ROOT

LINES = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
REQUIREMENTS = [Requirement(line) for line in LINES if line and not line.startswith("#")]


def newest_allowed(name, releases, environment):
    """The release that pip would take, whether it has a wheel or not."""
    asked = [each for each in REQUIREMENTS if each.name == name and each.marker.evaluate(environment)]
    allowed = [release for release in releases if all(release in each.specifier for each in asked)]
    return allowed[-1] if asked else None


@pytest.mark.parametrize(
    ("platform", "machine", "darwin", "python", "cvxopt", "crfsuite"),
    [
        ("linux", "x86_64", 0, "3.11", "1.3.3", "0.9.12"),
        ("linux", "aarch64", 0, "3.14", "1.3.3", "0.9.12"),
        ("linux", "ppc64le", 0, "3.12", None, None),
        ("linux", "x86_64", 0, "3.15", None, None),
        ("win32", "AMD64", 0, "3.14", "1.3.3", "0.9.12"),
        ("win32", "AMD64", 0, "3.15", None, None),
        ("darwin", "arm64", 22, "3.12", "1.3.2", "0.9.12"),
        ("darwin", "arm64", 23, "3.13", None, "0.9.12"),
        ("darwin", "x86_64", 23, "3.13", "1.3.2", None),
        ("darwin", "x86_64", 19, "3.13", None, None),
        ("darwin", "x86_64", 23, "3.14", None, None),
        ("darwin", "arm64", 24, "3.13", "1.3.3", "0.9.12"),
        ("darwin", "arm64", 25, "3.14", "1.3.3", "0.9.12"),
        ("darwin", "arm64", 25, "3.15", None, None),
    ],
)
def test_each_computer_gets_a_release_that_has_a_wheel_for_it(platform, machine, darwin, python, cvxopt, crfsuite):
    environment = {"sys_platform": platform, "platform_machine": machine, "python_version": python}
    environment["platform_version"] = f"Darwin Kernel Version {darwin}.6.0: Mon Jul 29" if darwin else "#1 SMP"
    assert newest_allowed("cvxopt", ["1.3.2", "1.3.3"], environment) == cvxopt
    assert newest_allowed("python-crfsuite", ["0.9.11", "0.9.12"], environment) == crfsuite
