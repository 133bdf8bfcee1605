"""Panels keep no copy of a file: they follow it, in both languages, and never overwrite what they have not shown."""

import asyncio
import base64
import errno
import hashlib
import os
import re
import shutil
from functools import partial
from pathlib import Path

import openpyxl
import pytest
import tomlkit
from clicks import click, find, find_all, lit_cities, markup, move, new_game, pick, twice, words
from helpers import SAMPLES, facts, odd_box

from dynasty_nb import Edition, Game, Rules, play, ui
from dynasty_nb.ui.widgets import tools
from dynasty_nb.workspace import Workspace

SHORT = Edition.short()


def with_prize(prize):
    return Edition.default().with_battle("neva", faces=[3, 4, 5, 6], prize=prize)


def written_elsewhere(path, edition):
    """As Notepad or another kernel would, with no word to our panels."""
    Path(path).write_text(tomlkit.dumps(edition.to_data()), encoding="utf-8")


def latest_game():
    return Game.load(Workspace.current().autosaves.recent()[0].path)


def test_a_new_game_in_the_app_is_played_as_agreed_since():
    app = ui.app()
    click(app, "tab-play")
    click(app, "change_rules")
    find(app, "set-treasure").value = 10
    click(app, "start")
    click(app, "tab-agreement")
    find(app, "set-gift").value = 45
    click(app, "tab-play")
    new_game(app)
    assert "As agreed in" in words(app)
    click(app, "start")
    move(app)
    assert latest_game().rules == Rules(gift=45)


def test_the_form_keeps_its_own_changes_from_game_to_game_and_while_the_agreement_changes():
    lobby = play()
    click(lobby, "change_rules")
    find(lobby, "set-treasure").value = 10
    Path("agreement.toml").write_text("gift = 45")
    for _ in range(2):
        click(lobby, "start")
        assert lobby.game.rules == Rules(gift=45, treasure=10)
        new_game(lobby)
    assert "As you set them" in words(lobby)


@pytest.mark.parametrize("open_panel", [ui.agreement, ui.editor, ui.lab])
def test_a_trial_game_and_the_next_one_follow_the_agreement(open_panel):
    Rules(gift=5).save("agreement.toml")
    panel = open_panel()
    for start, gift in ((partial(click, name="play_this"), 5), (new_game, 45)):
        Rules(gift=gift).save("agreement.toml")
        start(panel)
        move(panel)
        assert latest_game().rules == Rules(gift=gift)


def test_games_and_panels_that_are_given_their_rules_keep_to_them():
    table, book = play(["You", "steady"]), ui.rule_book(Rules(gift=7))
    Rules(gift=45).save("agreement.toml")
    new_game(table)
    click(table, "rules")
    assert table.game.rules == Game().rules == play(2).game.rules == Rules()
    assert "Take 20 coins" in words(table) and "Take 7 coins" in words(book)


def test_the_rule_book_and_the_sheet_follow_the_agreement():
    Rules(gift=45).save("agreement.toml")
    book = ui.rule_book()
    find(book, "search").value = "gift"
    assert "Take 45 coins" in words(book) and "Take 45 coins" in repr(ui.rule_sheet())
    find(ui.agreement(), "set-gift").value = 60
    assert "Take 60 coins" in words(book) and find(book, "search").value == "gift"


def test_a_damaged_agreement_is_reported_until_it_is_mended():
    Path("agreement.toml").write_text("gifts = 3")
    book = ui.rule_book()
    assert "Did you mean “gift”" in words(book, "alert") and "Take 20 coins" in words(book)
    Rules(gift=3).save("agreement.toml")
    assert not words(book, "alert") and "Take 3 coins" in words(book)


def test_a_change_by_another_program_shows_with_no_click(monkeypatch):
    async def scene():
        book = ui.rule_book()
        Path("agreement.toml").write_text("gift = 45")
        async with asyncio.timeout(60):
            while "Take 45 coins" not in words(book):
                await asyncio.sleep(0.01)

    monkeypatch.setattr(tools, "FILE_POLL_SECONDS", 0.01)
    asyncio.run(scene())


def test_the_download_link_gives_the_rules_of_now():
    def sheet():
        return base64.b64decode(re.search(r"base64,([^\"]+)", markup(form))[1]).decode()

    form, dispute = ui.agreement(), ui.dispute("raising")
    click(form, "print_sheet")
    assert "Cards are played unraised" not in sheet()
    find_all(dispute, "choose")[1].click()
    assert "Cards are played unraised" in sheet()
    odd_box().save("other.toml")
    pick(form, "box", "other.toml")
    assert "Град 0" in sheet()


def test_the_form_saves_only_what_was_changed_in_it():
    form = ui.agreement()
    Path("agreement.toml").write_text("treasure = 7")
    find(form, "set-gift").value = 45
    assert form.rules == Rules(treasure=7, gift=45) and find(form, "set-treasure").value == 7


@pytest.mark.parametrize("given", [True, False])
def test_the_referee_shows_a_boxs_prize_of_now(given):
    with_prize(111).save("box.toml")
    referee = ui.referee(edition="box.toml" if given else None)
    if not given:
        pick(referee, "box", "box.toml")
    click(referee, "question", "odds")
    assert "prize 111" in words(referee, "ruling")
    editor = ui.editor("box.toml")
    click(editor, "sheet-battles")
    find(editor, "field-prize").value = "222"
    click(editor, "save")
    assert "prize 222" in words(referee, "ruling")
    Path("box.toml").unlink()
    click(referee, "question", "odds")
    assert "There is no file" in words(referee, "alert") and not words(referee, "ruling")


def test_the_next_game_is_played_with_the_box_as_it_is_now():
    with_prize(111).save("box.toml")
    lobby = play()
    pick(lobby, "box", "box.toml")
    click(lobby, "start")
    written_elsewhere("box.toml", with_prize(222))
    new_game(lobby)
    click(lobby, "start")
    assert lobby.game.edition == with_prize(222)


def test_the_replay_tab_shows_the_position_of_now_and_keeps_its_slider():
    def play_on_and_look():
        click(app, "tab-play")
        move(app)
        click(app, "tab-replay")
        return len(latest_game().moves)

    app = ui.app()
    click(app, "tab-play")
    click(app, "start")
    for _ in range(2):
        moves = play_on_and_look()
        assert f"Move {moves} of {moves}" in words(app)
    find(app, "slider").value = 2
    assert f"Move 2 of {play_on_and_look()}" in words(app)


@pytest.mark.parametrize("source", [None, "game.json"])
def test_a_replay_in_a_cell_says_when_there_is_more(source):
    game = Game(2, seed=1)
    game.save("game.json")
    viewer = ui.replay(source)
    assert "More moves" not in words(viewer)
    game.play("tver")
    game.save("game.json")
    assert "More moves" in words(viewer)
    click(viewer, "refresh")
    assert facts(viewer.game) == facts(game) and "More moves" not in words(viewer)


def test_two_courses_share_their_progress():
    first, second = ui.course(), ui.course()
    twice(first, "city", "Novgorod")
    assert find_all(second, "done")


@pytest.fixture
def go_to(tmp_path, monkeypatch):
    """Changes to one language's folder of notebooks."""
    for lang in ("en", "ru"):
        (tmp_path / lang).mkdir()
    return lambda lang: monkeypatch.chdir(tmp_path / lang)


def test_what_is_made_in_english_is_used_in_russian(go_to):
    go_to("en")
    english = ui.agreement()
    find(english, "set-gift").value = 45
    with_prize(111).save("my-box.toml")
    Game(seed=7).save("evening.json")
    go_to("ru")
    lobby = play(lang="ru")
    pick(lobby, "box", "my-box.toml")
    click(lobby, "start")
    assert (lobby.game.rules, lobby.game.edition) == (Rules(gift=45), with_prize(111))
    assert Rules.load("agreement.toml").gift == 45 and ui.editor().edition == with_prize(111)
    assert ui.replay().game.seed == Game.load("evening.json").seed == 7
    find(ui.agreement(lang="ru"), "set-treasure").value = 10
    assert find(english, "set-treasure").value == 10 and not find_all(english, "keep-agreement")
    assert Rules.load("../en/agreement.toml") == Rules.load("../ru/agreement.toml") == Rules(gift=45, treasure=10)


@pytest.mark.parametrize(
    "open_panel", [play, ui.agreement, ui.rule_book, ui.referee, ui.lab, lambda: ui.dispute("raising")]
)
def test_agreements_that_differ_are_asked_about(go_to, open_panel):
    Path("en/agreement.toml").write_text("gift = 45")
    Path("ru/agreement.toml").write_text("# наш договор\nraising = 'auction'", encoding="utf-8")
    go_to("en")
    panel = open_panel()
    assert "different agreements" in words(panel) and "45" in find(panel, "keep-agreement", "English").description
    click(panel, "keep-agreement", "Russian")
    assert Path("agreement.backup-1.toml").read_text() == "gift = 45"
    assert not find_all(panel, "keep-agreement") and "наш договор" in Path("agreement.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize("russian", ["gift = 5", "gifts = 5"])
def test_until_the_user_chooses_the_other_languages_agreement_is_not_touched(go_to, russian):
    Path("en/agreement.toml").write_text("gift = 45")
    Path("ru/agreement.toml").write_text(russian)
    go_to("en")
    form = ui.agreement()
    find(form, "set-treasure").value = 10
    assert form.rules == Rules(gift=45, treasure=10) and Path("../ru/agreement.toml").read_text() == russian
    assert words(form, "warning")


def test_a_box_changed_in_excel_is_not_replaced_unasked_and_its_own_sheets_stay():
    editor = ui.editor("box.xlsx")
    click(editor, "save")
    find(editor, "field-en").value = "Moskva"
    book = openpyxl.load_workbook("box.xlsx")
    book["battles"]["F2"] = 999
    book.create_sheet("Mine")["A1"] = "notes"
    book.save("box.xlsx")
    theirs = Path("box.xlsx").read_bytes()
    click(editor, "save")
    assert Path("box.xlsx").read_bytes() == theirs and "changed elsewhere" in words(editor, "note")
    click(editor, "replace")
    assert Edition.load("box.xlsx").cities["moscow"].name.en == "Moskva" and "box.backup-1.xlsx" in words(
        editor, "note"
    )
    assert openpyxl.load_workbook("box.xlsx")["Mine"]["A1"].value == "notes"
    assert Path("box.backup-1.xlsx").read_bytes() == theirs and list(Workspace.current().editions.by_label()) == [
        "box.xlsx"
    ]


def test_a_second_editor_follows_if_it_has_no_changes_and_otherwise_asks():
    SHORT.save("my-box.toml")
    first, idle, busy = ui.editor(), ui.editor(), ui.editor()
    find(busy, "field-ru").value = "Москов"
    find(first, "field-en").value = "Moskva"
    click(first, "save")
    assert idle.edition == first.edition and "changed elsewhere" in words(busy, "note")
    click(busy, "save")
    click(busy, "open-instead")
    assert busy.edition == first.edition == Edition.load("my-box.toml") and not list(Path().glob("*backup*"))
    click(busy, "resume")
    assert busy.edition.cities["moscow"].name.ru == "Москов"


def test_saving_over_a_box_that_was_edited_here_earlier_asks_too():
    odd_box().save("two.toml")
    editor = ui.editor("one.toml")
    find(editor, "field-en").value = "Precious"
    click(editor, "save")
    for name, button in (("two.toml", "open"), ("", "save"), ("one.toml", "save")):
        find(editor, "path").value = name
        click(editor, button)
    assert "already a file one.toml" in words(editor, "note")
    click(editor, "cancel")
    assert Edition.load("one.toml").cities["moscow"].name.en == "Precious" and not find_all(editor, "replace")
    assert sorted(path.name for path in Path().glob("*.toml")) == ["one.toml", "two.toml"]


def test_unsaved_changes_to_another_box_are_pointed_out_and_described():
    SHORT.save("other.xlsx")
    earlier = ui.editor("other.xlsx")
    click(earlier, "sheet-battles")
    find(earlier, "field-prize").value = "222"
    editor = ui.editor("my-box.toml")
    find(editor, "field-en").value = "Moskva"
    click(editor, "other-draft", "other.xlsx")
    assert find(editor, "path").value == "other.xlsx"
    click(editor, "resume", "(Battles)")
    assert editor.edition.battles["neva"].prize == 222
    click(editor, "other-draft", "my-box.toml")
    click(editor, "resume", "(Cities)")
    assert editor.edition.cities["moscow"].name.en == "Moskva"


def test_comments_typed_into_a_box_are_kept_in_a_copy():
    shutil.copy(SAMPLES / "edition-1.toml", "my-box.toml")
    editor = ui.editor()
    for name in ("Moskva", "Muscovy"):
        find(editor, "field-en").value = name
        click(editor, "save")
    assert [path.read_bytes() for path in Path().glob("*backup*")] == [(SAMPLES / "edition-1.toml").read_bytes()]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("my-box.toml", "read-only"), ("box.xls", ".xls file"), ("box.csv", ".csv"), ("agreement.toml", "agreed")],
)
def test_the_editor_refuses_a_read_only_file_and_a_false_ending(name, cause):
    shutil.copy(SAMPLES / "edition-1.toml", "my-box.toml")
    Path("my-box.toml").chmod(0o444)
    editor = ui.editor()
    find(editor, "field-en").value, find(editor, "path").value = "Moskva", name
    click(editor, "save")
    assert cause in words(editor, "alert") and {path.name for path in Path().iterdir()} == {"home", "my-box.toml"}


def test_editing_before_taking_the_offered_draft_destroys_neither():
    find(ui.editor(), "field-en").value = "Moskva"
    second = ui.editor()
    find(second, "field-ru").value = "Москов"
    assert len(find_all(ui.editor(), "resume")) == 2
    click(second, "resume")
    assert second.edition.cities["moscow"].name.en == "Moskva"
    click(second, "save")
    click(second, "discard")
    assert not find_all(ui.editor(), "resume")


def test_a_draft_left_by_the_first_release_is_offered_in_either_language(go_to):
    drafts = Workspace.current().home / "drafts"
    drafts.mkdir(parents=True)
    name = hashlib.sha256(str(Path("en/my-box.toml").resolve()).encode()).hexdigest()[:16]
    shutil.copy(SAMPLES / "draft-1.json", drafts / f"{name}.json")
    go_to("ru")
    editor = ui.editor(lang="ru")
    click(editor, "resume")
    assert editor.edition.battles["neva"].prize == 250 and find_all(ui.editor(), "resume")


def test_a_draft_that_has_been_saved_since_is_never_offered():
    editor = ui.editor()
    find(editor, "field-steps").value = "3"
    editor.edition.save("my-box.toml")
    assert not find_all(ui.editor(), "resume")
    SHORT.save("my-box.toml")
    assert not find_all(ui.editor(), "resume")


@pytest.mark.parametrize("open_panel", [ui.course, ui.app, ui.editor, ui.replay, play, partial(play, 2, seed=1)])
def test_every_panel_opens_and_goes_on_when_the_home_folder_cannot_be_read(open_panel, monkeypatch):
    home = str(Workspace.current().home)

    def denying(usual):
        def call(path=".", *arguments, **options):
            if str(path).startswith(home):
                raise PermissionError(errno.EACCES, "Permission denied")
            return usual(path, *arguments, **options)

        return call

    for name in ("stat", "listdir", "mkdir"):
        monkeypatch.setattr(os, name, denying(getattr(os, name)))
    panel = open_panel()
    assert words(panel) and not words(panel, "alert")
    if lit_cities(panel):
        assert "Novgorod: " not in markup(panel)
        twice(panel, "city", "Novgorod")
        assert "cannot be" in words(panel, "warning") and "Novgorod: " in markup(panel)  # the map names its owner
