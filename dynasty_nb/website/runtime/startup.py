"""The start of a visit, in the app and in the notebook alike."""

from __future__ import annotations

import base64
import json
import os
from pathlib import Path

from ...files.website import Website, set_current_website
from .storage_sync import Exchange, StorageSync

ROOT = Path("/dynasty")


def start_site(description: str, exchange: Exchange) -> tuple[Website, StorageSync]:
    """`description` is the manifest's "site", with its address, as JSON. The files are there after the first `sync`."""
    site_data = json.loads(description)
    built_in = {name: base64.b64decode(content) for name, content in site_data["built_in"].items()}
    set_current_website(site := Website(site_data["address"], ROOT, built_in, site_data["box"], site_data["wheel"]))
    mirror = StorageSync(site, exchange)
    os.chdir(site.folder)
    return site, mirror
