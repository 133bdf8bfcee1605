"""The command and the wheel."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLES

from dynasty_nb import cli, text
from dynasty_nb.cli.options import COMMAND_OPTIONS, parse_options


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
    command = [sys.executable, "-m", "dynasty_nb", "check", "box.toml", "--lang", "ru"]
    as_on_windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, env=as_on_windows, capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and "Может быть, «Тверь»" in done.stderr and "Traceback" not in done.stderr


def test_check_reads_a_file_that_needs_rules_written_in_code(capsys):
    Path("a.toml").write_text('gift = 5\nextras = ["plague"]')
    assert cli.main(["check", "a.toml"]) == 0 and "written in code: plague" in capsys.readouterr().out
    Path("a.toml").write_text('gift = -5\nextras = ["plague"]')
    assert cli.main(["check", "a.toml"]) == 1 and "gift" in capsys.readouterr().err


def printed_on_exit(arguments, capsys, status):
    with pytest.raises(SystemExit) as stop:
        cli.main(arguments)
    assert stop.value.code == status
    return " ".join(" ".join(capsys.readouterr()).split())


@pytest.mark.parametrize("command", COMMAND_OPTIONS)
def test_each_command_has_a_help_with_only_its_own_options_in_either_language(command, capsys):
    english = printed_on_exit([command, "--help"], capsys, 0)
    own = {"help", "lang", *(name.replace("_", "-") for name in COMMAND_OPTIONS[command])}
    assert f"dynasty {command}" in english and set(re.findall(r"--([a-z-]+)", english)) - {"name"} == own
    assert text.say(f"cli.about_{command}", "en") in printed_on_exit(["-h"], capsys, 0)
    assert text.say(f"cli.about_{command}", "ru") in printed_on_exit(["--help", "--lang=ru", command], capsys, 0)


def test_options_may_stand_before_the_command_and_their_values_are_not_taken_for_it():
    options = parse_options(["--port", "9000", "--dir", "kit", "--no-browser", "--theme=dark", "app", "--address=::1"])
    assert (options.command, options.port, options.dir, options.no_browser) == ("app", 9000, Path("kit"), True)
    assert (options.theme, options.address) == ("dark", "::1")
    assert (parse_options(["app"]).address, parse_options(["app"]).theme) == (None, "system")
    options = parse_options(["--edition", "app", "check", "--lang", "en", "kit"])
    assert (options.command, options.edition, options.file) == ("check", Path("app"), Path("kit"))
    options = parse_options(["--dir", "app", "--ServerApp.ip=::1", "--debug"])
    assert (options.command, options.passed_on) == ("lab", ["--ServerApp.ip=::1", "--debug"])
    assert parse_options(["lab", "--browser", "firefox", "--port", "1"]).passed_on == ["--browser", "firefox"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("app --Voila.ip=0.0.0.0", "does not take: --Voila.ip=0.0.0.0. See dynasty app --help"),
        ("--theme=dark", "does not take: --theme=dark"),
        ("--paper A4 lab", "--paper"),
        ("app --theme=blue", "blue"),
        ("app folder", "folder"),
        ("site --port 0 --no-browser", "Add --serve, or leave out: --port, --no-browser"),
        ("lab --ip=::1 folder", "does not take: folder"),
        ("check", "FILE"),
        ("ap", "'app'"),
    ],
)
def test_a_wrong_command_line_is_refused_by_name(arguments, named, capsys):
    assert named in printed_on_exit(arguments.split(), capsys, 2)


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
