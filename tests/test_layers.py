"""The shape of the package. import-linter's contracts are in pyproject.toml."""

import ast
import os
import subprocess
import sys

import pytest
from helpers import ROOT

PACKAGE = ROOT / "dynasty_nb"
ABOVE_THE_ENGINE = [path for path in PACKAGE.rglob("*.py") if "engine" not in path.relative_to(PACKAGE).parts]


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def test_imports_point_down_and_make_no_circle():
    code = "from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))"
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", code], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def test_nothing_above_the_engine_reaches_into_it():
    private = {
        node.attr
        for path in (PACKAGE / "engine").rglob("*.py")
        for node in nodes(path)
        if isinstance(node, ast.Attribute) and node.attr.startswith("_") and not node.attr.startswith("__")
    } - {"_replace", "_asdict", "_fields"}
    reached = [
        f"{path.name}:{node.lineno}"
        for path in ABOVE_THE_ENGINE
        for node in nodes(path)
        if isinstance(node, ast.Attribute) and node.attr in private and ast.unparse(node.value) not in ("self", "sys")
    ]
    assert "_state" in private and reached == []


def test_nothing_above_the_engine_compares_the_colours_of_cards():
    compared = [
        f"{path.name}:{node.lineno}"
        for path in ABOVE_THE_ENGINE
        if path.parent.name != "shelf"  # those are rules
        for node in nodes(path)
        if isinstance(node, ast.Compare)
        and isinstance(node.ops[0], ast.Eq | ast.NotEq)
        and any(getattr(side, "attr", "") == "colour" for side in (node.left, *node.comparators))
    ]
    assert compared == []


@pytest.mark.parametrize("folder", sorted({path.parent for path in PACKAGE.rglob("*.py")}), ids=lambda path: path.name)
def test_a_folder_has_under_twenty_files(folder):
    assert sum(path.is_file() for path in folder.iterdir()) < 20


def test_the_players_panels_need_nothing_heavy_or_compiled_and_no_thread_or_process():
    code = """
import _thread, asyncio, os, subprocess, sys, sysconfig, threading
from importlib.machinery import EXTENSION_SUFFIXES

def refuse(*_, **__):
    raise SystemExit("a thread or a process was asked for")

_thread.start_new_thread = threading.Thread.start = subprocess.Popen.__init__ = os.fork = refuse
sys.modules["charset_normalizer"] = None  # bs4 imports it where it happens to be installed
sys.modules["markupsafe._speedups"] = None  # optional
from clicks import click, legal_cards, move, words
from dynasty_nb import Edition, Game, find_rule, ui

async def use_them():
    table = ui.play(["You", "steady", "strong"], edition=Edition.short(), pace=0, seed=1)
    move(table)
    while not legal_cards(table):
        await asyncio.sleep(0.01)
    click(table, "hint")
    while "Best" not in words(table, "advice"):
        await asyncio.sleep(0.01)
    panels = [table, ui.play(), ui.course(), ui.dispute("raising"), ui.rule_book(), ui.agreement(), ui.referee()]
    panels += [ui.editor(edition=Edition.default().with_city("x", good="furs", routes=["tver"])), ui.replay(), ui.app()]
    panels += [ui.lesson("city"), ui.quiz(), ui.first_game(), ui.puzzles()]
    assert find_rule("who goes first")
    assert all(panel._repr_mimebundle_() and not words(panel, "alert") for panel in panels)

asyncio.run(use_them())
data = Edition.default().to_data()
data["cities"] = {id: {"good": city["good"]} for id, city in data["cities"].items()}
game = Game(2, edition=Edition.from_data(data))
while not game.over:
    game.play(game.legal_moves()[0])
assert "Where the money came from" in words(ui.play(resume=game))
files = {name: getattr(module, "__file__", None) or "" for name, module in sys.modules.items()}
installed = sysconfig.get_path("platlib")
print(*{name.partition(".")[0] for name, file in files.items()
        if file.startswith(installed) and file.endswith(tuple(EXTENSION_SUFFIXES))})
assert not {"matplotlib", "numpy", "pandas", "scipy", "PIL"} & set(sys.modules)"""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests"), "DYNASTY_LANG": "en"}
    compiled = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True, timeout=120)
    assert compiled.split() == ["pydantic_core"]


def test_the_process_that_checks_a_pupils_code_loads_nothing_heavy():
    code = """
import sys, dynasty_nb.workers.worker
from dynasty_nb.teach.exercises import check
print(*{"matplotlib", "pandas", "scipy", "nbformat", "ipywidgets"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_the_first_line_of_a_notebook_does_not_load_the_reader_of_notebooks():
    code = """
import sys
from dynasty_nb import *
from dynasty_nb.teach.exercises import check, grade
print("nbformat" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False"]


def test_a_worker_process_does_not_load_pydantic():
    code = "import sys, dynasty_nb.workers.worker; print('pydantic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False"]


def test_playing_loads_nothing_heavy_and_is_the_same_in_every_process():
    code = """
import sys
from dynasty_nb import Game, bots
game, bot = Game(3, seed=1), bots.make("strong", simulations=40)
while not game.over:
    game.play(bot.choose(game.view(game.to_move)))
assert not {"matplotlib", "ipywidgets", "pandas"} & set(sys.modules)
print(game.moves, [game.tracks(seat) for seat in game.seats])"""
    first, second = (
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": n}) for n in "12"
    )
    assert first == second
