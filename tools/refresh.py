"""Runs the notebooks and stores their outputs, then writes the guide pages.

python tools/refresh.py [NOTEBOOK ...]
Widget views are removed, so that a notebook that has not been run shows each panel's picture.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from dynasty_nb import cli

ROOT = Path(__file__).parent.parent
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DYNASTY_HOME"] = folder
        client = NotebookClient(notebook, record_timing=False, store_widget_state=False, coalesce_streams=True)
        client.execute(cwd=folder)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        cell.metadata["deletable"] = False  # JupyterLab's `d d` stays live after a click on a panel
        if cell.cell_type == "code":
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET_VIEW, None)
            # All that a progress bar leaves behind is blanks.
            cell.outputs = [output for output in cell.outputs if output.get("text", "x").split("\r")[-1].strip()]
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for notebook_path in [Path(name) for name in sys.argv[1:]] or sorted(ROOT.glob("notebooks/*/*.ipynb")):
        start = time.monotonic()
        refresh(notebook_path)
        print(f"{notebook_path.parent.name}/{notebook_path.name}: {time.monotonic() - start:.0f} s", flush=True)
    if not sys.argv[1:]:
        cli.main(["guide", f"--dir={ROOT / 'docs'}"])
