"""`dynasty kit`: the game as a PDF to print and play."""

from __future__ import annotations

import argparse
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..text import say
from ..workspace.backups import write_user_file

_OPTIONS = ("rules", "edition", "paper", "parts", "card", "backs", "players")


def add_options(parser: argparse.ArgumentParser) -> None:
    """Adds the options of `kit` as a group. Each defaults to None, so that `given_options` can tell if it was typed."""
    group = parser.add_argument_group(say("cli.for_kit"))
    group.add_argument("--rules", type=Path, help=say("cli.rules"))
    group.add_argument("--edition", type=Path, help=say("cli.box"))
    group.add_argument("--paper", help=say("cli.paper"))
    group.add_argument("--parts", action="append", help=say("cli.parts"))
    group.add_argument("--card", action="append", help=say("cli.card"))
    group.add_argument("--backs", action="store_const", const=True, help=say("cli.backs"))
    group.add_argument("--players", type=int, help=say("cli.players"))


def given_options(options: argparse.Namespace) -> list[str]:
    """The kit's options that the user typed, spelt as on the command line, like "--paper"."""
    return [f"--{name}" for name in _OPTIONS if getattr(options, name) is not None]


@contextmanager
def print_warnings() -> Iterator[None]:
    """Prints each warning as a plain sentence, once."""
    with warnings.catch_warnings(record=True) as found_warnings:
        warnings.simplefilter("always", UserWarning)
        yield
    for words in dict.fromkeys(str(warning.message) for warning in found_warnings):
        print(say("cli.doubt", text=words), file=sys.stderr)


def write_and_report(path: Path, content: str | bytes) -> None:
    """Writes a file, and prints its path and the name of any backup that was made of the old one."""
    if backup := write_user_file(path, content):
        print(say("error.backup_kept", name=backup.name))
    print(say("ui.saved", path=path))


def write_kit(options: argparse.Namespace) -> None:
    """Saves the PDF in `--dir` or the current folder, and prints any warnings, a summary and the path."""
    from ..ui import print_kit

    parts = options.parts and [part for listed in options.parts for part in listed.replace(",", " ").split()]
    choices = {"paper": options.paper, "backs": options.backs, "players": options.players}
    given = {name: value for name, value in choices.items() if value is not None}
    with print_warnings():
        kit = print_kit(options.rules, options.edition, parts=parts, cards=options.card, **given)
        kit.save(path := (options.dir or Path()) / kit.file_name)
    print(kit, say("ui.saved", path=path), sep="\n")
