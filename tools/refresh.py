"""Writes the notebooks that have a source, runs them and stores their outputs; then the pictures, guides and kits.

python tools/refresh.py [NOTEBOOK ...]
A Russian notebook takes its code from the English one. Widget views are removed, so that a notebook that has not been
run shows each panel's picture.
"""

import base64
import io
import json
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import pages
import shipped_cells
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

from dynasty_nb import Rules, cli, ui
from dynasty_nb.jupyter import notebook_upgrade
from dynasty_nb.text import LANGUAGES
from dynasty_nb.ui.widgets.panel import WIDGET_VIEW_MIME

ROOT = Path(__file__).parent.parent
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
LAB_PLOT = r'(?<=src="data:image/png;base64,)[^"]+(?=" style="max-width:100%")'  # in the HTML of a result of the lab
# For each picture in the manual, its notebook and some code of the cell that draws it.
PICTURES = {
    "share.en": ("en/09-dice-and-decisions", "plot_share(outcomes"),
    "share.ru": ("ru/09-dice-and-decisions", "plot_share(outcomes"),
    "map": ("en/10-map-as-a-graph", "nx.betweenness_centrality"),
    "standings": ("en/11-write-a-bot", "tournament(entrants"),
    "table.en": ("en/01-tutorial", 'plot_lesson("table")'),
    "table.ru": ("ru/01-tutorial", 'plot_lesson("table")'),
}


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def from_its_source(path: Path) -> NotebookNode:
    lang = path.parent.name
    if cells := pages.written(lang).get(path.stem):
        return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    notebook, english = (nbformat.read(each, as_version=4) for each in (path, path.parent.parent / "en" / path.name))
    for cell, original in zip(code_cells(notebook), code_cells(english), strict=True):
        cell.source = original.source.replace('use_language("en")', f'use_language("{lang}")')
        cell.metadata = original.metadata
    return notebook


def with_a_palette(png: str) -> str:
    """A third of the size, and the eye cannot tell."""
    picture, stored = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB"), io.BytesIO()
    picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(stored, "png", optimize=True)
    return base64.b64encode(stored.getvalue()).decode()


def without_progress(printed: str) -> str:
    """A progress bar writes over its line, and leaves blanks."""
    left = "\n".join(line.split("\r")[-1] for line in printed.split("\n")).rstrip(" ")
    return left if left.strip() else ""


def refresh(path: Path) -> None:
    notebook = from_its_source(path)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DYNASTY_HOME"] = folder
        client = NotebookClient(notebook, record_timing=False, store_widget_state=False, coalesce_streams=True)
        client.execute(cwd=folder)
    notebook.metadata.language_info = {"name": "python"}
    notebook.metadata[notebook_upgrade.RELEASE_KEY] = notebook_upgrade.source_fingerprint(notebook)
    for cell in notebook.cells:
        cell.metadata["deletable"] = False  # JupyterLab's `d d` stays live after a click on a panel
    for cell in code_cells(notebook):
        for data in (output.get("data", {}) for output in cell.outputs):
            data.pop(WIDGET_VIEW_MIME, None)
            if "image/png" in data:
                data["image/png"] = with_a_palette(data["image/png"])
            if "text/html" in data:
                data["text/html"] = re.sub(LAB_PLOT, lambda png: with_a_palette(png[0]), data["text/html"])
        for output in (output for output in cell.outputs if "text" in output):
            output.text = without_progress(output.text)
        cell.outputs = [output for output in cell.outputs if output.get("text") != ""]
    nbformat.write(notebook, path)


def record_the_notebooks() -> None:
    stored = [
        notebook_upgrade.content_digest(nbformat.read(path, as_version=4)) for path in ROOT.glob("notebooks/*/*.ipynb")
    ]
    notebook_upgrade.HASHES_PATH.write_text(
        json.dumps(notebook_upgrade.known_hashes() | {"stored": sorted(stored)}, indent=1) + "\n"
    )
    shipped_cells.PATH.write_text(json.dumps(shipped_cells.collect(), ensure_ascii=False, indent=1) + "\n", "utf-8")


def write_the_pictures() -> None:
    """The manual's are figures of the notebooks, so that they never show what the product does not."""
    (folder := ROOT / "docs" / "pictures").mkdir(exist_ok=True)
    for name, (notebook, code) in PICTURES.items():
        cells = code_cells(nbformat.read(ROOT / "notebooks" / f"{notebook}.ipynb", as_version=4))
        data = next(cell for cell in cells if code in cell.source).outputs[-1].data
        png = data.get("image/png") or with_a_palette(re.findall('image/png;base64,([^"]+)', data["text/html"])[0])
        (folder / f"{name}.png").write_bytes(base64.b64decode(png))


if __name__ == "__main__":
    for notebook_path in [Path(name) for name in sys.argv[1:]] or sorted(ROOT.glob("notebooks/*/*.ipynb")):
        start = time.monotonic()
        refresh(notebook_path)
        print(f"{notebook_path.parent.name}/{notebook_path.name}: {time.monotonic() - start:.0f} s", flush=True)
    record_the_notebooks()
    write_the_pictures()
    for earlier in [*ROOT.glob("docs/guide.*.html"), *ROOT.glob("docs/kit.*.pdf")]:
        earlier.unlink()  # or each would be kept as a backup
    cli.main(["guide", f"--dir={ROOT / 'docs'}"])
    for language in LANGUAGES:
        ui.print_kit(Rules(), lang=language).save(ROOT / "docs" / f"kit.{language}.pdf")
