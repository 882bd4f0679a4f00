"""The `ordinal-lab` command."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from typing import NoReturn

from ordinal_core.data.table.options import DATE_ORDERS, DECIMALS, SEPARATORS
from ordinal_core.errors import InputError
from ordinal_lab.text import split_list


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See '{self.prog} --help'.\n")


def _column_and_value(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not (name and sign):
        raise argparse.ArgumentTypeError(f"give a column's name, then =, then the value, not {text!r}")
    return name, value


def _with_values_attached(arguments: Sequence[str]) -> list[str]:
    """Rewrite "--missing -9,-8" as "--missing=-9,-8", because argparse would take the list for a flag."""
    joined: list[str] = []
    for argument in arguments:
        if joined and joined[-1] in ("--missing", "--ranks", "--bins") and not re.match(r"--?[A-Za-z]", argument):
            argument = f"{joined.pop()}={argument}"
        joined.append(argument)
    return joined


def _bins(text: str) -> int | tuple[float, ...]:
    try:
        return int(text) if text.isdigit() else tuple(float(edge) for edge in split_list(text))
    except ValueError:
        raise argparse.ArgumentTypeError(f"give a number of bins, or edges such as 10,20.5, not {text!r}") from None


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="ordinal-lab", description="Start the app, export it as a site, fit a model to a table, or check lessons."
    )
    parser.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next free one")
    parser.add_argument("--host", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 serves the whole network")
    parser.add_argument(
        "--public-name",
        action="append",
        default=[],
        metavar="NAME",
        help="a host name under which a proxy offers the app",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--version", action="version", version=_version())
    commands = parser.add_subparsers(dest="command")
    check = commands.add_parser("check-lessons", help="try every step of your own lesson files")
    check.add_argument("folder", metavar="DIR", help="a folder of lesson and deck files")
    export = commands.add_parser("export", help="write a site that needs no server of its own")
    export.add_argument("folder", metavar="DIR", help="where to write it")
    export.add_argument("--lessons", metavar="DIR", help="your lesson and deck files; default: ORDINAL_LAB_LESSONS")
    export.add_argument(
        "--packages", metavar="DIR", help="a folder that has Pyodide and the wheels, so that nothing is fetched"
    )
    fit = commands.add_parser("fit", help="fit a model to a table")
    fit.add_argument("file", metavar="FILE", help="CSV, TSV, aligned text, xlsx, xls, SPSS, Stata, ARFF or LIBSVM")

    columns = fit.add_argument_group("columns")
    columns.add_argument("--label", metavar="COL", help="default: the last column")
    columns.add_argument(
        "--features", type=split_list, metavar="A,B", help="default: the other numbers, and answers on a known scale"
    )
    columns.add_argument("--ranks", type=split_list, metavar="low,mid,high", help="the label's answers, lowest first")
    columns.add_argument(
        "--missing", type=split_list, metavar="A,B", help="codes for a missing answer, in every column"
    )
    columns.add_argument(
        "--bins", type=_bins, metavar="N|EDGES", help="cut a numeric label into N equally full bins, or at edges"
    )
    columns.add_argument(
        "--weight",
        metavar="COL",
        help='a column of object weights; default: the one that the file declares; "" for none',
    )
    columns.add_argument(
        "--weights-are",
        choices=("sampling", "counts"),
        help="whether a row is one case or as many as its weight; default: sampling, unless the name says counts",
    )
    for flag, value, meaning in (
        ("--kind", "KIND", "number, date, text or ordered; this makes the column a feature"),
        ("--order", "A,B", "a text feature's answers, lowest first"),
        ("--unit", "UNIT", "such as kg or %%; a cell in another unit is refused"),
        ("--missing-in", "A,B", "missing codes for one column"),
    ):
        columns.add_argument(
            flag, type=_column_and_value, action="append", default=[], metavar=f"COL={value}", help=meaning
        )
    columns.add_argument(
        "--fill",
        action=argparse.BooleanOptionalAction,
        help="give a missing feature its median, and keep the row; default: only if many rows would be lost",
    )

    model = fit.add_argument_group("model")
    model.add_argument("--balanced", action="store_true", help="give every rank the same total weight")
    model.add_argument(
        "--strategy", default="auto", type=str.lower, metavar="S", help="ffm, tfm, explicit or auto (default)"
    )
    model.add_argument("--kernel", default="linear", metavar="K", help="linear (default), rbf or poly")
    model.add_argument("--gamma", default="0", metavar="X", help="default: from the features' spread")
    model.add_argument("--degree", default="3", metavar="N", help="of the polynomial kernel; default 3")
    model.add_argument("-C", default="1", metavar="X", help="the price of slack; default 1")
    model.add_argument("--choose-C", "--choose-c", action="store_true", help="choose C by cross-validation")
    model.add_argument("--no-standardize", action="store_true", help="leave the features in their own units")

    reading = fit.add_argument_group("reading (each is detected if not given)")
    reading.add_argument("--sheet", metavar="NAME")
    reading.add_argument("--encoding", metavar="NAME")
    reading.add_argument("--separator", choices=SEPARATORS)
    reading.add_argument("--header", type=int, metavar="LINE", help="the line with the column names; 0 for none")
    reading.add_argument("--decimal", choices=DECIMALS)
    reading.add_argument("--dates", choices=DATE_ORDERS)

    output = fit.add_argument_group("output")
    output.add_argument("--test", action="store_true", help="report held-out errors and the weights' intervals")
    output.add_argument("--json", action="store_true", help="print the result as JSON")
    output.add_argument(
        "--predictions", metavar="OUT.csv", help="write each row's score, predicted rank and probabilities"
    )
    output.add_argument("--model", metavar="OUT.json", help="write the model file")
    return parser


def _version() -> str:
    try:
        return version("ordinal-lab")
    except PackageNotFoundError:
        return "not installed: running from a clone"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    options = _parser().parse_args(_with_values_attached(sys.argv[1:] if arguments is None else arguments))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows console may lack a name's letters
    try:
        if options.command == "fit":
            from ordinal_lab.cli.fit_command import fit

            fit(options)
        elif options.command == "export":
            from ordinal_lab.cli.export_command import export_site

            export_site(options)
        elif options.command == "check-lessons":
            from ordinal_lab.cli.check_command import check_lessons

            check_lessons(options.folder)
        else:
            from ordinal_lab.hosts.streamlit.serve import serve

            serve(options.host, options.port, not options.no_browser, options.public_name)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except BrokenPipeError:  # a reader such as `head` has closed the pipe
        sys.stdout = None
        return 1
    return 0
