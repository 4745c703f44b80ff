"""The command line: open the window, or list, describe and run without one."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from engine.errors import InputError
from engine.text import LANGUAGES, _, translate
from workbench import blas

SUBCOMMANDS = ("list", "describe", "run")
REFUSED = 2


def assignment(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign or not name.strip():
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, not {text!r}")
    return name.strip(), value


def file_name(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError("the name is empty")
    return os.path.expanduser(text)  # a shell leaves the ~ in --rows=~/out.csv


def _add_pairs(parser: argparse.ArgumentParser, flag: str, help: str) -> None:
    parser.add_argument(flag, type=assignment, action="append", default=[], metavar="NAME=VALUE", help=help)


def _add_settings(parser: argparse.ArgumentParser) -> None:
    _add_pairs(parser, "--set", "a lesson's parameter; a list is written features=a,b")


def _add_import_options(parser: argparse.ArgumentParser) -> None:
    _add_pairs(parser, "--option", "an import option, such as encoding=gbk, sheet=2 or missing=-200")


def window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "workbench",
        description="Open the Lecture Workbench window.",
        epilog="Without a window: workbench list | describe FILE | run ID [FILE]. Each takes --help.",
    )
    parser.add_argument(
        "file", nargs="?", type=file_name, metavar="FILE", help="a table, a folder of texts or a project"
    )
    parser.add_argument("--lesson", metavar="ID", help="the lesson to show; see `workbench list`")
    _add_settings(parser)
    _add_import_options(parser)
    parser.add_argument("--language", choices=LANGUAGES)
    parser.add_argument("--present", action="store_true", help="start in presentation mode")
    parser.add_argument(
        "--screenshot", type=file_name, metavar="OUT.png", help="save the finished window and exit"
    )
    return parser


def headless_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("workbench")
    commands = parser.add_subparsers(dest="command", required=True)
    listing = commands.add_parser("list", description="List the lessons, or one lesson's parameters.")
    listing.add_argument("lesson", nargs="?", metavar="ID")
    describe = commands.add_parser("describe", description="Show how a file is read.")
    describe.add_argument("file", type=file_name, metavar="FILE")
    run = commands.add_parser("run", description="Run a lesson on a file, or on its example.")
    run.add_argument("lesson", metavar="ID")
    run.add_argument(
        "file", nargs="?", type=file_name, metavar="FILE", help="a table, a folder of texts or a project"
    )
    _add_settings(run)
    run.add_argument(
        "--rows", type=file_name, metavar="OUT.csv", help="the data with its result columns; also .xlsx"
    )
    run.add_argument("--figure", type=file_name, metavar="OUT.png", help="the plots; also .pdf and .svg")
    run.add_argument(
        "--save", type=file_name, metavar="OUT.workbench", help="a project to open in the window"
    )
    run.add_argument(
        "--script", type=file_name, metavar="OUT.py", help="a Python script that gives the same numbers"
    )
    for each in (describe, run):
        _add_import_options(each)
    for each in (listing, describe, run):
        each.add_argument("--json", action="store_true", help="print JSON")
        each.add_argument("--language", choices=LANGUAGES, default="en")
    return parser


def _require_display(arguments: argparse.Namespace) -> None:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform in ("win32", "darwin") or any(os.environ.get(name) for name in names):
        return
    if not arguments.screenshot:
        raise InputError(
            _("There is no display for a window. `workbench run` works without one; see its --help.")
        )
    os.environ["QT_QPA_PLATFORM"] = "offscreen"


def main(argv: Sequence[str] | None = None) -> int:
    blas.use_one_thread()
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal that cannot show a name must not stop the work
        sys.stdout.reconfigure(errors="backslashreplace")
    is_headless = bool(words) and words[0] in SUBCOMMANDS
    arguments = headless_parser().parse_args(words) if is_headless else window_parser().parse_args(words)
    try:
        if is_headless:
            from workbench.headless import perform

            perform(arguments)
            return 0
        _require_display(arguments)
        from workbench.app import launch

        return launch(arguments)
    except InputError as error:
        print(f"workbench: {translate(error.message, arguments.language or 'en')}", file=sys.stderr)
        return REFUSED
    except BrokenPipeError:  # as under `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
