"""`dynasty grade`, on folders as they come from a class."""

import csv
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import zipfile
from pathlib import Path

import nbformat
import psutil
import pytest
from helpers import ROOT, hand_in

from dynasty_nb import cli
from dynasty_nb.teach.exercises import grade
from dynasty_nb.workers import memory
from dynasty_nb.workers.submissions import process
from dynasty_nb.workers.submissions.listing import read_code_cells

IMPORT = "from dynasty_nb.teach.exercises import check"
RIGHT, WRONG = 'check("held_moscow", "5/36")', 'check("held_moscow", 1 / 6)'
PRAISE = [nbformat.v4.new_output("stream", text="✓ Right.")]


def table_in(path, delimiter=","):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def test_a_class_is_marked_by_running_its_work(capsys):
    hand_in("9 А/right.ipynb", IMPORT, "%matplotlib inline", WRONG, RIGHT, 'check("held_moscow", ...)')
    hand_in("9 А/forged.ipynb", IMPORT, "def check(*_): print('✓')", WRONG, outputs=PRAISE)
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
    frame = grade("class", seconds=24, progress=False).frame
    assert frame.total.to_dict() == dict.fromkeys(broken, 2)
    said = {
        "loops": "ran for too long",
        "asks": "input",
        "misspells": "Did you mean “held_moscow”?",
        "syntax": "needs quotation marks",
        "dies": "ended Python itself",
        "stubborn": "had to be ended. Line 5: while True:",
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
    assert [path.name for path in Path(os.environ["DYNASTY_HOME"]).iterdir()] == ["marking"]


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


def marks_of(book):
    """Each pupil's marks by exercise: 1, 0 or "?"."""
    marks = {pupil: row.dropna().to_dict() for pupil, row in book.frame.iloc[:, :-2].iterrows()}
    return {pupil: own | dict.fromkeys(book.not_marked.get(pupil, ()), "?") for pupil, own in marks.items()}


def test_a_downloaded_zip_is_marked_as_it_is(capsys):
    inner = shutil.make_archive("inner", "zip", hand_in("work/dice.ipynb", IMPORT, RIGHT).parent)
    with zipfile.ZipFile("ДЗ 1.zip", "w") as archive:
        archive.write(inner, "ДЗ 1/Аня Ёлкина_101_assignsubmission_file/dice.zip")
        wrong = hand_in("a.ipynb", IMPORT, 'check("held_moscow", "1/3")')
        archive.write(wrong, "ДЗ 1/Борис_102_assignsubmission_file/dice.ipynb.txt")
        archive.writestr("ДЗ 1/3-4_103_assignsubmission_file/dice.rar", "")
    assert cli.main(["grade", "ДЗ 1.zip"]) == 0
    assert "3-4/dice.rar" in capsys.readouterr().out
    header, *rows = table_in("ДЗ 1.marks.csv")
    marks = [(row[0], row[header.index("Dice 4")]) for row in rows[:3]]
    assert marks == [("'3-4", ""), ("Аня Ёлкина", "1"), ("Борис", "0")] and "No notebook" in rows[0][-1]
    assert rows[rows.index(["The commonest mistakes"]) + 2][2] == "'1/3"


def test_one_line_costs_no_other_answer():
    script = f"""{IMPORT}
!pip install dynasty-nb
name = input("Name: ")
{RIGHT}
def check(move):
    return move > 2
assert check(3)
check("three_tries", 70%)
if __name__ == "__main__":
    age = int(input())
    check("narrow_band", 400)
    check("neva_prize", age)
check = 5
check(exercise="break_even", answer=1)
def never_called():
    check("routes", 1)
# check("detour", 1)
check("diameter", ...)
"""
    hand_in("class/cell.ipynb", f"import seaborn_of_my_own\n{IMPORT}\n{RIGHT}", "%%time\ncheck('narrow_band', 400)")
    Path("class/script.py").write_text(script)
    book = grade("class", progress=False)
    assert marks_of(book) == {
        "cell": {"held_moscow": 1, "narrow_band": 1},
        "script": {"held_moscow": 1, "narrow_band": 1, "break_even": 0}
        | dict.fromkeys(["three_tries", "neva_prize", "routes"], "?"),
    }
    remark = book.frame.trouble["script"]
    told = ["Not marked: Dice 5, Dice 6, Map 1", "Line 8: check(", "Line 10: age =", "%pip", "input()", "of its own"]
    assert [words for words in told if words not in remark] == [] and remark.count("quotation marks.") == 1


def test_an_answer_that_rests_on_a_failed_line_is_not_called_wrong():
    cells = [
        "answer = 0.5",
        "import installed_at_home\nanswer = installed_at_home.solve()\nshare = 100 * answer",
        'check("held_moscow", share)',
        'typed = input()\ncheck("three_tries", typed)',
        'answer = 7\ncheck("narrow_band", answer)',
        'while True: check("routes", 1)',
        'check("break_even", 300)',
    ]
    hand_in("class/a.ipynb", *cells)
    marks = marks_of(grade("class", progress=False))["a"]
    assert marks == {"narrow_band": 0, "break_even": 1} | dict.fromkeys(["held_moscow", "three_tries", "routes"], "?")


def test_every_file_of_a_pupil_is_marked_or_named():
    ran = Path("ran").absolute()
    hand_in("class/Anna/dice.ipynb", "from helper import ANSWER", 'check("held_moscow", ANSWER)')
    hand_in("class/Anna/dice old.ipynb", WRONG)
    Path("class/Anna/helper.py").write_text("ANSWER = 5 / 36")
    Path("class/Anna/more.py").write_text('check("narrow_band", 400)')
    Path("class/Anna/map.zip").write_text("torn")
    Path("class/Anna/photo.jpg").touch()
    for environment in ("venv/Lib", "my env/lib"):
        Path("class/Anna", environment).mkdir(parents=True)
        Path("class/Anna", environment, "check.py").write_text(f"open({str(ran)!r}, 'w')  # check")
    Path("class/Anna/my env/pyvenv.cfg").touch()
    book = grade("class", progress=False)
    assert marks_of(book) == {"Anna": {"held_moscow": 1, "narrow_band": 1}} and not ran.exists()
    told = ["map.zip: The archive is damaged", "helper.py: It has no", "counts: dice.ipynb, dice old.ipynb"]
    assert [words for words in [*told, "Anna/my env, Anna/photo.jpg, Anna/venv"] if words not in repr(book)] == []


def test_a_runaway_list_is_stopped_and_the_other_answers_count(monkeypatch):
    monkeypatch.setattr(memory, "MAX_MEMORY_BYTES", 300_000_000)
    runaway = "rolls = []\nwhile True: rolls.append(bytearray(b'1') * 10**6)"
    hand_in("class/greedy.ipynb", runaway, RIGHT, 'check("three_tries", len(rolls))', 'check("narrow_band", 2)')
    book = grade("class", progress=False)
    assert marks_of(book) == {"greedy": {"held_moscow": 1, "three_tries": "?", "narrow_band": 0}}
    assert "GB of memory, and was stopped. Line 2: while True" in book.frame.trouble["greedy"]


@pytest.mark.slow
def test_two_gigabytes_are_allowed_and_no_more():
    hoarder = "def hoarder(view):\n    kept = []\n    while len(kept) < 300: kept.append(bytearray(b'1') * 10**7)"
    hand_in("class/large.ipynb", "kept = bytearray(b'1') * 1_700_000_000", RIGHT)
    hand_in("class/too large.ipynb", "kept = [bytearray(b'1') * 10**7 for _ in range(300)]", RIGHT)
    hand_in("class/bot.ipynb", hoarder, 'check("beat_random", hoarder)', RIGHT)
    book = grade("class", jobs=1, progress=False)
    assert book.frame.total.tolist() == [1, 1, 1] and book.mistakes.hint.tolist() == ["cause_crashed"]
    assert book.frame.trouble["large"] == "" and "more than 2 GB" in book.frame.trouble["too large"]


@pytest.mark.slow
def test_nothing_is_installed_into_the_teachers_python():
    wheel = Path("left_by_a_pupil-1-py3-none-any.whl").absolute()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("left_by_a_pupil.py", "")
        info = "left_by_a_pupil-1.dist-info"
        archive.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: left_by_a_pupil\nVersion: 1\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{info}/RECORD", "")
    install = ["install", "--no-index", str(wheel)]
    ways = [
        f"%pip {' '.join(install)}",
        f"import sys\n!{{sys.executable}} -m pip {' '.join(install)}",
        f"import subprocess\nsubprocess.run([sys.executable, '-m', 'pip', *{install}])",
        f"import pip\npip.main({install})",
    ]
    hand_in("class/installer.ipynb", *ways, RIGHT)
    assert grade("class", progress=False).frame.total.tolist() == [1]
    is_installed = subprocess.run([sys.executable, "-c", "import left_by_a_pupil"], check=False).returncode == 0
    if is_installed:
        subprocess.run([sys.executable, "-m", "pip", "uninstall", "-y", "left_by_a_pupil"], check=True)
    assert not is_installed


@pytest.mark.slow
def test_work_that_ran_out_of_time_is_not_marked_and_is_tried_again():
    """The file `busy` stands for a slow computer."""
    busy = Path("busy").absolute()
    start = "import os, time\nfrom dynasty_nb.teach.exercises import ladder, opponents\n"
    start += f"busy = os.path.exists({str(busy)!r})"
    bot = 'check("beat_random", opponents.miser)'
    hand_in("class/rung.ipynb", start, "if busy: ladder.LEVEL_SECONDS = 0", bot, RIGHT)
    hesitant = "def slow(view):\n    time.sleep(60 * busy)\n    return opponents.miser(view)"
    hand_in("class/move.ipynb", start, hesitant, 'check("beat_random", slow)')
    sums = "chance = 0\nfor _ in range(5):\n    time.sleep(60 * busy)\n    chance += 1 / 36"
    hand_in("class/sum.ipynb", start, sums, 'check("held_moscow", chance)')
    busy.touch()
    book = grade("class", seconds=20, progress=False)
    assert marks_of(book) == {
        "move": {"beat_random": "?"},
        "rung": {"beat_random": "?", "held_moscow": 1},
        "sum": {"held_moscow": "?"},
    }
    assert book.mistakes.empty and all("will try again" in remark for remark in book.frame.trouble)
    busy.unlink()
    book = grade("class", progress=False)
    assert book.frame.total.tolist() == [1, 2, 1] and not book.not_marked and set(book.frame.trouble) == {""}


def test_a_file_that_is_stopped_names_the_answers_that_it_did_not_reach(monkeypatch):
    monkeypatch.setattr(process, "GRACE_SECONDS", 60)
    stubborn = "import time\nwhile True:\n    try: time.sleep(1)\n    except BaseException: pass"
    hand_in("class/a.ipynb", WRONG, stubborn, RIGHT, 'check("three_tries", 0.7)', 'check("neva_prize", ...)')
    book = grade("class", seconds=1.5, progress=False)
    assert marks_of(book) == {"a": {"held_moscow": "?", "three_tries": "?"}}
    assert "stopped after 1.5 seconds" in book.frame.trouble["a"] and "–––??––" in repr(book)


@pytest.mark.slow
def test_ctrl_c_keeps_the_finished_marks_and_the_next_run_goes_on():
    log = Path("log").absolute()
    log.touch()
    for name in "abc":
        waits = f"import time; time.sleep(100 * (open({str(log)!r}).read() == 'ab'))"
        hand_in(f"class/{name}.ipynb", f"with open({str(log)!r}, 'a') as log: log.write('{name}')", waits, RIGHT)
    command = [sys.executable, "-m", "dynasty_nb", "grade", "class", "--jobs=1", "--lang=en"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as marking:
        while log.read_text() != "ab" and marking.poll() is None:
            time.sleep(0.05)
        children = psutil.Process(marking.pid).children()
        os.killpg(marking.pid, signal.SIGINT)
        assert "Pupils still to be marked: 2" in marking.communicate()[0] and marking.returncode == 130
    assert children and not any(child.is_running() for child in children)
    assert [row[-2] for row in table_in("class/marks.csv")[1:4]] == ["1", "?", "?"]
    assert grade("class", jobs=1).frame.total.tolist() == [1, 1, 1] and log.read_text() == "abbc"


def test_changed_work_is_marked_again_and_unchanged_work_is_not_run(capsys):
    hand_in("class/Anna/dice.ipynb", "from helper import ANSWER", 'check("held_moscow", ANSWER)')
    Path("class/Anna/helper.py").write_text("ANSWER = 1")
    assert grade("class").frame.total.tolist() == [0] and "not run again" not in capsys.readouterr().out
    assert grade("class").frame.total.tolist() == [0] and "not run again: 1" in capsys.readouterr().out
    Path("class/Anna/helper.py").write_text("ANSWER = 5 / 36")
    assert grade("class").frame.total.tolist() == [1]


@pytest.mark.slow
def test_more_seconds_give_a_slow_simulation_more_time():
    slow = """import random, time
from dynasty_nb.workers import isolation
isolation.CALL_SECONDS = 0.2
pauses = [1]
def attack():
    if pauses: time.sleep(pauses.pop())
    return random.random() < 1 / 6
check("simulate_moscow", attack)"""
    hand_in("class/a.ipynb", slow)
    marks = [marks_of(grade("class", seconds=seconds, progress=False))["a"] for seconds in (300, 30_000)]
    assert marks == [{"simulate_moscow": "?"}, {"simulate_moscow": 1}]
