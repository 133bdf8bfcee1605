"""Finds or copies the notebooks, and builds the command lines of JupyterLab and Voilà."""

from __future__ import annotations

import sys
from pathlib import Path

import platformdirs

from ..files.paths import exists, real_path
from ..files.writing import write_atomically

PACKAGE = Path(__file__).parent.parent
TUTORIAL, APP = "01-tutorial.ipynb", "app.ipynb"


def shipped_notebooks() -> Path:
    """Inside the package when it is installed from a wheel; beside it in a checkout."""
    return PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent / "notebooks"


def notebook_folder(wanted: Path | None) -> Path:
    """A checkout's own notebooks, or else a copy in a folder of the user's. No file there is ever overwritten."""
    source = shipped_notebooks()
    if wanted is None and source.parent != PACKAGE:
        return source
    folder = real_path(wanted or Path(platformdirs.user_documents_dir()) / "Dynasty")
    for notebook in source.glob("*/*.ipynb"):
        copy = folder / notebook.relative_to(source)
        if not exists(copy):
            write_atomically(copy, notebook.read_bytes())
    return folder


def lab_command(folder: Path, lang: str) -> list[str]:
    # Given a file, the server would open it only in a browser that it starts itself; this is in the printed link too.
    page = f"--LabApp.default_url=/lab/tree/{lang}/{TUTORIAL}"
    return [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder}", page]


def app_command(folder: Path, lang: str) -> list[str]:
    # Unlike JupyterLab, Voilà asks for no token unless it is told to.
    return [sys.executable, "-m", "dynasty_nb.cli.app_server", str(folder / lang / APP), "--token"]
