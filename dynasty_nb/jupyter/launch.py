"""Finds or copies the notebooks, and sets up JupyterLab to serve them."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import platformdirs

from ..engine import DynastyError
from ..files.paths import exists, read_raw_bytes, real_path
from ..files.reading import read_json
from ..files.writing import write_atomically
from ..text import say
from ..workspace import Workspace
from .notebook_upgrade import PACKAGE_DIR, bundled_notebooks_dir, content_digest, known_hashes, upgrade_notebook

TUTORIAL_NOTEBOOK = "01-tutorial.ipynb"
JUPYTER_DIR = Path(__file__).parent  # laid out as a data folder of Jupyter's, with `kernels` and `labextensions`
_LAYOUT_KEY = "layout-restorer:data"


def prepare_notebook_folder(wanted: Path | None) -> Path:
    """The folder to serve: a checkout's own notebooks, or else the user's copies, which are upgraded first."""
    source = bundled_notebooks_dir()
    if wanted is None and source.parent != PACKAGE_DIR:
        return source
    folder = real_path(wanted or Path(platformdirs.user_documents_dir()) / "Dynasty")
    for notebook in sorted(source.glob("*/*.ipynb")):
        name = notebook.relative_to(source)
        try:
            current, action, previous = upgrade_notebook(folder / name, notebook.read_bytes())
        except DynastyError as failure:
            if not exists(folder / name):
                raise
            print(say("cli.not_updated", reason=failure))
        else:
            if action and previous:
                print(say(f"cli.{action}", name=current.relative_to(folder), kept=previous.name))
    return folder


def trust_bundled_notebooks() -> None:
    """Signs our notebooks as `jupyter trust` does. In an exact copy, a Start button then asks nothing."""
    import nbformat
    from nbformat.sign import NotebookNotary

    with NotebookNotary() as notary:  # type: ignore[no-untyped-call]
        for path in bundled_notebooks_dir().glob("*/*.ipynb"):
            # In a checkout, the user may have changed these files or added others.
            with suppress(DynastyError, ValueError, LookupError, TypeError, AttributeError, nbformat.ValidationError):
                notebook = nbformat.reader.reads(read_raw_bytes(path))  # type: ignore[no-untyped-call]
                if content_digest(notebook) in known_hashes()["stored"]:
                    notary.sign(notebook)


def _current_notebook(folder: Path, lang: str, name: str) -> Path:
    """The notebook's path, or that of the newer version that was saved next to it."""
    with suppress(DynastyError):  # `prepare_notebook_folder` has reported it
        return upgrade_notebook(folder / lang / name, (bundled_notebooks_dir() / lang / name).read_bytes()).current
    return folder / lang / name


def _collapse_file_browser(folder: Path) -> None:
    """Collapses the file browser in JupyterLab's saved layout, and keeps the rest of the layout."""
    from jupyterlab_server import slugify

    path = folder / f"{slugify('default')}.jupyterlab-workspace"
    workspace = {}
    with suppress(DynastyError):
        workspace = read_json(path)
    try:
        workspace["data"][_LAYOUT_KEY]["left"] |= {"collapsed": True, "current": None}
    except (LookupError, TypeError):
        layout = {"main": {"dock": None}, "left": {"collapsed": True, "visible": True}}
        workspace = {"data": {_LAYOUT_KEY: layout}, "metadata": {"id": "default"}}
    write_atomically(path, json.dumps(workspace))


def lab_command(folder: Path, lang: str) -> list[str]:
    """The command line that starts JupyterLab on the tutorial. Also collapses the file browser in the saved layout."""
    # Given a file, the server would open it only in a browser that it starts itself; this is in the printed link too.
    page = f"/lab/tree/{quote(_current_notebook(folder, lang, TUTORIAL_NOTEBOOK).relative_to(folder).as_posix())}"
    options = {
        "ServerApp.root_dir": folder,
        "LabApp.default_url": page,
    }
    layouts = Workspace.current().home / "lab"  # so that the user's other JupyterLab keeps its layout
    with suppress(DynastyError):  # the panels report a home folder that cannot be used
        _collapse_file_browser(layouts)
        options["LabApp.workspaces_dir"] = layouts
    return [sys.executable, "-P", "-m", "jupyterlab", *(f"--{name}={value}" for name, value in options.items())]


def lab_environment(lang: str) -> dict[str, str]:
    """The environment that gives JupyterLab our kernel, and our settings for this language. The user's take priority.

    It also gives it our extension, whose installed copy in a checkout is only as new as the last installation.
    """
    folders = {"JUPYTER_CONFIG_PATH": JUPYTER_DIR / "data" / lang, "JUPYTER_PATH": JUPYTER_DIR}
    paths = {name: os.pathsep.join(filter(None, [os.environ.get(name), str(ours)])) for name, ours in folders.items()}
    return os.environ | paths | {"DYNASTY_LANG": lang}
