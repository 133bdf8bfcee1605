"""Writing never destroys what the user has not seen, and never makes what cannot be opened."""

import errno
import os
import stat
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest
from helpers import backdate, lock_for_a_moment, odd_box

from dynasty_nb import DynastyError, Edition, Game, Rules, simulate, ui
from dynasty_nb.files import paths, writing
from dynasty_nb.workspace.backups import BackupWarning

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="links and modes differ on Windows")
SAVERS = {
    "box.toml": lambda path: Edition.short().save(path),
    "box.xlsx": lambda path: Edition.short().save(path),
    "rules.toml": lambda path: Rules().save(path),
    "game.json": lambda path: Game().save(path),
    "sheet.html": lambda path: ui.rule_sheet().save(path),
    "games.csv": lambda path: simulate(1, max_tricks=1, progress=False).to_csv(path),
}
every_saver = pytest.mark.parametrize("name", SAVERS)


@every_saver
def test_a_read_only_file_is_left_alone(name):
    Path(name).write_text("mine")
    Path(name).chmod(stat.S_IREAD)
    with pytest.raises(DynastyError, match="marked read-only"):
        SAVERS[name](name)
    assert Path(name).read_text() == "mine" and len(list(Path().iterdir())) == 1


@every_saver
@pytest.mark.parametrize("ending", [".xls", ".ODS", ".pdf", ".docx"])
def test_another_programs_ending_is_refused(name, ending):
    with pytest.raises(DynastyError, match=f"cannot be saved as a {ending} file"):
        SAVERS[name](f"mine{ending}")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("name", "owner"), [("box.toml", Edition), ("box.xlsx", Edition), ("rules.toml", Rules), ("game.json", Game)]
)
def test_a_file_that_is_loaded_as_another_kind_is_named_for_what_it_is(name, owner):
    SAVERS[name](name)
    for other in {Edition, Rules, Game} - {owner}:
        with pytest.raises(DynastyError, match=f"(?s){name}.*opens with {owner.__name__}.load") as refusal:
            other.load(name)
        assert len(refusal.value.problems) == 1


def test_a_box_is_not_passed_off_as_csv_and_an_ending_of_ones_own_is_kept():
    with pytest.raises(DynastyError, match=r"Did you mean “box\.toml”"):
        Edition.short().save("box.csv")
    for name in ("box", "box.txt", "коробка 1.5"):
        Edition.short().save(name)
        assert Edition.load(name) == Edition.short()


@every_saver
@pytest.mark.parametrize("method", ["replace", "open"])
def test_a_file_that_is_locked_for_a_moment_is_waited_for(name, method, monkeypatch):
    Path(name).write_text("# mine")
    refusals = lock_for_a_moment(monkeypatch, method, name)
    with pytest.warns(BackupWarning):
        SAVERS[name](name)
    assert not refusals and Path(name).read_bytes() != b"# mine"
    assert [path.read_text() for path in Path().glob("*.backup-*")] == ["# mine"]


@pytest.mark.parametrize("method", ["replace", "open"])
def test_rules_that_waited_for_a_lock_load_as_they_were_saved(method, monkeypatch):
    Rules(gift=1).save("rules.toml")
    refusals = lock_for_a_moment(monkeypatch, method, "rules.toml")
    Rules(gift=2).save("rules.toml")
    assert Rules.load("rules.toml").gift == 2 and not refusals


def test_a_save_finds_the_gap_between_the_reads_of_a_program_that_keeps_opening_the_file(monkeypatch):
    waits, replace = [], Path.replace

    def replace_unless_open(path, target):
        if not 0.7 < sum(waits) < 0.75:
            raise PermissionError(errno.EACCES, "in use")
        return replace(path, target)

    monkeypatch.setattr(paths, "time", SimpleNamespace(sleep=waits.append))
    monkeypatch.setattr(Path, "replace", replace_unless_open)
    Game(seed=4).save("game.json")
    assert Game.load("game.json").seed == 4


def test_leftovers_are_tidied_but_not_another_writers_file(monkeypatch):
    abandoned = Path(f".dynasty-{'a' * 12}.tmp")
    for path in (abandoned, Path("notes.tmp")):
        path.write_text("half")
    backdate([abandoned, Path("notes.tmp")])
    sync, others = os.fsync, []

    def meanwhile(descriptor):
        monkeypatch.setattr(os, "fsync", sync)
        backdate(Path().glob(".dynasty-*"))  # so that only its lock protects the one being written
        Rules().save("other.toml")
        others.extend(Path().glob(".dynasty-*"))

    monkeypatch.setattr(os, "fsync", meanwhile)
    Game().save("game.json")
    assert len(others) == 1 and abandoned not in others
    assert {path.name for path in Path().iterdir()} == {"home", "game.json", "other.toml", "notes.tmp"}


def test_a_save_survives_other_writers_that_finish_whenever_its_file_is_not_yet_locked(monkeypatch):
    claim = writing._try_lock

    def late_claim(handle):
        with monkeypatch.context() as meanwhile:
            meanwhile.setattr(writing, "_try_lock", claim)
            Rules().save("other.toml")
        return claim(handle)

    monkeypatch.setattr(writing, "_try_lock", late_claim)
    Game(seed=4).save("game.json")
    assert Game.load("game.json").seed == 4 and {path.name for path in Path().iterdir()} == {
        "home",
        "game.json",
        "other.toml",
    }


def test_a_save_that_was_suspended_until_its_file_was_tidied_away_tries_again(monkeypatch):
    claim = writing._try_lock

    def claim_after_a_sleep(handle):
        monkeypatch.setattr(writing, "_try_lock", claim)
        backdate([handle.name])
        Rules().save("other.toml")
        return claim(handle)

    monkeypatch.setattr(writing, "_try_lock", claim_after_a_sleep)
    Game(seed=4).save("game.json")
    assert Game.load("game.json").seed == 4


def test_writers_in_one_folder_do_not_disturb_each_other():
    failures = []

    def keep_saving(name):
        try:
            for _ in range(60):
                Game().save(name)
        except DynastyError as failure:
            failures.append(failure)

    writers = [threading.Thread(target=keep_saving, args=(f"{number % 2}.json",)) for number in range(4)]
    for act in ("start", "join"):
        for writer in writers:
            getattr(writer, act)()
    assert failures == [] and sorted(path.name for path in Path().iterdir()) == ["0.json", "1.json"]


def test_a_box_too_big_to_open_is_not_saved():
    data = odd_box().to_data()
    name = "я" * 499
    data["cities"] |= {f"{name[:400]}{number}": {"good": "товар 0", "en": name, "ru": name} for number in range(900)}
    data["routes"] += [[f"{name[:400]}{number}", f"град {near}"] for number in range(900) for near in range(5)]
    Edition.short().save("box.toml")
    with pytest.raises(DynastyError, match="over the limit of 5 MB, and could not be opened again"):
        Edition.from_data(data).save("box.toml")
    assert Edition.load("box.toml") == Edition.short()


def test_saving_over_a_workbook_keeps_the_owners_sheets_and_titles():
    Edition.default().save("box.xlsx")
    book = openpyxl.load_workbook("box.xlsx")
    book["cities"].title = "Города"
    book.create_sheet("Мои расчёты", 0)["A1"] = "=COUNTA(Города!A:A)"
    book.save("box.xlsx")
    odd_box().save("box.xlsx")
    again = openpyxl.load_workbook("box.xlsx")
    assert again.sheetnames == book.sheetnames and again["Мои расчёты"]["A1"].value == "=COUNTA(Города!A:A)"
    assert Edition.load("box.xlsx") == odd_box()


@posix_only
def test_a_file_keeps_its_mode_and_a_link_stays_a_link():
    Rules().save("real.toml")
    Path("real.toml").chmod(0o640)
    Path("link.toml").symlink_to("real.toml")
    Rules(gift=1).save("link.toml")
    assert Path("link.toml").is_symlink() and stat.S_IMODE(Path("real.toml").stat().st_mode) == 0o640
    assert Rules.load("real.toml").gift == 1


@posix_only
@pytest.mark.parametrize("use", [*SAVERS.values(), Edition.load, Rules.load, Game.load, ui.editor, ui.replay])
def test_a_loop_of_links_is_named(use):
    Path("loop").symlink_to("loop")
    for path in ("loop", "loop/inside"):
        with pytest.raises(DynastyError, match="leads back to itself"):
            use(path)


@pytest.mark.parametrize(
    "text",
    [
        "gift" + ".a" * 3000 + " = 1",
        "[" + "a." * 200_000 + "a]",
        "capital = " + "[" * 200 + "]" * 200,
        "gift" + ".a" * 250 + " = {" + "a." * 250 + "a = 1}",
    ],
    ids=["dots", "header", "brackets", "both"],
)
@pytest.mark.parametrize("load", [Edition.load, Rules.load])
def test_data_that_is_too_deep_is_refused(load, text):
    Path("deep.toml").write_text(text)
    with pytest.raises(DynastyError, match="too many dots"):
        load("deep.toml")


def test_a_lock_that_stays_is_reported(monkeypatch):
    def locked(*_):
        raise PermissionError(errno.EACCES, "in use")

    monkeypatch.setattr(paths, "RETRY_DELAYS", (0, 0))
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(DynastyError, match="Excel"):
        Edition.default().save("box.xlsx")
    assert [path.name for path in Path().iterdir()] == ["home"]
