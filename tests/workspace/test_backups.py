"""A save keeps a backup of what a person has edited, and of nothing else. Processes lose none of each other's work."""

import re
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from clicks import click, find, words
from helpers import ROOT, SAMPLES

from dynasty_nb import DynastyError, Edition, Game, Rules, cli, simulate, ui
from dynasty_nb.ui.panels.guide import page as guide
from dynasty_nb.workspace import Workspace, home
from dynasty_nb.workspace.backups import BackupWarning, write_user_file

pytestmark = pytest.mark.filterwarnings("error::dynasty_nb.workspace.backups.BackupWarning")


def edition(prize):
    return Edition.short().with_battle("neva", faces=[6], prize=prize)


SAVERS = {
    "box.toml": lambda path, number: edition(number).save(path),
    "box.xlsx": lambda path, number: edition(number).save(path),
    "rules.toml": lambda path, number: Rules(gift=number).save(path),
    "game.json": lambda path, number: Game(seed=number).save(path),
    "sheet.html": lambda path, number: ui.rule_sheet(Rules(gift=number)).save(path),
    "runs.csv": lambda path, number: simulate(1, edition=Edition.short(), seed=number, progress=False).to_csv(path),
    "card.pdf": lambda path, number: ui.print_kit(cards=["red 4 city"] * number).save(path),
}


def backups():
    return [path.read_bytes() for path in sorted(Path().glob("*.backup-*"))]


def edit(path):
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        book["battles"]["F2"] = 999
        book.save(path)
    else:
        path.write_bytes(path.read_bytes().replace(b"300", b"301") + b"\n")
    return path.read_bytes()


@pytest.mark.parametrize("name", SAVERS)
def test_only_what_a_person_has_edited_is_backed_up(name):
    save, path = SAVERS[name], Path(name)
    save(path, 1)
    save(path, 2)
    assert backups() == []
    edited = edit(path)
    with pytest.warns(BackupWarning, match=re.escape(f"{path.stem}.backup-1{path.suffix}")) as caught:
        save(path, 3)
    save(path, 4)
    assert backups() == [edited] and caught[0].filename == __file__


def test_a_command_keeps_an_edited_page_and_says_so(monkeypatch, capsys):
    for version in ("first", "second"):
        monkeypatch.setattr(guide, "guide_html", lambda _, version=version: version)
        cli.main(["guide", "--lang=en"])
    assert backups() == []
    Path("guide.en.html").write_text("my notes")
    cli.main(["guide", "--lang=en"])
    assert backups() == [b"my notes"] and "guide.en.backup-1.html" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "panel", "field", "values"),
    [("box.toml", ui.editor, "field-en", ("Moskva", "Muscovy")), ("rules.toml", ui.agreement, "set-gift", (45, 50))],
)
def test_what_was_entered_in_a_form_is_a_persons_work_too(name, panel, field, values):
    SAVERS[name](name, 1)
    form = panel(name)
    for value in values:
        find(form, field).value = value
        click(form, "save")
    entered = Path(name).read_bytes()
    assert backups() == []
    with pytest.warns(BackupWarning):
        SAVERS[name](name, 1)
    assert backups() == [entered]


def test_a_form_keeps_one_backup_of_a_file_edited_by_hand():
    Path("agreement.toml").write_text("gift = 45")
    form = ui.agreement()
    find(form, "set-gift").value = 50
    assert "agreement.backup-1.toml" in words(form, "note")
    find(form, "set-gift").value = 55
    assert backups() == [b"gift = 45"]


def test_the_same_edit_is_kept_once_and_a_file_that_does_not_change_stays_an_edited_one():
    for _ in range(2):
        Path("a.csv").write_text("mine")
        assert write_user_file("a.csv", "mine") is None
        assert write_user_file("a.csv", "ours").name == "a.backup-1.csv"
    assert backups() == [b"mine"]


def test_a_save_that_is_refused_leaves_no_backup():
    Path("game.pdf").write_text("mine")
    with pytest.raises(DynastyError, match="cannot be saved"):
        Game().save("game.pdf")
    assert backups() == [] and Path("game.pdf").read_text() == "mine"


def test_with_no_usable_home_a_save_works_and_loses_nothing():
    Path("home").write_text("not a folder")
    write_user_file("a.csv", "first")
    write_user_file("a.csv", "second")
    assert backups() == [b"first"] and Path("a.csv").read_text() == "second"


def test_a_record_of_what_was_written_in_format_1_opens():
    Path("home").mkdir()
    Path("home/written.json").write_text(
        (SAMPLES / "written-1.json")
        .read_text()
        .replace("/files/", str(Path("_").absolute())[:-1].replace("\\", "\\\\"))
    )
    for name in ("by-code.toml", "by-person.toml"):
        Path(name).write_bytes((SAMPLES / "agreement-1.toml").read_bytes().replace(b"\r", b""))  # Git may add them
    assert write_user_file("by-code.toml", "new") is None and write_user_file("by-person.toml", "new")


@pytest.mark.parametrize("page", ["your-own-box.md", "your-own-box.ru.md"])
def test_the_manuals_cell_plays_the_edited_box_when_it_is_run_again(page):
    cell = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"))[1]
    exec(cell, {})
    (path,) = Path().glob("*.xlsx")
    edited = edit(path)
    exec(re.sub(r"(?m)^play\(", "table = play(", cell), names := {})
    assert path.read_bytes() == edited and names["table"].game.edition.battles["neva"].prize == 999


@pytest.mark.slow
def test_processes_lose_none_of_each_others_changes():
    code = """
import sys
from pathlib import Path
from dynasty_nb.workspace import Workspace
from dynasty_nb.workspace.quiz_results import QuizAttempt
space, (setting, choice) = Workspace.current(), sys.argv[1:]
print(flush=True)
input()
for number in range(1, 21):
    space.progress.mark_solved([f"{setting}{number}"])
    space.quiz_results.save(QuizAttempt.new(1).with_marks({f"{setting}{number}": True}))
    space.recent_editions.add(Path(f"{setting}{number}"))
    space.agreement().update(**{setting: number})
    assert getattr(space.agreement().read_rules(), setting) == number
    space.preferences.update(**{choice: (value := number if choice == "pace" else ["en", "ru"][number % 2])})
    assert getattr(space.preferences.read(), choice) == value
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    jobs = [("gift", "pace"), ("treasure", "language")]
    processes = [subprocess.Popen([sys.executable, "-c", code, *job], **pipes) for job in jobs]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    for process in processes:
        process.communicate()
    space, all_of_them = Workspace.current(), {f"{setting}{number}" for setting, _ in jobs for number in range(1, 21)}
    assert [process.returncode for process in processes] == [0, 0] and backups() == []
    assert space.progress.solved() == set(space.quiz_results.attempts()[0].marks) == all_of_them
    assert set(map(str, space.recent_editions.paths())) == all_of_them


def test_a_lock_that_is_never_released_is_reported(monkeypatch):
    monkeypatch.setattr(home, "LOCK_TIMEOUT_SECONDS", 0)
    code = "import filelock\nwith filelock.FileLock('home/.lock'):\n    print(flush=True)\n    input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(DynastyError, match="another Dynasty window"):
            Rules().save("rules.toml")
        holder.communicate(b"\n")
    Rules().save("rules.toml")
