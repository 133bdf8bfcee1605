"""The layers, the command and the wheel."""

import ast
import os
import subprocess
import sys
import zipfile
from importlib.util import resolve_name
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLES

from dynasty_nb import cli, text

MAY_IMPORT = {
    "engine": set(),
    "text": {"engine"},
    "bots": {"engine", "text"},
    **{layer: {"engine", "text", "bots"} for layer in ("teach", "lab", "draw")},
    "ui": {"engine", "text", "bots", "teach", "lab", "draw"},
}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_one_way(layer):
    imported = set()
    for path in (ROOT / "dynasty_nb" / layer).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), f"dynasty_nb.{layer}")
                imported |= {f"{module}.{alias.name}" for alias in node.names}
            elif isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
    assert {name.split(".")[1] for name in imported if name.startswith("dynasty_nb.")} <= MAY_IMPORT[layer] | {layer}
    assert (layer == "ui") == any(name.startswith("ipywidgets") for name in imported)


def test_playing_loads_nothing_heavy_and_is_the_same_in_every_process():
    code = """
import sys
from dynasty_nb import Game, bots
game, bot = Game(3, seed=1), bots.make("strong", simulations=40)
while not game.over:
    game.play(bot.choose(game.view(game.to_move)))
assert not {"matplotlib", "ipywidgets", "pandas"} & set(sys.modules)
print(game.moves)"""
    first, second = (
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": n}) for n in "12"
    )
    assert first == second


@pytest.mark.parametrize(
    ("name", "understood"),
    [
        ("edition-1.toml", "18 cities"),
        ("edition-1.xlsx", "Battles: neva"),
        ("agreement-1.toml", "Price of a point: 50"),
        ("save-1.json", "60 moves"),
    ],
)
def test_check_prints_what_it_understood(name, understood, capsys):
    assert cli.main(["check", str(SAMPLES / name)]) == 0 and understood in capsys.readouterr().out


def test_check_fails_with_the_problems_and_no_traceback():
    Path("box.toml").write_bytes((SAMPLES / "edition-1.toml").read_bytes().replace(b'"tver"]', '"Твер"]'.encode()))
    command = [sys.executable, "-X", "utf8", "-m", "dynasty_nb", "check", "box.toml", "--lang", "ru"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and "Может быть, «Тверь»" in done.stderr and "Traceback" not in done.stderr


def test_check_reads_a_file_that_needs_rules_written_in_code(capsys):
    Path("a.toml").write_text('gift = 5\nextras = ["plague"]')
    assert cli.main(["check", "a.toml"]) == 0 and "written in code: plague" in capsys.readouterr().out
    Path("a.toml").write_text('gift = -5\nextras = ["plague"]')
    assert cli.main(["check", "a.toml"]) == 1 and "gift" in capsys.readouterr().err


def test_the_default_language_is_the_systems(monkeypatch):
    for name in ("DYNASTY_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    for value, lang in (("ru_RU.UTF-8", "ru"), ("de_DE.UTF-8", "en")):
        monkeypatch.setenv("LANG", value)
        assert text.system_language() == lang


def test_a_wheel_copies_its_notebooks_and_never_overwrites_edits(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall("site")
    code = """
import sys, platformdirs
platformdirs.user_documents_dir = lambda: sys.argv[1]
from dynasty_nb import launch, ui
assert "site" in launch.PACKAGE.parts and ui.dispute("raising") and ui.course()
launch.notebook_folder(None)"""
    mine = tmp_path / "Мои документы/Dynasty/ru/01-tutorial.ipynb"
    mine.parent.mkdir(parents=True)
    mine.write_text("edited")
    subprocess.run([sys.executable, "-c", code, mine.parents[2]], cwd="site", check=True)
    assert mine.read_text() == "edited" and len(list(mine.parents[1].glob("*/*.ipynb"))) == len(
        list(ROOT.glob("notebooks/*/*.ipynb"))
    )
