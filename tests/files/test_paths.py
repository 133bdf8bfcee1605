"""A path as people paste it, and what an error says about it."""

import errno
import re
import sys
from pathlib import Path

import pytest
from clicks import click, find, words
from helpers import SAMPLES

from dynasty_nb import DynastyError, Edition, Game, Rules, cli, ui, use_language
from dynasty_nb.cli.options import parse_options
from dynasty_nb.files import paths
from dynasty_nb.files.paths import as_path

SAVERS = {
    "box.toml": Edition.short().save,
    "box.xlsx": Edition.short().save,
    "rules.toml": Rules(gift=7).save,
    "game.json": Game(seed=7).save,
    "sheet.html": lambda path: ui.rule_sheet().save(path),
}
LOADERS = (Edition.load, Rules.load, Game.load)


def message(call, path, lang="en"):
    use_language(lang)
    with pytest.raises(DynastyError) as refused:
        call(path)
    return str(refused.value)


def refuse_to_open(monkeypatch, name, failure):
    """As Windows does with a file that Excel has open."""
    usual = Path.open

    def open_file(path, *arguments, **options):
        if path.name == name:
            raise failure
        return usual(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_file)
    monkeypatch.setattr(paths, "RETRY_DELAYS", ())


@pytest.mark.parametrize("pasted", ['"{}"', ' "{}"\n', "'{}'", '{}"', '"{}', "\u202a{}"])
def test_a_path_loses_what_it_was_pasted_with(pasted, tmp_path):
    file = tmp_path / "Д'Артаньян и я" / "набор.toml"
    assert as_path(pasted.format(file)) == as_path(Path(pasted.format(file))) == file


def test_quotes_that_belong_to_a_name_stay():
    Path("'7A'").mkdir()
    for name in ("'7A'", "«Русь»", 'Набор "Русь"', "pupils'", '""'):
        assert as_path(name) == Path(name)


def test_a_quoted_path_is_saved_and_loaded(tmp_path):
    quoted = {name: f'"{tmp_path / "Мои игры" / name}"' for name in SAVERS}
    for name, save in SAVERS.items():
        save(quoted[name])
    assert {path.name for path in Path("Мои игры").iterdir()} == set(SAVERS)
    game = Game(2, quoted["rules.toml"], quoted["box.xlsx"])
    assert game.rules.gift == Game.load(quoted["game.json"]).seed == 7 and game.edition == Edition.short()
    assert "Did you mean “box.toml”" in message(Edition.short().save, '"box.csv"')


def test_a_quoted_path_works_in_fields():
    editor = ui.editor()
    find(editor, "path").value = f' "{Path("Мой набор").absolute()}" '
    click(editor, "save")
    assert Edition.load("Мой набор.toml") == Edition.default()
    replay = ui.replay()
    find(replay, "path").value = f'"{SAMPLES / "save-1.json"}"'
    click(replay, "open")
    assert "Ольга" in words(replay)


def test_a_quoted_path_works_on_the_command_line():
    assert cli.main(["check", f'"{SAMPLES / "save-1.json"}"']) == 0
    options = parse_options(["kit", '--dir=My kits"', '--rules="a b.toml"', "--edition", "'c.xlsx'"])
    assert (options.dir, options.rules, options.edition) == (Path("My kits"), Path("a b.toml"), Path("c.xlsx"))


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize("load", LOADERS)
def test_a_failed_read_names_the_file_once(load, lang, monkeypatch):
    Path("folder.x").mkdir()
    for name, content in {"empty.x": "", "damaged.x": "[[", "locked.x": "a"}.items():
        Path(name).write_text(content)
    refuse_to_open(monkeypatch, "locked.x", PermissionError(errno.EACCES, "Permission denied", "locked.x"))
    for name in ("missing.x", "folder.x", "empty.x", "damaged.x", "locked.x", "damaged.x/inside.x", "a" * 300):
        assert message(load, name, lang).count(Path(name).name) == 1


@pytest.mark.parametrize("failure", [PermissionError(errno.EACCES, "denied"), OSError(errno.EIO, "I/O error")])
@pytest.mark.parametrize("name", SAVERS)
def test_a_save_over_a_file_that_does_not_open_is_a_failure_to_write(name, failure, monkeypatch):
    Path(name).write_text("mine")
    refuse_to_open(monkeypatch, name, failure)
    for lang, verb in (("en", "cannot be written"), ("ru", "Не удаётся записать")):
        said = message(SAVERS[name], name, lang)
        assert verb in said and said.count(name) == 1


def test_the_editor_too_says_that_it_cannot_write(monkeypatch):
    editor = ui.editor()
    Path("held.xlsx").write_text("mine")
    refuse_to_open(monkeypatch, "held.xlsx", PermissionError(errno.EACCES, "denied"))
    find(editor, "path").value = "held.xlsx"
    click(editor, "save")
    assert "cannot be written" in words(editor, "alert") and words(editor, "alert").count("held.xlsx") == 1


@pytest.mark.parametrize("name", SAVERS)
def test_a_name_that_cannot_be_written_is_explained_in_the_users_language(name):
    Path("file").write_text("mine")
    said = message(SAVERS[name], f"file/{name}", "ru")
    assert "не получается создать папку" in said and said.count(name) == 1
    bad_name = ("why?" if sys.platform == "win32" else "a" * 300) + name
    assert re.fullmatch(r"Имя .* не подходит для файла: [^A-Za-z]*", message(SAVERS[name], bad_name, "ru"))
