"""The `dynasty` command."""

from __future__ import annotations

import argparse
import io
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from ..engine import DynastyError
from ..text import LANGUAGES, say
from .app_command import serve_app
from .check_command import describe_file
from .class_command import serve_class
from .grade_command import write_grades
from .host_command import serve_room
from .kit_command import write_and_report, write_kit
from .lab_command import serve_lab
from .options import parse_options
from .site_command import write_site


def _write_guides(options: argparse.Namespace) -> None:
    from ..ui.panels.guide.page import guide_html

    for lang in [options.lang] if options.lang else LANGUAGES:
        write_and_report((options.dir or Path()) / f"guide.{lang}.html", guide_html(lang))


def _check_file(options: argparse.Namespace) -> None:
    print("\n".join(describe_file(options.file, options.edition)))


_COMMANDS: dict[str, Callable[[argparse.Namespace], int | None]] = {
    "lab": serve_lab,
    "app": serve_app,
    "host": serve_room,
    "class": serve_class,
    "guide": _write_guides,
    "kit": write_kit,
    "site": write_site,
    "check": _check_file,
    "grade": write_grades,
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status. `arguments` default to those of the command line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe or a file would get the system's code page, which has no ✓ and may have no Cyrillic.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    options = parse_options(arguments)
    try:
        return _COMMANDS[options.command](options) or 0
    except DynastyError as failure:
        print(failure, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(say("cli.interrupted"), file=sys.stderr)
        return 128 + signal.SIGINT
