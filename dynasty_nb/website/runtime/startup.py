"""The start-up that the website's app and notebook share."""

from __future__ import annotations

import base64
import json
import os
from pathlib import Path

from ...files.website import Website, set_current_website
from .storage_sync import Exchange, StorageSync

ROOT = Path("/dynasty")


def start_site(description: str, exchange: Exchange) -> tuple[Website, StorageSync]:
    """Makes the site current and enters its folder. The visitor's files are there after the first `sync`.

    `description` is the manifest's "site" entry with its address added, as JSON.
    """
    site_data = json.loads(description)
    bundled_files = {name: base64.b64decode(content) for name, content in site_data["built_in"].items()}
    site = Website(site_data["address"], ROOT, bundled_files, site_data["box"], site_data["wheel"])
    set_current_website(site)
    storage = StorageSync(site, exchange)
    os.chdir(site.folder)
    return site, storage
