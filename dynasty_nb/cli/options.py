"""The commands' options, and their `--help`. An option may stand before or after its command."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from ..files.paths import as_path
from ..text import LANGUAGES, say, use_language

DEFAULT_COMMAND = "lab"
_OPTIONS: dict[str, dict[str, Any]] = {  # the arguments of `add_argument`
    "lang": {"choices": LANGUAGES},
    "dir": {"type": as_path},
    "serve": {"action": "store_true"},
    "address": {},
    "public_url": {},
    "port": {"type": int},
    "no_browser": {"action": "store_true"},
    "theme": {"choices": ("system", "light", "dark"), "default": "system"},
    "rules": {"type": as_path},
    "edition": {"type": as_path},
    "paper": {},
    "parts": {"action": "append"},
    "card": {"action": "append"},
    "backs": {"action": "store_const", "const": True},
    "players": {"type": int},
    "seconds": {"type": float},
    "jobs": {"type": int},
}
# Each command's options, with the key of each one's help in text/messages/cli.toml. All take `--lang` too.
_SERVER_OPTIONS = {"dir": "notebooks_dir", "port": "port", "no_browser": "no_browser"}
_SERVE_OPTIONS = {name: name for name in ("address", "port", "no_browser")}
COMMAND_OPTIONS = {
    "lab": _SERVER_OPTIONS,
    "app": _SERVER_OPTIONS | {"rules": "app_rules", "address": "address", "theme": "theme"},
    "host": _SERVER_OPTIONS
    | {
        "players": "seats",
        "rules": "host_rules",
        "edition": "box",
        "address": "room_address",
        "public_url": "public_url",
    },
    "class": {"address": "room_address", "port": "class_port", "public_url": "public_url", "no_browser": "no_browser"},
    "guide": {"dir": "output_dir"},
    "kit": {"dir": "output_dir", "rules": "kit_rules", "edition": "box"}
    | {name: name for name in ("paper", "parts", "card", "backs", "players")},
    "site": {"dir": "site_dir", "rules": "site_rules", "edition": "box", "serve": "serve"} | _SERVE_OPTIONS,
    "check": {"edition": "check_box"},
    "grade": {"dir": "marks_dir", "seconds": "seconds", "jobs": "jobs"},
}
_FILE_ARGUMENTS = {"check": "FILE", "grade": "FOLDER"}


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _make_main_parser() -> argparse.ArgumentParser:
    """Finds the command and the language. It knows every option, so that it takes no option's value for the command."""
    titles = {command: f"{command} {_FILE_ARGUMENTS.get(command, '')}" for command in COMMAND_OPTIONS}
    commands = [f"  {title:14}{say(f'cli.about_{command}')}" for command, title in titles.items()]
    parser = argparse.ArgumentParser(
        prog="dynasty",
        usage=say("cli.usage"),
        description="\n".join([say("cli.description"), "", say("cli.commands"), *commands]),
        epilog=say("cli.more_help"),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        add_help=False,
    )
    parser.add_argument("command", nargs="?", choices=COMMAND_OPTIONS, help=argparse.SUPPRESS)
    parser.add_argument("-h", "--help", action="store_true", help=argparse.SUPPRESS)
    for name, settings in _OPTIONS.items():
        takes_value = not settings.get("action", "").startswith("store_")
        action = "store" if takes_value else "store_true"
        parser.add_argument(_flag(name), action=action, help=argparse.SUPPRESS)
    return parser


def _make_command_parser(command: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"dynasty {command}",
        description=say(f"cli.about_{command}"),
        epilog=say("cli.passed_on") if command == "lab" else None,
        allow_abbrev=False,
        add_help=False,
    )
    parser.add_argument("command", nargs=None if command in _FILE_ARGUMENTS else "?", help=argparse.SUPPRESS)
    if command in _FILE_ARGUMENTS:
        parser.add_argument("file", type=as_path, metavar=_FILE_ARGUMENTS[command], help=say(f"cli.{command}_file"))
    parser.add_argument("-h", "--help", action="help", help=say("cli.help"))
    for name, key in ({"lang": "lang"} | COMMAND_OPTIONS[command]).items():
        parser.add_argument(_flag(name), help=say(f"cli.{key}"), **_OPTIONS[name])
    return parser


def _find_misplaced(arguments: Sequence[str]) -> list[str]:
    """Those that cannot be for JupyterLab: another command's option, or a word that is no option's value."""
    ours = set(map(_flag, _OPTIONS))
    return [
        each
        for before, each in pairwise(["", *arguments])
        if each.partition("=")[0] in ours
        or not (each.startswith("-") or (before.startswith("-") and "=" not in before))
    ]


def parse_options(arguments: Sequence[str] | None) -> argparse.Namespace:
    """Reads the command line, and switches to its language. Prints the help or an error and exits, if it must.

    The result has the `command`, its options, and the arguments that `lab` has `passed_on` to JupyterLab.
    """
    found, _ = _make_main_parser().parse_known_intermixed_args(arguments)
    if found.lang in LANGUAGES:
        use_language(found.lang)
    if found.help and not found.command:
        parser = _make_main_parser()
        parser.print_help()
        parser.exit()
    command = found.command or DEFAULT_COMMAND
    parser = _make_command_parser(command)
    options, unknown = parser.parse_known_intermixed_args(arguments)
    if refused := (_find_misplaced(unknown) if command == "lab" else unknown):
        parser.error(say("cli.unknown_options", options=refused, command=command))
    if command == "site" and not options.serve:
        given = [_flag(name) for name in _SERVE_OPTIONS if getattr(found, name) not in (None, False)]
        if given:
            parser.error(say("cli.only_with_serve", options=given))
    options.command = command
    options.passed_on = unknown
    return options
