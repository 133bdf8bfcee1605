"""Whose work is whose, in folders and zip files as they come from a class."""

import io
import shutil
import unicodedata
import zipfile
from pathlib import Path

import pytest
from helpers import hand_in

from dynasty_nb import DynastyError
from dynasty_nb.workers.submissions import archives
from dynasty_nb.workers.submissions.listing import read_code_cells
from dynasty_nb.workers.submissions.pupils import open_submissions
from dynasty_nb.workers.submissions.statements import split_statements

ANSWER = 'check("routes", 1)'


def read(path="class"):
    """Each pupil's files and problems, and the remarks."""
    with open_submissions(path) as folder:
        work = {
            name: [file.name for file in each.files if file.path.is_file()] + each.problems
            for name, each in folder.submissions.items()
        }
        return work, " ".join(folder.remarks())


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_who_is_who_in_a_folder():
    decomposed = unicodedata.normalize("NFD", "Андрей")
    files = [f"{decomposed}.ipynb", "b.ipynb", "b.py", "C.IPYNB", "d/x/bot.py", "d/lesson.ipynb", "e/notes.txt"]
    litter = [".ipynb_checkpoints/b-checkpoint.ipynb", "d/.ipynb_checkpoints/a.ipynb", "__MACOSX/b.py", "._b.py"]
    for name in [*files, *litter, "f.ipynb (1).txt", "g.rar"]:
        hand_in(f"class/{name}")
    Path("class/d/loop").symlink_to(Path("class").absolute())
    work, remarks = read()
    assert list(work) == ["b.ipynb", "b.py", "C", "d", "f", "Андрей"] and work["d"] == ["lesson.ipynb", "x/bot.py"]
    assert "are run: d/loop, e, g.rar." in remarks and remarks.endswith("into one folder: b.ipynb, b.py.")
    for name in ("C (1)", "11-write-a-bot"):
        hand_in(f"class/{name}.ipynb")
    assert "counts as a pupil: 11-write-a-bot, C (1)." in read()[1]


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize(
    ("files", "pupils"),
    [
        ("Homework 1/Anna.ipynb|Homework 1/Boris.ipynb", "Anna|Boris"),
        ("Homework 1/anna/dice.ipynb|Homework 1/boris/map.ipynb|Vera.ipynb", "anna|boris|Vera"),
        ("Monday/Anna.ipynb|Monday/Boris.ipynb|Tuesday/Vera.ipynb|Tuesday/Gleb.ipynb", "Anna|Boris|Gleb|Vera"),
        ("export/2027/Anna/dice.ipynb|export/2027/Boris/dice.ipynb", "Anna|Boris"),
        ("9А/Аня.ipynb|9Б/Аня.ipynb|9Б/Боря.ipynb", "Аня (9А)|Аня (9Б)|Боря"),
        ("Dice/Anna I_1_assignsubmission_file/a.ipynb|Dice/Boris_2_assignsubmission_file_/a.ipynb", "Anna I|Boris"),
        ("Anna_1_assignsubmission_file_dice.ipynb|Anna_1_assignsubmission_file_map.ipynb", "Anna"),
        ("Ivan_1_assignsubmission_file/a.ipynb|Ivan_2_assignsubmission_file/a.ipynb", "Ivan #1|Ivan #2"),
        ("Anna/dice.ipynb|Anna/map.ipynb", "Anna"),
        ("anna/bot v1.ipynb|anna/bot v2.ipynb", "anna"),
        ("Anna/Homework 1/dice.ipynb|Anna/Homework 2/asdf.ipynb|Boris/Homework 1/dice.ipynb", "Anna|Boris"),
        ("Anna/Dice final.ipynb|Anna/Anna dice.ipynb|Anna/Copy of dice.ipynb|Boris/qwe.ipynb", "Anna|Boris"),
        ("Anna I/First.ipynb|Anna I/Second.ipynb|Boris K/Boris.ipynb|Boris K/Kim Boris.ipynb", "Anna I|Boris K"),
        ("Dice/anna.ipynb|Dice/boris.ipynb|Map/vera.ipynb", "anna|boris|vera"),
        ("9Б/ДЗ 1/Смирнов.ipynb|9В/Кубики/Ли/dice.ipynb|9В/Графы/Козлова.ipynb", "Козлова|Ли|Смирнов"),
        ("Егоров Иван/Раньше.ipynb|Егоров Иван/Теперь.ipynb|Ким/Старое.ipynb|Ким/Новое.ipynb", "Егоров Иван|Ким"),
        ("Homework 1/Group 1/dice.ipynb|Homework 1/Group 2.ipynb", "Group 1|Group 2"),
        ("Group 1/dice.ipynb|Group 1/map.ipynb|Group 2/dice.ipynb", "Group 1|Group 2"),
    ],
)
def test_a_folder_of_several_pupils_is_told_from_one_pupils_folder(files, pupils, is_zipped):
    for name in files.split("|"):
        hand_in(f"class/{name}", ANSWER)
    work, _ = read(shutil.make_archive("class", "zip", "class") if is_zipped else "class")
    assert list(work) == pupils.split("|") and sum(map(len, work.values())) == len(files.split("|"))


def test_pupils_who_did_different_lessons_are_told_apart_or_named():
    files = [
        "Сдали позже/Орлов/dice",
        "Сдали позже/Зуева",
        "Monday/Anna",
        "Monday/Boris",
        "Попов_кубики",
        "Попов_графы",
    ]
    for number, name in enumerate(files):
        hand_in(f"class/{name}.ipynb", f'check("exercise_{number}", 1)')
    work, remarks = read()
    assert list(work) == ["Monday", "Зуева", "Орлов", "Попов_графы", "Попов_кубики"]
    assert "itself: Monday (Anna.ipynb, Boris.ipynb)." in remarks and "folder: Попов_графы, Попов_кубики." in remarks


def test_a_folder_that_was_taken_for_several_pupils_is_named():
    hand_in("class/Homework 1/Anna.ipynb")
    assert read()[1].endswith("several pupils: Homework 1.")


@pytest.mark.parametrize("encoding", ["cp866", "utf-8"])
def test_russian_names_survive_an_archive_that_does_not_name_its_encoding(encoding):
    name = "Пётр Ильин/бот.py".encode(encoding)
    placeholder = "x" * len(name)
    Path("class.zip").write_bytes(zipped({placeholder: "1", "b.py": "1"}).replace(placeholder.encode(), name))
    assert read("class.zip")[0] == {"b": [""], "Пётр Ильин": ["бот.py"]}


def test_no_member_lands_outside_its_folder(tmp_path, monkeypatch):
    (scratch := tmp_path / "a/b").mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    outside = ["../../../evil.py", "..\\..\\evil.py", str(tmp_path / "evil.py"), "C:/evil.py"]
    Path("class.zip").write_bytes(zipped(dict.fromkeys([*outside, "Anna.py", "what?.py"], "1")))
    work, remarks = read("class.zip")
    assert list(work) == ["Anna", "what_"] and remarks.count("would land outside") == len(outside)
    assert not list(tmp_path.rglob("*.py"))


def test_an_archive_that_cannot_be_unpacked_costs_only_its_own_pupil(monkeypatch):
    monkeypatch.setattr(archives, "MAX_ARCHIVE_BYTES", 100_000)
    monkeypatch.setattr(archives, "MAX_ARCHIVE_FILES", 10)
    good = zipped({"dice.py": "1"})
    members = {
        "big.zip": zipped({"dice.py": "1" * 200_000}),
        "many.zip": zipped({f"{number}.py": "1" for number in range(11)}),
        "deep.zip": zipped({"a.zip": zipped({"b.zip": good}), "map.zip": good}),
        "odd.zip": zipped({"dice.py": "1"}, zipfile.ZIP_BZIP2),
        "torn.zip": good[:40],
        "env.zip": zipped({"dice.py": "1"} | {f"venv/{number}.py": "1" * 20_000 for number in range(11)}),
    }
    Path("class.zip").write_bytes(zipped(members))
    work, remarks = read("class.zip")
    told = {"big": "not unpacked", "many": "10 files", "deep": "inside 3", "odd": "unusual", "torn": "damaged"}
    assert [name for name, words in told.items() if words not in work[name][-1]] == []
    assert work["deep"][0] == "map.zip/dice.py" and work["env"] == ["dice.py"] and "env.zip/venv" in remarks
    Path("class.zip").write_bytes(members["big.zip"])
    with pytest.raises(DynastyError, match="not unpacked"):
        read("class.zip")


def test_archives_share_one_limit_too(monkeypatch):
    monkeypatch.setattr(archives, "MAX_TOTAL_BYTES", 150_000)
    Path("class.zip").write_bytes(zipped(dict.fromkeys(["a.zip", "b.zip"], zipped({"dice.py": "1" * 100_000}))))
    work, _ = read("class.zip")
    assert work["a"] == ["dice.py"] and "not unpacked" in work["b"][0]


def test_code_is_split_only_between_statements():
    statements = [
        'text = """\nnot code\n"""\n',
        "@decorated\ndef f():\n# a comment\n    pass\n\n",
        "try:\n    f(\n1)\nexcept E:\n    pass\nelse:\n    pass\n",
        "broken(\n",
        "x = 1\n",
    ]
    found = list(split_statements("".join(statements).strip(), str, opens_main=True))
    assert [each.source for each in found] == statements and [each.line for each in found] == [1, 4, 9, 16, 17]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_work_is_read_however_it_was_saved(encoding):
    code = 'check("crossroads", "Новгород")\n'
    Path("a.py").write_bytes(code.replace("\n", "\r\n").encode(encoding))
    Path("a.ipynb").write_bytes(hand_in("a.ipynb", code).read_text(encoding="utf-8").encode(encoding))
    assert read_code_cells(Path("a.py")) == read_code_cells(Path("a.ipynb")) == [code]


@pytest.mark.parametrize("content", ["", "[]", "<html>", '{"nbformat": 4}', '{"nbformat": 4, "cells": [1]}'])
def test_what_is_no_notebook_is_refused_in_words(content):
    Path("a.ipynb").write_text(content)
    with pytest.raises(DynastyError, match=r"damaged|empty"):
        read_code_cells(Path("a.ipynb"))
