"""Builds JupyterLite, with the notebook in which a visitor changes a rule. None of it loads until it is opened.

Its `pyodideUrl` setting points at kernel.js, which starts the same Python with the same files as the app. JupyterLite's
own JavaScript is never edited.
"""

from __future__ import annotations

import json
import sys
import tomllib
from itertools import product
from pathlib import Path

from ...text import LANGUAGES
from .bundles import write_files
from .downloads import DATA_DIR, Downloads, Files, load_pins, run_command
from .templates import render_template

FOLDER = "lite"
_APPS = ["notebooks", "tree", "edit", "consoles"]
_SUFFIXES = {"en": "", "ru": "-ru"}  # JupyterLite opens ?path= only on a page whose name begins with that of its app
_LOCALES = {"en": "en", "ru": "ru_RU"}
_KERNEL_SPEC = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
_KERNEL_PLUGIN = "@jupyterlite/pyodide-kernel-extension:kernel"
# The kernel would fetch these from the package index unless they are listed as loaded. kernel.js loads all but jedi.
_PRELOADED = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
_STORAGES = ["asyncStorage", "memoryStorageDriver"]  # IndexedDB, with memory as the fallback
AUTOSAVE_SECONDS = 1


def _notebook_name(lang: str) -> str:
    return f"change-a-rule.{lang}.ipynb"


def notebook_url(lang: str) -> str:
    """The notebook's URL, relative to the front page."""
    return f"{FOLDER}/notebooks{_SUFFIXES[lang]}/index.html?path={_notebook_name(lang)}"


def build_notebook(lang: str) -> dict[str, object]:
    """The notebook as JSON data, from the cells in data/notebook.toml."""
    cells: list[dict[str, object]] = []
    for number, cell in enumerate(tomllib.loads((DATA_DIR / "notebook.toml").read_text(encoding="utf-8"))["cells"]):
        common: dict[str, object] = {"id": f"cell-{number}", "metadata": {}}
        if "code" in cell:
            source = cell["code"].strip()
            cells.append(common | {"cell_type": "code", "source": source, "outputs": [], "execution_count": None})
        else:
            cells.append(common | {"cell_type": "markdown", "source": cell[lang].strip()})
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": _KERNEL_SPEC}, "cells": cells}


def _settings(scripts_folder: str) -> dict[str, object]:
    """The settings shared by all of JupyterLite's pages."""
    return {
        "exposeAppInBrowser": True,  # for notebook_page.js
        "enableMemoryStorage": True,
        **{f"{part}StorageDrivers": _STORAGES for part in ("contents", "settings", "workspaces")},
        "disabledExtensions": [
            # It serves /drive, which needs HTTPS. A cell's files go to the game's own storage instead.
            "@jupyterlite/application-extension:service-worker-manager",
            "@jupyter-notebook/lab-extension:interface-switcher",
            "@jupyter-notebook/notebook-extension:trusted",  # its "Not Trusted" would only alarm a newcomer
        ],
        "litePluginSettings": {
            _KERNEL_PLUGIN: {"pyodideUrl": f"./../{scripts_folder}/kernel.js", "disablePyPIFallback": True}
            | _kernel_settings("en"),
        },
        "settingsOverrides": {
            "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": AUTOSAVE_SECONDS},
            "@jupyterlab/mainmenu-extension:plugin": {
                "menus": [{"id": "jp-mainmenu-view", "items": [{"command": "application:open-lab", "disabled": True}]}]
            },
            "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none", "scrollPastEnd": False},
            "@jupyter-notebook/notebook-extension:scroll-output": {"autoScrollOutputs": False},
        },
    }


def _kernel_settings(lang: str) -> dict[str, object]:
    return {"loadPyodideOptions": {"packages": _PRELOADED, "env": {"DYNASTY_LANG": lang}}}


def _build_page(built: Files, scripts_folder: str, app: str, lang: str) -> Files:
    """A copy of one of Jupyter Notebook's pages for one language, because the locale can be set only per page."""
    config = json.loads(built[f"{app}/jupyter-lite.json"])
    folder = app + _SUFFIXES[lang]
    config["jupyter-config-data"] |= {
        "litePluginSettings": {_KERNEL_PLUGIN: _kernel_settings(lang)},
        "settingsOverrides": {"@jupyterlab/translation-extension:plugin": {"locale": _LOCALES[lang]}},
    }
    bar = render_template(
        "notebook_bar.html", app=app, lang=lang, suffix=_SUFFIXES[lang], scripts_folder=scripts_folder
    )
    return {
        f"{folder}/index.html": built[f"{app}/index.html"].replace(b"</body>", bar + b"</body>"),
        f"{folder}/jupyter-lite.json": json.dumps(config).encode(),
        **{f"{folder}/{name}": built[f"{app}/{name}"] for name in ("jupyter-lite.ipynb", "favicon.ico")},
    }


def build_jupyterlite(downloads: Downloads, scripts_folder: str, scratch: Path) -> Files:
    """JupyterLite's files, with the pinned extensions only and not those that happen to be installed."""
    notebooks = {
        f"files/{_notebook_name(lang)}": json.dumps(build_notebook(lang), indent=1).encode() for lang in LANGUAGES
    }
    options = {
        "apps": _APPS,
        "output_dir": "built",
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": ["federated_extensions"],
        "disable_addons": ["jupyterlite-pyodide-kernel-piplite", "jupyterlite-pyodide-kernel-pyodide"],
        "federated_extensions": [str(downloads.wheel_path(name)) for name in load_pins()["wheels"]["extensions"]],
    }
    configs = {
        "jupyter_lite_config.json": {"LiteBuildConfig": options},
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": _settings(scripts_folder)},
    }
    write_files(scratch, notebooks | {name: json.dumps(config).encode() for name, config in configs.items()})
    run_command([sys.executable, "-m", "jupyterlite_core", "build"], "site_lite_failed", scratch)
    output = scratch / "built"
    built = {path.relative_to(output).as_posix(): path.read_bytes() for path in output.rglob("*") if path.is_file()}
    pages: Files = {}
    for app, lang in product(_APPS, LANGUAGES):
        pages |= _build_page(built, scripts_folder, app, lang)
    return {f"{FOLDER}/{name}": content for name, content in (built | pages).items()}
