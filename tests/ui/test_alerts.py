"""An error stays as long as its cause, and no longer."""

from pathlib import Path

import pytest
from clicks import click, find, find_all, table_in, words

from dynasty_nb import Game, Rules, play, ui
from dynasty_nb.files.saves import SaveMetadata
from dynasty_nb.workspace import Workspace, file_watcher


def autosave():
    file = Workspace.current().autosaves.create()
    file.write(Game(2), SaveMetadata(bots=[None, None]))
    file_watcher.notify_listeners()
    return file.path


def open_in_lobby(path):
    path.write_text("{")
    click(lobby := play(), "resume")
    return lobby


def open_from_front_page(path):
    app = ui.app()
    path.write_text("{")
    click(app, "resume")
    return app


def open_in_replay(path):
    path.write_text("{")
    return ui.replay()


def delete_in(lobby):
    click(lobby, "delete", "does not open")
    click(lobby, "delete-yes")


@pytest.mark.parametrize("open_damaged", [open_in_lobby, open_from_front_page, open_in_replay])
@pytest.mark.parametrize("where", ["on disk", "on another page"])
def test_the_error_about_a_damaged_save_goes_with_that_save_and_not_before(open_damaged, where):
    panel = open_damaged(path := autosave())
    autosave()
    assert path.name in words(panel, "alert")
    if where == "on disk":
        path.unlink()
        file_watcher.notify_listeners()
    else:
        delete_in(play())
    assert not words(panel, "alert")


def test_a_click_in_the_form_removes_an_error_that_the_panel_around_it_shows():
    app = open_from_front_page(autosave())
    click(app, "add_player")
    assert not words(app, "alert")


@pytest.mark.parametrize(("open_panel", "other_click"), [(play, "length-full"), (ui.agreement, "print_sheet")])
def test_a_wrong_number_is_reported_until_its_rule_is_unticked(open_panel, other_click):
    panel = open_panel()
    find(panel, "shelf-clock").value = True
    find(panel, "shelf-clock-every").value = 0
    click(panel, other_click)
    autosave()
    assert words(panel, "alert") == "“Tricks per step of time” cannot be 0. Enter 1 or more."
    find(panel, "shelf-clock").value = False
    assert not words(panel, "alert")


@pytest.mark.parametrize(("open_panel", "start"), [(play, "start"), (lambda: ui.replay(Game(2)), "play_on")])
def test_a_wrong_number_that_is_put_away_is_taken_back_and_the_others_stay(open_panel, start):
    panel = open_panel()
    click(panel, "change_rules")
    find(panel, "set-treasure").value = 10
    find(panel, "set-gift").value = -5
    click(panel, start)
    assert words(panel, "alert").count("cannot be -5") == 1
    click(panel, "change_rules")
    assert not words(panel, "alert")
    click(panel, start)
    assert table_in(panel).game.rules == Rules(treasure=10)


def test_the_error_about_a_field_is_not_shown_while_a_game_covers_it():
    panel = ui.agreement()
    find(panel, "set-gift").value = -5
    click(panel, "play_this")
    assert find_all(panel, "table") and not words(panel, "alert")
    click(panel, "back")
    assert "cannot be -5" in words(panel, "alert")


def test_a_game_that_cannot_be_dealt_is_reported_until_it_can():
    Path("agreement.toml").write_text("hand_size = 20")
    lobby = play()
    click(lobby, "start")
    click(lobby, "length-full")
    assert "20" in words(lobby, "alert")
    Path("agreement.toml").write_text("hand_size = 10")
    file_watcher.notify_listeners()
    assert not words(lobby, "alert") and lobby.game is None


def test_a_damaged_agreement_is_still_reported_after_a_click():
    Path("agreement.toml").write_text("gfit = 3")
    lobby, book = play(), ui.rule_book()
    click(lobby, "add_player")
    find(book, "search").value = "tax"
    assert "gfit" in words(lobby, "alert") and "gfit" in words(book, "alert")
