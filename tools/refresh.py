"""Writes the notebooks that have a source, runs them all and stores their outputs, then writes the guides and kits.

python tools/refresh.py [NOTEBOOK ...]
A Russian notebook takes its code from the English one. Widget views are removed, so that a notebook that has not been
run shows each panel's picture.
"""

import base64
import io
import json
import os
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import pages
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

from dynasty_nb import Rules, cli, ui
from dynasty_nb.cli import shipped
from dynasty_nb.text import LANGUAGES
from dynasty_nb.ui.kit.panel import WIDGET_VIEW

ROOT = Path(__file__).parent.parent
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def from_its_source(path: Path) -> NotebookNode:
    lang = path.parent.name
    if cells := pages.written(lang).get(path.stem):
        return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    notebook, english = (nbformat.read(each, as_version=4) for each in (path, path.parent.parent / "en" / path.name))
    for cell, original in zip(code_cells(notebook), code_cells(english), strict=True):
        cell.source = original.source.replace('use_language("en")', f'use_language("{lang}")')
    return notebook


def with_a_palette(png: str) -> str:
    """A third of the size, and the eye cannot tell."""
    picture, stored = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB"), io.BytesIO()
    picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(stored, "png", optimize=True)
    return base64.b64encode(stored.getvalue()).decode()


def refresh(path: Path) -> None:
    notebook = from_its_source(path)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DYNASTY_HOME"] = folder
        client = NotebookClient(notebook, record_timing=False, store_widget_state=False, coalesce_streams=True)
        client.execute(cwd=folder)
    notebook.metadata.language_info = {"name": "python"}
    notebook.metadata[shipped.RELEASE] = shipped.fingerprint(notebook)
    for cell in notebook.cells:
        cell.metadata["deletable"] = False  # JupyterLab's `d d` stays live after a click on a panel
    for cell in code_cells(notebook):
        for data in (output.get("data", {}) for output in cell.outputs):
            data.pop(WIDGET_VIEW, None)
            if "image/png" in data:
                data["image/png"] = with_a_palette(data["image/png"])
        # All that a progress bar leaves behind is blanks.
        cell.outputs = [output for output in cell.outputs if output.get("text", "x").split("\r")[-1].strip()]
    nbformat.write(notebook, path)


def record_the_notebooks() -> None:
    stored = [shipped.digest(nbformat.read(path, as_version=4)) for path in ROOT.glob("notebooks/*/*.ipynb")]
    shipped.RECORD.write_text(json.dumps(shipped.record() | {"stored": sorted(stored)}, indent=1) + "\n")


if __name__ == "__main__":
    for notebook_path in [Path(name) for name in sys.argv[1:]] or sorted(ROOT.glob("notebooks/*/*.ipynb")):
        start = time.monotonic()
        refresh(notebook_path)
        print(f"{notebook_path.parent.name}/{notebook_path.name}: {time.monotonic() - start:.0f} s", flush=True)
    record_the_notebooks()
    cli.main(["guide", f"--dir={ROOT / 'docs'}"])
    for language in LANGUAGES:
        ui.print_kit(Rules(), lang=language).save(ROOT / "docs" / f"kit.{language}.pdf")
