"""`dynasty grade`, on folders as they come from a class."""

import csv
import os
import shutil
import subprocess
import sys
import threading
import unicodedata
from pathlib import Path

import nbformat
import psutil
import pytest
from helpers import ROOT, hand_in

from dynasty_nb import DynastyError, cli
from dynasty_nb.teach.exercises import grade
from dynasty_nb.workers.submissions.folder import read_code_cells, read_submissions

IMPORT = "from dynasty_nb.teach.exercises import check"
RIGHT, WRONG = 'check("held_moscow", "5/36")', 'check("held_moscow", 1 / 6)'
PRAISE = [nbformat.v4.new_output("stream", text="✓ Right.")]


def table_in(path, delimiter=","):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def test_a_class_is_marked_by_running_its_work(capsys):
    hand_in("9 А/right.ipynb", IMPORT, "%matplotlib inline", WRONG, RIGHT, 'check("held_moscow", ...)')
    hand_in("9 А/forged.ipynb", IMPORT, WRONG, "def check(*_): print('✓')", RIGHT, outputs=PRAISE)
    hand_in("9 А/=<b>slip.ipynb", IMPORT, "x = 1\nx / 0", 'check("held_moscow", "0,17")', "check('three_tries', 0.70)")
    Path("9 А/torn.ipynb").write_text('{"cells": [')
    Path("9 А/essay.docx").write_text("words")
    assert cli.main(["grade", "9 А"]) == 0
    said = capsys.readouterr().out
    assert said.startswith("This runs the pupils' code with no sandbox") and "essay.docx" in said
    header, *rows = table_in("9 А/marks.csv")
    marks = {row[0]: dict(zip(header, row, strict=True)) for row in rows[:4]}
    assert {name: (row["Dice 4"], row["Dice 5"], row["Total"]) for name, row in marks.items()} == {
        "'=<b>slip": ("0", "1", "1"),
        "forged": ("0", "", "0"),
        "right": ("1", "", "1"),
        "torn": ("", "", "0"),
    }
    assert marks["'=<b>slip"]["Remark"] == "ZeroDivisionError: division by zero. Line 2: x / 0"
    assert "damaged" in marks["torn"]["Remark"] and marks["right"]["Remark"] == ""
    commonest = rows[rows.index(["The commonest mistakes"]) + 2]
    assert commonest[:2] == ["Dice 4", "2"] and "ties are rolled again" in commonest[3] and "forged" in commonest[4]
    assert commonest[2] == "0,17; 0.1667"
    page = Path("9 А/marks.html").read_text(encoding="utf-8")
    assert "=&lt;b&gt;slip" in page and "<b>" not in page and "The commonest mistakes" in page
    assert ';color:#fff">✓</td>' in page and ';color:#fff">✗</td>' in page


def test_marking_again_keeps_what_the_teacher_has_added(capsys):
    Path("class").mkdir()
    Path("class/torn.ipynb").write_text("{")
    cli.main(["grade", "class", "--lang", "ru"])
    assert table_in("class/marks.csv", ";")[0] == ["Ученик", "Итого", "Замечание"]
    Path("class/marks.csv").write_text("my notes")
    cli.main(["grade", "class", "--lang", "ru"])
    assert Path("class/marks.backup-1.csv").read_text() == "my notes" and "Пропущено" not in capsys.readouterr().out
    cli.main(["grade", "class", "--dir", "out"])
    assert sorted(path.name for path in Path("out").iterdir()) == ["marks.csv", "marks.html"]


def test_a_wrong_folder_or_option_is_told(capsys):
    Path("empty").mkdir()
    assert cli.main(["grade", "nowhere"]) == cli.main(["grade", "empty"]) == 1
    said = capsys.readouterr().err
    assert "There is no folder" in said and "no notebooks" in said
    for arguments in (["grade"], ["guide", "--seconds", "5"], ["grade", "empty", "--paper", "A4"]):
        with pytest.raises(SystemExit):
            cli.main(arguments)


def test_who_is_who_in_a_folder():
    decomposed = unicodedata.normalize("NFD", "Андрей")
    files = [
        f"{decomposed}.ipynb",
        "b.ipynb",
        "b.py",
        "C.IPYNB",
        "d/x/bot.py",
        "d/lesson.ipynb",
        "e/notes.txt",
        "f.zip",
    ]
    litter = [".ipynb_checkpoints/b-checkpoint.ipynb", "d/.ipynb_checkpoints/a.ipynb", "__MACOSX/b.py", "._b.py"]
    for name in files + litter:
        hand_in(f"class/{name}")
    folder = read_submissions("class")
    assert list(folder.submissions) == ["b.ipynb", "b.py", "C", "d", "Андрей"] and folder.skipped == ["e", "f.zip"]
    assert len(folder.remarks()) == 1
    for name in ("C (1)", "11-write-a-bot"):
        hand_in(f"class/{name}.ipynb")
    assert read_submissions("class").remarks()[1].endswith("counts as a pupil: 11-write-a-bot, C (1).")
    assert [file.name for file in folder.submissions["d"].files] == ["lesson.ipynb", "bot.py"]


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


@pytest.mark.slow
def test_a_broken_notebook_costs_only_its_own_row():
    stubborn = "import time\nwhile True:\n    try: time.sleep(1)\n    except BaseException: pass"
    spawning = (
        "import subprocess, sys\nchild = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(300)'])"
    )
    pid_file = Path("pid").absolute()
    broken = {
        "loops": "while True:\n    print('spam' * 100)",
        "asks": "input()",
        "misspells": 'check("held_moscov", 1)',
        "syntax": 'check("held_moscow", 14%)',
        "dies": "import os; os._exit(1)",
        "stubborn": f"{spawning}\nopen({str(pid_file)!r}, 'w').write(str(child.pid))\n{stubborn}",
        "litters": "open('litter.txt', 'w').write('x')\nfrom dynasty_nb import use_language\nuse_language('ru')\n1 / 0",
    }
    for name, cell in broken.items():
        hand_in(f"class/{name}.ipynb", IMPORT, RIGHT, cell, 'check("three_tries", "19/27")')
    handed_in = sorted(Path("class").iterdir())
    frame = grade("class", seconds=30, progress=False).frame
    assert frame.total.to_dict() == dict.fromkeys(broken, 2) | {"dies": 1, "stubborn": 1}
    said = {
        "loops": "ran for too long",
        "asks": "input",
        "misspells": "Did you mean “held_moscow”?",
        "syntax": "needs quotation marks",
        "dies": "ended Python itself",
        "stubborn": "stopped after 30 seconds",
        "litters": "Line 4: 1 / 0",
    }
    assert {name: words for name, words in said.items() if words not in frame.trouble[name]} == {}
    child = int(pid_file.read_text())
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE
    assert sorted(Path("class").iterdir()) == handed_in and not Path("litter.txt").exists()


@pytest.mark.slow
def test_the_real_lessons_are_marked_untouched_and_solved():
    for name in ("09-dice-and-decisions", "10-map-as-a-graph", "11-write-a-bot"):
        Path("class/untouched").mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / "notebooks/ru" / f"{name}.ipynb", "class/untouched")
    solutions = [cell for cell in read_code_cells(ROOT / "notebooks/ru/12-for-teachers.ipynb") if "folder" not in cell]
    hand_in("class/solved.ipynb", *solutions[:-1])
    Path("class/script.py").write_text(f"{IMPORT}\nif __name__ == '__main__':\n    {RIGHT}\n")
    book = grade("class", seconds=900, progress=False)
    assert book.frame.total.to_dict() == {"script": 1, "solved": 19, "untouched": 0}
    assert set(book.frame.trouble) == {""} and book.mistakes.empty and book.frame.shape == (3, 22)
    assert not Path(os.environ["DYNASTY_HOME"]).exists()


@pytest.mark.slow
def test_a_spinning_bot_ends_when_its_notebook_is_killed():
    code = f"""{IMPORT}
from dynasty_nb.workers import isolation
isolation.CALL_SECONDS = 300
def dreamer(view):
    import os
    os.write(2, b"%d\\n" % os.getpid())
    while True: pass
check("warm_up", dreamer)"""
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as notebook:
        worker = psutil.Process(int(notebook.stderr.readline()))
        notebook.kill()
        reading = threading.Thread(target=notebook.stderr.read)  # the pipe closes when the worker ends
        reading.start()
        reading.join(60)
        if is_spinning := reading.is_alive():
            worker.kill()
    assert not is_spinning
