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
from .rules_option import load_rules_option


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
        rules = options.rules and load_rules_option(options.rules)
        kit = print_kit(rules, options.edition, parts=parts, cards=options.card, **given)
        kit.save(path := (options.dir or Path()) / kit.file_name)
    print(kit, say("ui.saved", path=path), sep="\n")
