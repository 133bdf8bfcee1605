"""`dynasty app`: the panels on a web page, with no code in sight."""

from __future__ import annotations

import argparse
import asyncio
import os
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..engine import DynastyError
from ..files.variants.runner import Variant
from ..jupyter.launch import prepare_notebook_folder
from ..text import language
from ..workspace import Workspace
from .kit_command import print_warnings
from .rules_option import load_rules_option


def serve_app(options: argparse.Namespace) -> int:
    """Serves the app until it is stopped. Its files are those of the notebooks in its language."""
    from ..server.app import serve
    from ..server.rooms.hosting import open_room
    from ..ui.widgets import Context

    variant = None
    if options.rules:  # before the folder changes, as the path may be relative
        with print_warnings():
            variant = Variant(options.rules.name, load_rules_option(options.rules))
    os.chdir(prepare_notebook_folder(options.dir) / language())
    workspace = replace(Workspace.current(), variant=variant)
    if options.lang:
        with suppress(DynastyError):  # the app itself reports preferences that it cannot read
            workspace.preferences.update(language=None)
    context = Context(language(), workspace, in_notebook=False, open_room=partial(open_room, address=options.address))
    asyncio.run(serve(context, options.address, options.port, options.theme, not options.no_browser))
    return 0
