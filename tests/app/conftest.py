import pytest

from ordinal_lab.cli import main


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
