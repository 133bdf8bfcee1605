"""The start of a visit, in the app and in the notebook alike."""

from __future__ import annotations

import base64
import json
import os
from pathlib import Path

from ...files.website import Website, enter
from .storage_sync import Exchange, Mirror

ROOT = Path("/dynasty")


def begin(description: str, exchange: Exchange) -> tuple[Website, Mirror]:
    """`description` is the manifest's "site", with its address, as JSON. The files are there after the first `sync`."""
    told = json.loads(description)
    built_in = {name: base64.b64decode(content) for name, content in told["built_in"].items()}
    enter(site := Website(told["address"], ROOT, built_in, told["box"], told["wheel"]))
    mirror = Mirror(site, exchange)
    os.chdir(site.folder)
    return site, mirror
