"""Finds or copies the notebooks, and sets up JupyterLab and Voilà to serve them."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import platformdirs

from ..engine.errors import DynastyError
from ..files.paths import exists, real_path
from ..files.reading import read_json
from ..files.workspace import Workspace
from ..files.writing import write_atomically
from ..text import say
from .shipped import PACKAGE, shipped_notebooks, update

TUTORIAL, APP = "01-tutorial.ipynb", "app.ipynb"
_LAYOUT = "layout-restorer:data"


class NotebookFolder:
    """A checkout's own notebooks, or else a copy in a folder of the user's, which is brought up to date.

    Its `news` tells the user what has become of their files.
    """

    def __init__(self, wanted: Path | None) -> None:
        source = shipped_notebooks()
        is_checkout = wanted is None and source.parent != PACKAGE
        self.path = source if is_checkout else real_path(wanted or Path(platformdirs.user_documents_dir()) / "Dynasty")
        self.news: list[str] = []
        self._current: dict[Path, Path] = {}
        for notebook in () if self.path == real_path(source) or is_checkout else sorted(source.glob("*/*.ipynb")):
            self._update(notebook.relative_to(source), notebook.read_bytes())

    def _update(self, name: Path, content: bytes) -> None:
        try:
            current, done, kept = update(self.path / name, content)
        except DynastyError as failure:
            if not exists(self.path / name):
                raise
            self.news.append(say("cli.not_updated", name=name, reason=failure))
            return
        self._current[name] = current.relative_to(self.path)
        if done and kept:
            self.news.append(say(f"cli.{done}", name=self._current[name], kept=kept.name))

    def current(self, lang: str, name: str) -> Path:
        """Where in the folder today's version of a notebook is."""
        return self._current.get(Path(lang, name), Path(lang, name))


def notebook_folder(wanted: Path | None) -> Path:
    """The folder alone."""
    return NotebookFolder(wanted).path


def _layouts_folded(folder: Path) -> None:
    """Folds the file browser away in JupyterLab's record of its window, and keeps the rest of that."""
    from jupyterlab_server import slugify

    path, workspace = folder / f"{slugify('default')}.jupyterlab-workspace", {}
    with suppress(DynastyError):
        workspace = read_json(path)
    try:
        workspace["data"][_LAYOUT]["left"] |= {"collapsed": True, "current": None}
    except (LookupError, TypeError):
        layout = {"main": {"dock": None}, "left": {"collapsed": True, "visible": True}}
        workspace = {"data": {_LAYOUT: layout}, "metadata": {"id": "default"}}
    write_atomically(path, json.dumps(workspace))


def lab_command(folder: NotebookFolder, lang: str) -> list[str]:
    # Given a file, the server would open it only in a browser that it starts itself; this is in the printed link too.
    page = f"/lab/tree/{quote(folder.current(lang, TUTORIAL).as_posix())}"
    options = {
        "ServerApp.root_dir": folder.path,
        "LabApp.default_url": page,
        "ServerApp.contents_manager_class": f"{__package__}.lab_server.Notebooks",
        "MappingKernelManager.kernel_manager_class": f"{__package__}.lab_server.Kernel",
    }
    layouts = Workspace.here().home / "lab"  # its own, so that the user's other JupyterLab keeps its window
    with suppress(DynastyError):  # the panels tell of a home that cannot be used
        _layouts_folded(layouts)
        options["LabApp.workspaces_dir"] = layouts
    return [sys.executable, "-m", "jupyterlab", *(f"--{name}={value}" for name, value in options.items())]


def lab_environment(lang: str) -> dict[str, str]:
    """With JupyterLab's defaults for this language. What the user has set in JupyterLab still goes first."""
    folders = [os.environ.get("JUPYTER_CONFIG_PATH", ""), str(Path(__file__).parent / "data" / lang)]
    return os.environ | {"JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, folders)), "DYNASTY_LANG": lang}


def app_command(folder: NotebookFolder, lang: str) -> list[str]:
    # Unlike JupyterLab, Voilà asks for no token unless it is told to.
    return [sys.executable, "-m", "dynasty_nb.cli.app_server", str(folder.path / folder.current(lang, APP)), "--token"]
