"""`--rules variant.py`: what is run, what is never run, and what a faulty file is told."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from helpers import VARIANT
from pypdf import PdfReader

from dynasty_nb import DynastyError, Game, Rules, cli, ui
from dynasty_nb.cli.rules_option import load_rules_option
from dynasty_nb.files import website
from dynasty_nb.server import app as server
from dynasty_nb.ui.panels.my_files.import_export import import_file
from dynasty_nb.website.build.club import read_club
from dynasty_nb.website.runtime import app as site_app
from dynasty_nb.workspace import Workspace

LIGHT = VARIANT.replace("import *", "import BANK, Rules, rule, shelf")
LEAVES_A_TRACE = "open('ran', 'w').close()\nfrom dynasty_nb import Rules\nrules = Rules()\n"


@pytest.mark.parametrize(
    ("name", "encoding", "newline"),
    [("v.py", "utf-8", "\n"), ("V.PY", "utf-8-sig", "\r\n"), ("мой.py", "cp1251", "\r\n"), ("v.py", "utf-16", "\r\n")],
)
def test_a_file_is_read_however_notepad_has_saved_it(name, encoding, newline):
    Path(name).write_text(LIGHT, encoding=encoding, newline=newline)
    rules = load_rules_option(Path(name))
    assert repr(rules) == "Rules(start_coins=777, extras=[dowry, shelf.trumps])"
    assert rules.extras[0].text.ru == "Каждый получает приданое."


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("x = 1\nrules = Rules(\n", "Line 2, “rules = Rules(”: SyntaxError"),
        ("def f():\npass", "Line 2, “pass”: IndentationError"),
        ("\nimport beside", "Line 2, “import beside”: ModuleNotFoundError: No module named 'beside'"),
        ("from dynasty_nb import Rules\nrules = Rules(gfit=1)", "Line 2, “rules = Rules(gfit=1)”: "),
        ("def f():\n    1 / 0\nf()", "Line 2, “1 / 0”: ZeroDivisionError"),
        ("raise SystemExit(0)", "Line 1, “raise SystemExit(0)”: SystemExit"),
        ("Rules = 1", "does not define the name rules"),
        ("\nrules = [1]", "Line 2, “rules = [1]”: rules must be made with Rules(...), but here it is [1]"),
        ("", "empty"),
    ],
)
@pytest.mark.parametrize("command", ["app", "kit", "site"])
def test_a_faulty_file_is_told_its_line_and_cause(command, source, told, capsys):
    Path("beside.py").write_text(LEAVES_A_TRACE)
    Path("variant.py").write_text(source)
    assert cli.main([command, "--rules", "variant.py", "--dir", "out"]) == 1
    said = capsys.readouterr().err
    assert told in said and "variant.py" in said and not Path("out").exists() and not Path("ran").exists()


def test_the_kit_has_the_variant():
    Path("variant.py").write_text(LIGHT, encoding="utf-8")
    assert cli.main(["kit", "--rules", "variant.py", "--parts", "changes"]) == 0
    text = "".join(page.extract_text() for page in PdfReader("changes.en.pdf").pages)
    assert "Everyone gets a dowry." in text and "777" in text


def test_the_app_is_given_the_named_file_and_no_other(monkeypatch):
    served = []

    async def serve(context, *_):
        served.append(context.workspace.agreement().read_rules())

    monkeypatch.setattr(server, "serve", serve)
    Path("variant.py").write_text(LIGHT, encoding="utf-8")
    assert cli.main(["app", "--rules", "variant.py", "--dir", "mine"]) == 0
    Path("variant.py").write_text(LEAVES_A_TRACE)  # the app has moved into its own folder
    Rules(gift=5).save("other.toml")
    assert cli.main(["app", "--dir", ".."]) == 0 and cli.main(["app", "--dir", "..", "--rules", "other.toml"]) == 0
    assert served[0].start_coins == 777 and served[1:] == [Rules(), Rules(gift=5)] and not Path("ran").exists()


@pytest.mark.parametrize("name", ["variant.py", "VARIANT.PY", "variant.py.txt"])
def test_nothing_else_runs_a_python_file(name, capsys):
    Path(name).write_text(LEAVES_A_TRACE)
    upload = partial(import_file, Workspace.current(), content=LEAVES_A_TRACE.encode(), score=Path("score.json"))
    for use in (Rules.load, partial(Game, 3), ui.rule_book, ui.print_kit, upload):
        with pytest.raises(DynastyError, match=r"(?i)dynasty app --rules variant\.py\."):
            use(name)
    assert cli.main(["check", name]) == 1 and "dynasty app --rules" in capsys.readouterr().err
    assert cli.main(["kit", "--edition", name]) == 1 and cli.main(["site", "--edition", name]) == 1
    Path("agreement.toml").write_text(f'extras = ["{name}", "variant", "variant.rules"]')
    assert cli.main(["kit"]) == 1 and not Path("ran").exists()


@pytest.mark.parametrize("line", ["import networkx as nx", "from dynasty_nb.lab import studies", "import os, tkinter"])
def test_a_site_refuses_an_import_that_a_browser_lacks(line):
    Path("variant.py").write_text(f"from dynasty_nb import Rules\ndef f():\n    {line}\nrules = Rules()")
    with pytest.raises(DynastyError, match="Line 3 imports what a visitor's browser does not have"):
        read_club(Path("variant.py"), None)


def test_a_site_runs_the_file_that_it_was_built_with_and_not_the_visitors(tmp_path, monkeypatch):
    monkeypatch.setattr(site_app, "stub_desktop_functions", bool)
    Path("Наши.PY").write_text(LIGHT, encoding="utf-16")
    club = read_club(Path("Наши.PY"), None)
    site = website.Website("https://club.test/", tmp_path, club.files, None, "dynasty.whl")
    site.folder.mkdir()
    (site.folder / "variant.py").write_text(LEAVES_A_TRACE)
    assert repr(site_app.load_variant(site).rules) == repr(club.rules) != "Rules()"
    assert site_app.load_variant(replace(site, bundled_files={})) is None and not Path("ran").exists()
