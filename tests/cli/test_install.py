"""`tools/run.py`, and the editable install that it makes. `.ci/wine` runs the two for real."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import build_backend
import pytest
import run
from helpers import ROOT

PROJECT = """
[project]
name = "dynasty-nb"
version = "1"
[tool.hatch.build.targets.wheel]
shared-data = { "extension" = "share/extension" }
"""
MAIN = """
import sys
from . import WORD, __file__
assert sys.meta_path[0].find_spec("dynasty_nb").origin == __file__  # where Tab completion looks
print(WORD, ascii(__file__))
"""


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    root = tmp_path / "Иван's"
    files = {
        "pyproject.toml": PROJECT,
        "extension/static/a.js": "1",
        "dynasty_nb/__init__.py": "from .part import WORD",
        "dynasty_nb/__main__.py": MAIN,
        "dynasty_nb/part.py": "WORD = 'old'",
    }
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)
    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "ENVIRONMENT", root / ".venv")
    monkeypatch.setattr(run, "PYTHON", root / ".venv/python")
    return root


@pytest.fixture
def installs(checkout, monkeypatch):
    """What pip has been asked to install."""
    asked = []
    monkeypatch.setattr(run.venv, "create", lambda folder, **_: folder.mkdir(exist_ok=True))
    monkeypatch.setattr(run.subprocess, "call", lambda command, **_: asked.append(command[-1]))
    return asked


def test_an_editable_install_runs_the_checkouts_code_with_no_pth_file(checkout, tmp_path, monkeypatch):
    assert 'build-backend = "build_backend"' in (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    monkeypatch.chdir(checkout)
    with zipfile.ZipFile(tmp_path / build_backend.build_editable(str(tmp_path))) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info" not in name}
        wheel.extractall(tmp_path / "packages")
    assert names == {"dynasty_nb/__init__.py", "dynasty_nb-1.data/data/share/extension/static/a.js"}
    Path("dynasty_nb/part.py").write_text("WORD = 'new'")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "packages")}
    said = subprocess.check_output([sys.executable, "-SPm", "dynasty_nb"], env=environment, text=True)
    assert said == f"new {str(checkout / 'dynasty_nb/__init__.py')!a}\n"


def test_it_installs_again_only_when_the_install_is_out_of_date(checkout, installs, tmp_path, monkeypatch):
    run.install("[test]")
    (checkout / "dynasty_nb/part.py").write_text("WORD = 'new'")
    run.install("[test]")
    assert installs == [".[test]"]
    for script, extras in (("2", ""), ("1", "[test]")):
        (checkout / "extension/static/a.js").write_text(script)
        run.install(extras)
    assert installs == [".[test]", ".", ".[test]"]
    monkeypatch.setattr(run, "ROOT", copy := shutil.copytree(checkout, tmp_path / "copy"))
    monkeypatch.setattr(run, "ENVIRONMENT", copy / ".venv")
    run.install("[test]")
    assert len(installs) == 4


def test_the_pth_file_of_an_earlier_install_is_removed(checkout, installs):
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(run.ENVIRONMENT)}))
    packages.mkdir(parents=True)
    for name in ("_dynasty_nb.pth", "other.pth"):
        (packages / name).touch()
    (run.ENVIRONMENT / "installed").write_text(PROJECT)
    run.install("")
    assert [path.name for path in packages.iterdir()] == ["other.pth"] and installs == ["."]
