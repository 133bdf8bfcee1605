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
        if isinstance(node, ast.Attribute) and node.attr in private and ast.unparse(node.value) != "self"
    ]
    assert "_state" in private and reached == []


def test_nothing_above_the_engine_compares_the_colours_of_cards():
    compared = [
        f"{path.name}:{node.lineno}"
        for path in ABOVE_THE_ENGINE
        for node in nodes(path)
        if isinstance(node, ast.Compare)
        and isinstance(node.ops[0], ast.Eq | ast.NotEq)
        and any(getattr(side, "attr", "") == "colour" for side in (node.left, *node.comparators))
    ]
    assert compared == []


@pytest.mark.parametrize("folder", sorted({path.parent for path in PACKAGE.rglob("*.py")}), ids=lambda path: path.name)
def test_a_folder_has_under_twenty_files(folder):
    assert sum(path.is_file() for path in folder.iterdir()) < 20


def test_playing_loads_nothing_heavy_and_is_the_same_in_every_process():
    code = """
import sys
from dynasty_nb import Game, bots
game, bot = Game(3, seed=1), bots.make("strong", simulations=40)
while not game.over:
    game.play(bot.choose(game.view(game.to_move)))
assert not {"matplotlib", "ipywidgets", "pandas", "rapidfuzz"} & set(sys.modules)
print(game.moves)"""
    first, second = (
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": n}) for n in "12"
    )
    assert first == second
