"""The `dynasty` command."""

from __future__ import annotations

import argparse
import io
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..engine import DynastyError
from ..jupyter import launch
from ..text import LANGUAGES, language, say, use_language
from ..workspace import Workspace
from . import grade_command, kit_command, site_command
from .check_command import describe_file

COMMANDS = ("lab", "app", "guide", "kit", "site", "check", "grade")


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dynasty",
        description=say("cli.description"),
        epilog=say("cli.commands"),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("command", nargs="?", choices=COMMANDS, default="lab")
    parser.add_argument("file", nargs="?", type=Path, help=say("cli.file"))
    parser.add_argument("--lang", choices=LANGUAGES, help=say("cli.lang"))
    parser.add_argument("--dir", type=Path, help=say("cli.dir"))
    parser.add_argument("--port", type=int, help=say("cli.port"))
    parser.add_argument("--no-browser", action="store_true", help=say("cli.no_browser"))
    kit_command.add_options(parser)
    grade_command.add_options(parser)
    return parser


def _write_guides(folder: Path, langs: Sequence[str]) -> None:
    from ..ui.panels.guide.page import guide_html

    for lang in langs:
        kit_command.write_and_report(folder / f"guide.{lang}.html", guide_html(lang))


def _serve(options: argparse.Namespace, passed_on: list[str]) -> int:
    folder = launch.prepare_notebook_folder(options.dir)
    command = (launch.app_command if options.command == "app" else launch.lab_command)(folder, language())
    if options.no_browser:
        command.append("--no-browser")
    if options.port is not None:
        command.append(f"--port={options.port}")
    command += passed_on
    if options.command == "lab" and hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # as in a container; the token is still required
    if options.command == "app" and options.lang:
        with suppress(DynastyError):  # the app itself reports preferences that it cannot read
            Workspace.current().preferences.update(language=None)
    print(say("cli.serving", folder=folder), flush=True)
    server = subprocess.Popen(command, env=launch.lab_environment(language()) if options.command == "lab" else None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the server too, which asks before it stops
    signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    return server.wait()


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status. `arguments` default to those of the command line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Windows pipe may have no Cyrillic
    parser = _build_parser()
    options, passed_on = parser.parse_known_args(arguments)
    if options.lang:
        use_language(options.lang)
    if (options.command in ("check", "grade")) != (options.file is not None):
        parser.error(say("cli.file_only_for_check"))
    if passed_on and options.command not in ("lab", "app"):
        parser.error(say("cli.unknown_options", options=passed_on))
    allowed = {"site": site_command.OPTIONS, "check": ("--edition",)}.get(options.command, ())
    kit_options = [] if options.command == "kit" else kit_command.given_options(options)
    misplaced = [name for name in kit_options if name not in allowed]
    misplaced += [f"--{name}" for name in grade_command.given_options(options) if options.command != "grade"]
    if misplaced:
        parser.error(say("cli.unknown_options", options=misplaced))
    try:
        if options.command == "check":
            print("\n".join(describe_file(options.file, options.edition)))
        elif options.command == "guide":
            _write_guides(options.dir or Path(), [options.lang] if options.lang else LANGUAGES)
        elif options.command == "kit":
            kit_command.write_kit(options)
        elif options.command == "site":
            site_command.write_site(options)
        elif options.command == "grade":
            grade_command.write_grades(options)
        else:
            return _serve(options, passed_on)
    except DynastyError as failure:
        print(failure, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(say("cli.interrupted"), file=sys.stderr)
        return 128 + signal.SIGINT
    return 0
