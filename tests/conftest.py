import os

import pytest

from ordinal_lab.cli import main


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skip is a failure, so that a missing browser cannot pass for a green run."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipping is not allowed in CI: {report.longrepr}"
    return report


@pytest.fixture
def run(capsys):
    """The command line's status, output and notices."""

    def command(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command
