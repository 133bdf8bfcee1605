"""Lists the cells that the JupyterLab extension may run or hide, for its `shipped.json`.

A cell is listed if it has one of these tags:

- `imports`: the notebook's import cell. Without it, no other cell of that notebook is run or hidden.
- `auto-run`: it runs when the notebook opens. Its last line must give a panel, and it may use only the imports.
- `hide-input`, `hide-cell`: its code, or all of it, is hidden until *Show the code* is switched on. A figure, which
  has only the first of these, is also drawn again if its output has been cleared.
"""

import re
from pathlib import Path

import nbformat

from dynasty_nb.jupyter.launch import JUPYTER_DIR
from dynasty_nb.text import LANGUAGES, say

ROOT = Path(__file__).parent.parent
PATH = JUPYTER_DIR / "labextensions" / "dynasty-nb" / "static" / "shipped.json"
TAGS = ("imports", "auto-run", "hide-input", "hide-cell")
# By how its cell begins, the pixels that a panel is given before it starts: a little more than it takes on a laptop.
HEIGHTS = {
    'ui.contents("tutorial")': 190,
    'ui.contents("disputes")': 230,
    **{f'ui.lesson("{id}")': 445 for id in ("goal", "city", "moscow", "time")},  # these show the map
    'ui.lesson("tax")': 280,
    "ui.lesson": 350,
    "ui.quiz": 445,
    "ui.puzzles": 700,
    "ui.first_game": 620,
    "rules = ": 620,
    "ui.dispute": 240,
    "ui.agreement": 780,
    "play()": 380,
    "ui.replay": 80,
    "ui.rule_book": 620,
    "ui.referee": 430,
}


def collect() -> dict[str, object]:
    """The content of `shipped.json`, from the stored notebooks."""
    cells = {}
    for path in sorted(ROOT.glob("notebooks/*/*.ipynb")):
        for cell in nbformat.read(path, as_version=4).cells:
            if tags := [tag for tag in TAGS if tag in cell.metadata.get("tags", ())]:
                entry = {"source": cell.source, "type": cell.cell_type, "tags": tags}
                if "imports" in tags:
                    entry["lang"] = re.findall(r'use_language\("(\w+)"\)', cell.source)[0]
                elif "auto-run" in tags:
                    entry["height"] = next(HEIGHTS[start] for start in HEIGHTS if cell.source.startswith(start))
                assert cells.setdefault(cell.source, entry) == entry, f"tagged in two ways: {cell.source}"
    messages = {lang: {key: say(f"page.{key}", lang) for key in ("show_code", "starting")} for lang in LANGUAGES}
    return {"messages": messages, "cells": list(cells.values())}
