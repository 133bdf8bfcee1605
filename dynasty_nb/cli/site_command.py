"""`dynasty site`: the game as a folder for any static host."""

from __future__ import annotations

import argparse
from functools import partial
from pathlib import Path

from ..jupyter.notebook_upgrade import bundled_notebooks_dir
from ..text import say
from .kit_command import print_warnings


def write_site(options: argparse.Namespace) -> None:
    """Builds the site in `--dir` or else in `./site`, printing its progress and then its size."""
    from ..website.build.club import read_club
    from ..website.build.site import build_site

    folder = options.dir or Path("site")
    with print_warnings():
        club = read_club(options.rules, options.edition)
        size = build_site(folder, club, bundled_notebooks_dir(), partial(print, flush=True))
    print(say("site.built", path=folder, size=round(size / 1e6)))
