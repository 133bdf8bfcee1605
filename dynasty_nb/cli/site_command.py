"""`dynasty site`: the game as a folder for any static host, and a server for that folder."""

from __future__ import annotations

import argparse
import asyncio
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from ..jupyter.notebook_upgrade import bundled_notebooks_dir
from ..text import say
from .kit_command import print_warnings


def write_site(options: argparse.Namespace) -> None:
    """Builds the site in `--dir` or else in `./site`, printing its progress and then its size. `--serve` serves it."""
    from ..website.build.club import read_club
    from ..website.build.site import build_site

    folder = options.dir or Path("site")
    if options.serve:
        _serve_site(folder, options)
        return
    with print_warnings():
        club = read_club(options.rules, options.edition)
        size = build_site(folder, club, bundled_notebooks_dir(), partial(print, flush=True))
    print(say("site.built", path=folder, size=round(size / 1e6)))


def _serve_site(folder: Path, options: argparse.Namespace) -> None:
    from ..server.built_site import SITE_PORTS, make_site_application
    from ..server.network import listen
    from ..server.serving import serve_until_stopped
    from ..website.build.club import read_club
    from ..website.build.site import update_site
    from ..website.build.site_folder import is_built_file

    with ExitStack() as stack:
        # Before the build, so that a port that is taken is reported at once.
        sockets = [stack.enter_context(each) for each in listen(options.address, options.port, SITE_PORTS)]
        with print_warnings():
            club = read_club(options.rules, options.edition)
            update_site(folder, club, bundled_notebooks_dir(), partial(print, flush=True))
        application = make_site_application(folder, partial(is_built_file, folder))
        notice = say("cli.site_serving", folder=folder)
        asyncio.run(serve_until_stopped(application, sockets, notice, "/", not options.no_browser))
