"""The command and the wheel."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLES

from dynasty_nb import cli, text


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
from dynasty_nb import find_rule, ui
from dynasty_nb.jupyter import launch
assert "site" in launch.PACKAGE_DIR.parts and ui.dispute("raising") and ui.course() and find_rule("debt")
assert list(launch.PACKAGE_DIR.glob("jupyter/data/ru/labconfig/*.json"))
launch.prepare_notebook_folder(None)"""
    mine = tmp_path / "Мои документы/Dynasty/ru/01-tutorial.ipynb"
    mine.parent.mkdir(parents=True)
    mine.write_text("edited")
    subprocess.run([sys.executable, "-c", code, mine.parents[2]], cwd="site", check=True)
    copies = {path.relative_to(mine.parents[1]) for path in mine.parents[1].glob("*/*.ipynb")}
    ours = {path.relative_to(ROOT / "notebooks") for path in ROOT.glob("notebooks/*/*.ipynb")}
    assert mine.read_text() == "edited" and copies == ours | {Path("ru/01-tutorial.new.ipynb")}
