"""The folder in which autosaves, progress and drafts are kept."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    return Path(os.environ.get("DYNASTY_HOME") or platformdirs.user_data_dir("dynasty-nb", appauthor=False))
