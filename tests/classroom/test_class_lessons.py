"""A class at its lessons, as its pupils' and its teacher's devices see it."""

import csv
import io
import re
import shutil

import pytest
from devices import Device, fetch, until
from helpers import SAMPLES

from dynasty_nb import DynastyError, cli
from dynasty_nb.classroom import classroom, pupil
from dynasty_nb.classroom.classroom import WrongAnswer
from dynasty_nb.server.rooms import connections
from dynasty_nb.teach.puzzles.collection import load_collection
from dynasty_nb.teach.tasks import MOVE_SEPARATOR, Task
from dynasty_nb.teach.tutorial.lessons import load_lessons
from dynasty_nb.teach.tutorial.quiz import make_questions
from dynasty_nb.text import say
from dynasty_nb.ui.panels.classroom.wrong_answers import explain, wrong_answer_html
from dynasty_nb.workspace import Workspace


def grid(school):
    """The teacher's grid: each pupil's cells."""
    school.teacher.press("tab-progress")
    rows = re.findall(r"<tr><th scope.*?</span>(.*?)</th>(.*?)</tr>", school.teacher.node("class-grid")["value"])
    return {name: re.findall(r"<td.*?>(.*?)</td>", cells) for name, cells in rows}


def download(school):
    response = fetch(f"{school.teacher.link}results.csv", Cookie=school.teacher.cookie)
    return list(csv.reader(io.StringIO(response.text.removeprefix("\ufeff"))))


def lose_the_trick(device):
    return device.choose("lesson", "2").move("2")


def test_each_pupil_has_their_own_progress_and_sees_nobody_elses(school):
    anna, boris = school.join("Anna", "<b>Boris")
    anna.move("Novgorod").press("next").move("5")
    assert grid(school) == {"&lt;b&gt;Boris": [""] * 13, "Anna": ["✓", "✓", *[""] * 11]}
    assert len(anna.sync().ids("done")) == 2 and not boris.has("done")
    assert "Anna" not in "".join(boris.received) and "Boris" not in "".join(anna.received)
    assert not Workspace.current().progress.solved()


def test_the_grid_follows_the_pupils_without_a_click_of_the_teachers(school):
    (anna,) = school.join("Anna")
    school.teacher.press("tab-progress")
    anna.move("Novgorod")
    until(lambda: "✓" in school.teacher.words("class-grid"))


def test_progress_survives_a_sleeping_phone_and_a_restart(school):
    (anna,) = school.join("Anna")
    anna.move("Novgorod").choose("lesson", "4").socket.shutdown()
    assert "Lesson 4" in anna.connect().words("status")
    lose_the_trick(anna).press("test-tab")
    right = [question.answer for question in make_questions(school.room.test_seed, "en").values()]
    anna.choose("answer", right[0]).press("tab-puzzles")
    before = grid(school)
    link = school.room.guest_link()
    school.restart(anna)
    assert school.room.guest_link() == link and grid(school) == before and before["Anna"][11] == "1/1"
    assert "Lesson 2" in anna.words("status") and "Question 2 of" in anna.press("test-tab").words("status")
    assert "1 pupil chose" in school.teacher.words()


def test_the_test_is_the_same_for_all_and_the_first_answers_count(school):
    anna, vera = school.visit().join("Anna").press("test-tab"), school.visit("ru").join("Вера").press("test-tab")
    for device, lang in ((anna, "en"), (vera, "ru")):
        for number, question in enumerate(make_questions(school.room.test_seed, lang).values()):
            wrong = next(each for each in question.unsorted if each != question.answer)
            device.choose("answer", wrong if number == 4 else question.answer).press("next")
    anna.press("again").press("answer")
    assert [cells[11] for cells in grid(school).values()] == ["10/11", "10/11"]
    (wrong, count), *others = school.room.count_wrong_answers().items()
    assert count == 2 and wrong.task.id.endswith("/city") and not others


def test_puzzles_are_counted_and_their_wrong_moves_too(school):
    (anna,) = school.join("Anna")
    anna.press("tab-puzzles").pick("theme", say("puzzle.theme_target"))
    stored = load_collection()[school.room.pupils[0].task.id]
    puzzle = stored.to_puzzle()
    things = {**puzzle.view.edition.cities, **puzzle.view.edition.battles}
    anna.move(things[puzzle.alternative].name("en"))
    until(lambda: anna.has("again"))
    anna.connect()
    until(lambda: anna.has("again"))
    assert school.room.pupils[0].wrong_tries.total() == 1
    assert list(school.room.count_wrong_answers()) == [(("puzzle", stored.id), puzzle.alternative)]
    anna.press("solution")
    until(lambda: anna.has("next"))
    anna.press("next")
    puzzle = load_collection()[school.room.pupils[0].task.id].to_puzzle()
    anna.move(things[puzzle.solution].name("en"))
    until(lambda: grid(school)["Anna"][12] == "1")


def test_who_is_stuck(school, monkeypatch):
    anna, boris, vera = school.join("Anna", "Boris", "Vera")
    lose_the_trick(boris)
    lose_the_trick(anna).press("again").move("2")
    vera.move("Novgorod")
    assert grid(school)["Anna"][1] == "!"
    assert school.teacher.words("stuck-list") == "Anna — Lesson 2. A trick (wrong tries: 2)"
    anna.choose("lesson", "5")
    assert grid(school)["Anna"][1] == "!"
    anna.choose("lesson", "2").move("5")
    assert "!" not in str(grid(school)) and "Nobody" in school.teacher.words("stuck-list")
    monkeypatch.setattr(pupil, "STUCK_SECONDS", 0)
    assert [name for name, cells in grid(school).items() if "!" in cells] == ["Boris"]


def test_the_commonest_wrong_move_goes_on_the_big_screen_with_no_name(school):
    anna, boris, vera = school.join("Anna", "Boris", "Vera")
    screen = school.screen()
    assert school.room.guest_link() in screen.words() and not screen.ids("button")
    for _ in range(3):
        anna.move("Tver").press("again")
    lose_the_trick(boris)
    lose_the_trick(vera)
    school.teacher.press("tab-progress").press("show-wrong-0")
    assert "Win the trick. 2 pupils chose: yellow ★2 City" in screen.words() and "The answer" not in screen.words()
    school.teacher.press("reveal")
    assert "Your 2 is below Igor's 3" in screen.words() and "The answer: yellow ★5" in screen.words()
    school.teacher.press("show-wrong-1")
    assert "1 pupil chose: Tver" in screen.words() and "The answer" not in screen.words()
    assert not re.search("Anna|Boris|Vera", "".join(screen.received))


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_every_kind_of_wrong_answer_can_be_shown(lang):
    wrong = []
    for step in (step for lesson in load_lessons() for step in lesson.steps):
        game = step.start(lang)
        moves = []
        while not step.question and not step.is_over(game):
            moves.append(game.legal_moves()[-1])
            step.play(game, moves[-1])
        answer = str(max(step.answer_choices(lang))) if step.question else MOVE_SEPARATOR.join(moves)
        wrong.append(WrongAnswer(Task("lesson", step.id), answer))
    wrong += [WrongAnswer(Task.for_question(7, lesson.id), "1") for lesson in load_lessons()]
    wrong += [WrongAnswer(Task("puzzle", id), each.alternative) for id, each in list(load_collection().items())[::20]]
    assert [each for each in wrong if "<svg" not in wrong_answer_html(each, 2, True, lang)] == []
    assert explain(WrongAnswer(Task("lesson", "gone.step"), "1"), lang) is None


def test_a_name_gives_no_access_to_a_pupils_progress_until_the_teacher_agrees(school):
    (old,) = school.join("Алёна")
    old.move("Novgorod")
    new = school.visit().join(" алена ")
    assert "This name is taken" in new.words() and "Ask the teacher" in new.press("claim").words()
    school.teacher.press("decline")
    assert "has not confirmed" in new.words() and not new.has("lesson")
    new.press("join").press("claim")
    assert "Алёна, whose own device is still connected" in school.teacher.words()
    school.teacher.press("agree")
    assert old.read_to_end() == new.read_to_end() == connections.TRY_AGAIN_LATER
    assert new.connect().has("done") and old.connect().has("join") and list(grid(school)) == ["Алёна"]


def test_the_teacher_renames_removes_and_locks(school, monkeypatch):
    anna, boris = school.join("Anna", "Rude")
    teacher = school.teacher
    boris.move("Novgorod")
    teacher.pick("chosen-pupil", "Rude").press("new-name", "anna").press("rename")
    assert "already has a pupil" in teacher.words("alert")
    teacher.press("new-name", "Boris").press("rename")
    assert boris.words("class-title") == "Boris"
    teacher.press("remove-pupil").press("confirm-no").press("remove-pupil").press("confirm-yes")
    assert "removed you" in boris.words() and not list(Workspace.current().home.rglob("progress.json"))
    teacher.press("lock", True)
    assert "closed to newcomers" in boris.connect().join("Boris").words("alert") and anna.connect().has("lesson")
    teacher.press("lock", False)
    assert not boris.press("join").has("done") and list(grid(school)) == ["Anna", "Boris"]
    monkeypatch.setattr(classroom, "MAX_PUPILS", 2)
    assert "already has 2 pupils" in school.visit().join("Vera").words("alert")
    assert "give your name" in school.visit().join(" ").words("alert")


def test_only_the_teachers_link_leads_to_the_results(school):
    (anna,) = school.join("Anna")
    link = school.room.guest_link()
    token = anna.cookie.partition("=")[2]
    for path in ("host/", "host/results.csv", "results.csv", f"host/?key={token}", "host/socket"):
        for cookie in (anna.cookie, f"dynasty-host={token}"):
            assert fetch(link + path, Cookie=cookie).status == 404
    assert Device(link, route="screen", cookie=anna.cookie).has("lesson")
    assert school.room.host.token not in "".join(anna.received + school.screen().received)


def test_the_results_download_as_csv(school):
    anna, _, _ = school.join("Anna", "=1+1", "1/3")
    anna.move("Novgorod")
    header, *rows = download(school)
    assert header[1].endswith("(of 1)")
    assert [row[0] for row in rows] == ["'1/3", "'=1+1", "Anna"]
    assert rows[2][1:3] == ["1", "0"] and rows[2][header.index("Lessons done (of 11)")] == "1"


def test_deleting_the_class_leaves_no_file_and_ends_its_links(school):
    anna, _ = school.join("Anna", "Boris")
    anna.move("Novgorod")
    link = school.room.guest_link()
    school.teacher.press("tab-games").press("seat-class").press("tab-invitation").press("delete-class")
    school.teacher.socket.send(school.teacher.input("confirm-yes"))
    assert anna.read_to_end() == connections.FINAL and "has been deleted" in anna.received[-1]
    school.restart()
    assert not school.room.pupils and fetch(link).status == 404
    assert [path.name for path in Workspace.current().home.rglob("*") if path.is_file()] == ["class.json"]


def test_a_class_of_format_1_opens(school):
    school.stop()
    folder = Workspace.current().home / "classes" / str(school.port)
    shutil.copytree(SAMPLES / "class-1", folder, dirs_exist_ok=True)
    school.open()
    assert grid(school)["Аня"][:2] == ["✓", ""] and "1 pupil chose" in school.teacher.words()
    assert "The class: 1 game" in school.teacher.press("tab-games").words()
    school.stop()
    (folder / "class.json").write_text('{"format": 1, "pupils": 5}')
    with pytest.raises(DynastyError, match="record of a class is damaged"):
        school.open()


def test_a_damaged_file_of_one_pupil_stops_nobody_and_is_kept(school):
    anna, boris = school.join("Anna", "Boris")
    lose_the_trick(anna)
    (file,) = Workspace.current().home.rglob("answers.json")
    file.write_text("{")
    school.restart(anna, boris)
    anna.move("Tver").press("again").move("Novgorod")
    assert grid(school)["Anna"][0] == "✓" and file.read_text() == "{" and "answers.json" in school.teacher.words()


def test_a_taken_port_is_an_error_and_never_another_class(school, capsys):
    assert cli.main(["class", "--address=127.0.0.1", f"--port={school.port}", "--no-browser"]) == 1
    assert f"Port {school.port} is in use" in capsys.readouterr().err


def test_the_teachers_page_has_a_plan_that_fills_45_minutes(school):
    minutes = [int(each) for pair in re.findall(r"(\d+)–(\d+)\. ", school.teacher.words()) for each in pair]
    assert minutes[0] == 0 and minutes[-1] == 45 and minutes[1:-1:2] == minutes[2::2]
